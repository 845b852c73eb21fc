"""The tuned BERT: its predictions for each character, and its candidates for a masked span."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gec_lsp.core.progress import Report
from gec_lsp.core.text import Span
from gec_lsp.engines.chinese.lexicon import Lexicon
from gec_lsp.engines.chinese.vocabulary import BLANKS, PADDING, Vocabulary
from gec_lsp.engines.chinese.words import is_han
from gec_lsp.engines.graph import Array, Graph
from gec_lsp.packs.base import BASE_WEIGHTS, TOKENIZER, fetch_base
from gec_lsp.packs.build import built_pack
from gec_lsp.packs.chinese_manifest import ENCODER, ChineseManifest
from gec_lsp.packs.manifest import WEIGHTS

Runtime = Callable[[Mapping[str, Array]], dict[str, Array]]

CANDIDATES = 3
# A candidate whose log-probability is this far below the best one's is not worth a pass.
_BEAM_MARGIN = 3.0
_WIDE = (6, 6.0)
# What a character's log-probability loses if it sounds only near to the one written, or unlike it.
_NEAR, _UNLIKE = 2.0, 6.0
# Below these log-odds of being wrong, a character is beyond suspicion.
_MIN_LOG_ODDS = -8.0


class Candidate(NamedTuple):
    text: str
    score: float = 0.0  # A log-probability.


class Prediction(NamedTuple):
    """BERT's outputs for a sentence, with a row for each character and one for the end."""

    grammar: Array  # The log-probability of each grammar tag.
    misspelt: Array  # Log-odds.
    written: Array  # The log-probability that the character that stands there was meant.
    others: list[list[Candidate]]  # The likeliest ones besides, if it is under suspicion.

    @property
    def log_prob_correct(self) -> float:
        """It returns the log-probability that the sentence has no mistake."""
        return float(self.grammar[:, 0].sum() - np.logaddexp(0, self.misspelt).sum())


def load_bert(
    pack: Path, manifest: ChineseManifest, report: Report, torch_device: str | None = None
) -> tuple[Runtime, Vocabulary]:
    """It returns the model on onnxruntime, unless `torch_device` names one of torch's."""
    sizes = manifest.architecture
    assert manifest.base and sizes
    if not torch_device:
        folder = built_pack(pack, manifest, report)
        return Graph(folder / ENCODER), Vocabulary(folder / TOKENIZER, sizes.characters)
    from gec_lsp.engines.chinese.torch_runtime import TorchRuntime

    folder = fetch_base(manifest.base, report)
    runtime = TorchRuntime(sizes, folder / BASE_WEIGHTS, pack / WEIGHTS, torch_device)
    return runtime, Vocabulary(folder / TOKENIZER, sizes.characters)


class Encoder:
    def __init__(
        self, runtime: Runtime, vocabulary: Vocabulary, lexicon: Lexicon, wide: bool = False
    ) -> None:
        """A `wide` encoder lists more candidates, for a judge to choose from."""
        self._most, self._beam_margin = _WIDE if wide else (CANDIDATES, _BEAM_MARGIN)
        self._runtime, self._vocabulary, self._lexicon = runtime, vocabulary, lexicon
        self._prefetched: dict[str, Prediction] = {}
        self._is_han = np.array([is_han(x) for x in self._vocabulary.characters])
        # Ranking a fix reads the sentence as it was, which was tagged just before.
        self.prediction = lru_cache(maxsize=64)(self._prediction)

    def _run(self, tokens: list[int], asked: range) -> dict[str, Array]:
        inputs = {"tokens": np.array([tokens], np.int64), "asked": np.array(asked, np.int64)}
        return {name: output[0] for name, output in self._runtime(inputs).items()}

    def prefetch(self, texts: Sequence[str]) -> None:
        """It caches the texts' predictions from one padded batch, which only torch can run."""
        rows = [self._vocabulary.sentence(text) for text in texts]
        width = max(map(len, rows))
        tokens = np.array([row + [0] * (width - len(row)) for row in rows], np.int64)
        found = self._runtime({"tokens": tokens, "asked": np.arange(1, width, dtype=np.int64)})
        self._prefetched = {
            text: self._prediction_in({name: x[row] for name, x in found.items()}, text, rows[row])
            for row, text in enumerate(texts)
        }

    def likeliest(self, scores: Array) -> list[Candidate]:
        scores = np.where(self._is_han, scores, -np.inf)
        best = sorted(np.argpartition(-scores, self._most)[: self._most], key=lambda i: -scores[i])
        return [
            Candidate(self._vocabulary.characters[index], float(scores[index]))
            for index in best
            if scores[index] >= scores[best[0]] - self._beam_margin
        ]

    def _prediction(self, text: str) -> Prediction:
        if text in self._prefetched:
            return self._prefetched[text]
        tokens = self._vocabulary.sentence(text)
        return self._prediction_in(self._run(tokens, range(1, len(tokens))), text, tokens)

    def _prediction_in(
        self, found: Mapping[str, Array], text: str, tokens: list[int]
    ) -> Prediction:
        scores, own = found["characters"], (range(len(tokens) - 1), tokens[1:])
        written = scores[own]
        scores[own] = -np.inf
        misspelt = found["spelling"][1 : len(tokens), 0]
        others = [
            self.likeliest_for(character, row) if odds > _MIN_LOG_ODDS else []
            for character, row, odds in zip(text, scores, misspelt, strict=False)
        ]
        return Prediction(found["grammar"][1 : len(tokens)], misspelt, written, [*others, []])

    def likeliest_for(self, character: str, scores: Array) -> list[Candidate]:
        """It returns the likeliest characters, with a bonus for sounding like `character`."""
        costs = np.full(len(self._is_han), _UNLIKE, np.float32)
        same, near = self._lexicon.sound_alikes(character)
        costs[self._vocabulary.ids(near)] = _NEAR
        costs[self._vocabulary.ids(same)] = 0.0
        return self.likeliest(scores - costs)

    def masked(self, text: str, context: Span, span: Span, blanks: int) -> Array:
        """It returns every character's log-probability in each mask that replaces the span."""
        before, after = text[context.start : span.start], text[span.end : context.end]
        first = len(before) + 1
        tokens = self._vocabulary.sentence(before + after)
        tokens[first:first] = [self._vocabulary.mask] * blanks
        return self._run(tokens, range(first, first + blanks))["characters"]

    def log_prob(self, word: str, masked: Array) -> float:
        return float(masked[range(len(word)), self._vocabulary.ids(word)].sum())

    def knows(self, word: str) -> bool:
        return is_han(word) and self._vocabulary.unknown not in self._vocabulary.ids(word)

    def fills(self, text: str, span: Span) -> list[Candidate]:
        """It returns words to replace the span. Each likely first character costs a pass."""

        def blanks(begun: str) -> Array:
            asked = range(span.start + 1 + len(begun), span.start + 1 + BLANKS)
            return self._run(self._vocabulary.blanked(text, span, begun), asked)["characters"]

        padding, fills = self._vocabulary.ids(PADDING)[0], []
        for word, score in self.likeliest(blanks("")[0]):
            second, *later = blanks(word)
            fills.append(Candidate(word, score + float(second[padding])))
            for character, step in self.likeliest(second):
                longer = Candidate(word + character, score + step)
                for row in later:
                    if not self._is_han[best := row.argmax()]:
                        break
                    character = self._vocabulary.characters[best]
                    longer = Candidate(longer.text + character, longer.score + float(row[best]))
                fills.append(longer)
        fills = sorted((x for x in fills if x.text != span.of(text)), key=lambda x: -x.score)
        return [x for x in fills[: CANDIDATES + 1] if x.score >= fills[0].score - _BEAM_MARGIN]
