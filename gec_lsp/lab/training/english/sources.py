"""The pairs that a stage's source draws from its corpus."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from gec_lsp.core.errors import CheckError
from gec_lsp.core.stand_ins import undescribed
from gec_lsp.engines.english.edits.words import split_words
from gec_lsp.engines.english.lexicon.spelling import Dictionary
from gec_lsp.lab.corpora.fixes import read_fixes
from gec_lsp.lab.corpora.pairs import Pair, read_pairs
from gec_lsp.lab.corpora.proofread import Proofread, read_labels, read_proofread
from gec_lsp.lab.corpora.prose import (
    read_manuals,
    read_with_documents,
    with_described_stand_ins,
    with_stand_ins,
)
from gec_lsp.lab.corpora.written import read_written
from gec_lsp.lab.training.english.habits import learn_habits
from gec_lsp.lab.training.english.recipe import Corpus, Recipe, Source, Stage
from gec_lsp.lab.training.english.sites import Habits

_dictionary = cache(Dictionary)


class Row(NamedTuple):
    source: str
    target: str
    optional: str = ""  # The target with the optional edits too, if there are any.


def _marked(sentence: Proofread) -> Row:
    target, optional = sentence.corrected(), sentence.corrected(optional=True)
    return Row(sentence.text, target, optional * (optional != target))


def _as_written(corpus: Corpus, paths: Sequence[Path]) -> Iterator[Row]:
    match corpus.kind:
        case "fixes":
            return (Row(x.source, x.target) for x in read_fixes(paths))
        case "proofread":
            return map(_marked, read_proofread(paths))
        case "prose":
            return (Row(x, x) for _, x in read_with_documents(paths, "training"))
        case "manuals":
            return (Row(x, x) for x in read_manuals(paths))
        case "sentences":
            return (Row(*x) for x in read_written(paths))
    return (Row(*pair) for path in paths for pair in read_pairs(path))


def _rows(corpus: Corpus, folders: Sequence[Path], describe: bool = False) -> Iterator[Row]:
    found = _as_written(corpus, corpus.paths(folders))
    if corpus.labels:
        found = map(_marked, read_labels(corpus.label_paths(folders), (x.source for x in found)))
    if corpus.kind == "pairs":
        return found
    hide = lru_cache(2)(with_described_stand_ins if describe else with_stand_ins)
    return (Row(hide(a), hide(b), c and hide(c)) for a, b, c in found)


def _is_for_rules(pair: Sequence[str]) -> bool:
    """It returns whether the pair only swaps "a" and "an", or respells unknown words."""
    these, those = ([word.text for word in split_words(side)] for side in pair)
    return len(these) == len(those) and all(
        {this.lower(), that.lower()} == {"a", "an"} or not _dictionary().knows(this)
        for this, that in zip(these, those, strict=True)
        if this != that
    )


def habits_for(recipe: Recipe, stage: Stage, folders: Sequence[Path]) -> Habits:
    """It returns the common slips in the real corrections that the stage trains on."""
    names = {x.corpus for x in stage.sources if not x.targets_only}
    real = (x for name, x in recipe.corpora.items() if name in names and x.kind == "fixes")
    pairs = (Pair(*row[:2]) for x in real for row in _rows(x, folders))
    return learn_habits(pairs, _dictionary())


def rows(recipe: Recipe, source: Source, folders: Sequence[Path]) -> Iterator[Row]:
    """It yields the source's rows. For a tagger, their stand-ins' descriptions follow them."""
    found = False
    for row in _rows(recipe.corpora[source.corpus], folders, recipe.architecture.tagger):
        wrong, right = pair = [undescribed(side)[0] for side in row[:2]]
        if (
            right.endswith(source.ending)
            and all(0 < len(side.split()) <= source.max_words for side in pair)
            and not (source.errors_only if wrong == right else source.correct_only)
            and not (source.beyond_rules and _is_for_rules(pair))
        ):
            found = True
            yield Row(row.target, row.target) if source.targets_only else row
    if not found:
        raise CheckError(f"the corpus {source.corpus} has no sentence to train on")
