"""The dictionaries and counts that are prepared before any model is trained."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from gec_lsp.core.errors import CheckError
from gec_lsp.engines.chinese.confusions import misspellings, terms
from gec_lsp.engines.chinese.conversion import to_simplified
from gec_lsp.engines.chinese.usage import TrigramModel, Usage
from gec_lsp.engines.chinese.words import is_han, segment
from gec_lsp.lab.corpora.cedict import read_lexicon, read_words
from gec_lsp.lab.corpora.ids import read_shapes
from gec_lsp.lab.corpora.sighan import read_confusions
from gec_lsp.lab.training.chinese.dataset import Pools
from gec_lsp.lab.training.chinese.error_statistics import ErrorStatistics
from gec_lsp.lab.training.chinese.recipe import CORRECT, MISTAKEN, ChineseRecipe, Kind, Pool
from gec_lsp.lab.training.chinese.samples import Sample

# A word that only jieba knows joins the lexicon if the text has it so often.
_OFTEN = 3


def _distinct(parts: Sequence[Pools], names: Sequence[Pool]) -> list[Sample]:
    """It returns the samples of those pools, once each: several may hold the same sentence."""
    return list(dict.fromkeys(x for pools in parts for name in names for x in pools[name]))


class LexicalResources:
    def __init__(self, recipe: ChineseRecipe, folders: Sequence[Path]) -> None:
        def files(kind: Kind) -> list[Path]:
            return [y for x in recipe.corpora.values() if x.kind == kind for y in x.paths(folders)]

        if not files("cedict"):
            raise CheckError("a recipe that tunes BERT needs a corpus of the kind cedict")
        self.lexicon = read_lexicon(files("cedict")[0])
        own = list(terms())
        self._words = read_words(files("cedict")[0]) | dict.fromkeys(own, True)
        # Ours are rarer and shorter than the dictionary's, and so more like the terms at risk.
        self._terms = [x for x, is_term in self._words.items() if is_term and 1 < len(x) < 5] + own
        self._shapes = {
            to_simplified(character): "".join(map(to_simplified, others))
            for path in files("shapes")
            for character, others in read_confusions(path).items()
        }
        common = {x for x in self.lexicon.readings if x.encode("gb2312", "ignore")}
        for path in files("ids"):
            self._shapes |= read_shapes(path, common)

    def stats(self, pools: Pools) -> ErrorStatistics:
        mistaken, correct = _distinct([pools], MISTAKEN), _distinct([pools], CORRECT)
        return ErrorStatistics(mistaken, correct, self.lexicon, self._shapes, self._terms)

    def usage(self, *parts: Pools) -> Usage:
        texts = [sample.text for sample in _distinct(parts, CORRECT)]
        counts = Counter(word.text for text in texts for word in segment(text, guess=False))
        often = (word for word, count in counts.items() if count >= _OFTEN and is_han(word))
        right = (entry.right for entry in misspellings().values())
        words = {
            x: counts[x] for x in sorted({*self._words, *often, *right}) if x not in misspellings()
        }
        slips: Mapping[str, Counter[str]] = defaultdict(Counter)
        for text, mistakes in _distinct(parts, MISTAKEN):
            for start, _, kind, fix in mistakes:
                if kind == "C" and fix:
                    slips[text[start]][fix] += 1
        meant = {written: dict(others) for written, others in slips.items()}
        return Usage(words, self._shapes, meant, TrigramModel.count(texts))
