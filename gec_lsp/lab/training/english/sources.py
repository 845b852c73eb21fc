"""The pairs that a stage's source draws from its corpus."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from gec_lsp.core.errors import CheckError
from gec_lsp.engines.english.edits.words import split_words
from gec_lsp.engines.english.lexicon.spelling import Dictionary
from gec_lsp.lab.corpora.files import read_lines
from gec_lsp.lab.corpora.fixes import read_fixes
from gec_lsp.lab.corpora.pairs import Pair, read_pairs
from gec_lsp.lab.corpora.prose import read_with_documents, with_stand_ins
from gec_lsp.lab.training.english.habits import learn_habits
from gec_lsp.lab.training.english.recipe import Corpus, Recipe, Source, Stage
from gec_lsp.lab.training.english.sites import Habits

_dictionary = cache(Dictionary)


def _pairs(corpus: Corpus, folders: Sequence[Path]) -> Iterator[Pair]:
    paths = corpus.paths(folders)
    if corpus.kind == "fixes":
        return (Pair(with_stand_ins(x.source), with_stand_ins(x.target)) for x in read_fixes(paths))
    if corpus.kind == "prose":
        sentences = (x for _, x in read_with_documents(paths, "training"))
    elif corpus.kind == "sentences":
        sentences = (x.strip() for path in paths for x in read_lines(path) if x[0] != "#")
    else:
        return (pair for path in paths for pair in read_pairs(path))
    return (Pair(x, x) for x in map(with_stand_ins, sentences))


def _is_for_rules(pair: Pair) -> bool:
    """Whether it only swaps "a" and "an", or respells words that no dictionary has."""
    these, those = ([word.text for word in split_words(side)] for side in pair)
    return len(these) == len(those) and all(
        {this.lower(), that.lower()} == {"a", "an"} or not _dictionary().knows(this)
        for this, that in zip(these, those, strict=True)
        if this != that
    )


def habits_for(recipe: Recipe, stage: Stage, folders: Sequence[Path]) -> Habits:
    """Those of the real corrections that the stage trains on."""
    names = {x.corpus for x in stage.sources if not x.targets_only}
    real = (x for name, x in recipe.corpora.items() if name in names and x.kind == "fixes")
    return learn_habits((pair for x in real for pair in _pairs(x, folders)), _dictionary())


def rows(recipe: Recipe, source: Source, folders: Sequence[Path]) -> Iterator[Pair]:
    found = False
    for pair in _pairs(recipe.corpora[source.corpus], folders):
        if (
            pair.target.endswith(source.ending)
            and all(0 < len(side.split()) <= source.max_words for side in pair)
            and not (source.errors_only and pair.source == pair.target)
            and not (source.beyond_rules and _is_for_rules(pair))
        ):
            found = True
            yield Pair(pair.target, pair.target) if source.targets_only else pair
    if not found:
        raise CheckError(f"the corpus {source.corpus} has no sentence to train on")
