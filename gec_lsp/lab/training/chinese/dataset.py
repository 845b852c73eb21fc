"""A recipe's corpora as training sentences: without leaks, and split between BERT and the CRFs."""

import re
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import get_args

from gec_lsp.engines.chinese.conversion import to_simplified
from gec_lsp.engines.chinese.normalisation import normalise
from gec_lsp.engines.chinese.tags import Mistake, corrected
from gec_lsp.lab.corpora import cged, sighan
from gec_lsp.lab.corpora.files import find
from gec_lsp.lab.corpora.leaks import listed_leaks, long_clauses
from gec_lsp.lab.corpora.prose import read_prose, read_with_documents, with_stand_ins
from gec_lsp.lab.corpora.units import DAMAGED, Unit
from gec_lsp.lab.training.chinese.native import native_units
from gec_lsp.lab.training.chinese.recipe import CORRECT, NATIVE, ChineseRecipe, Corpus, Pool
from gec_lsp.lab.training.chinese.samples import Sample

Pools = dict[Pool, list[Sample]]
# An essay's number, which is the same in TOCFL and in each task that drew on it.
_ESSAY = re.compile(r"(?:[ABC]\d-)?(\d{4,})(?:[-:_].*)?")


def _no_pools() -> Pools:
    return {pool: [] for pool in get_args(Pool)}


@dataclass(frozen=True)
class Dataset:
    tuning: Pools = field(default_factory=_no_pools)
    fitting: Pools = field(default_factory=_no_pools)


def as_sample(unit: Unit) -> Sample:
    normalised, mistakes = normalise(unit.text), []
    for start, end, kind, fix in unit.mistakes:
        first, last = normalised.token_at(start), normalised.token_at(end)
        if fix:  # Converted among its neighbours, on which its form may depend.
            fixed = to_simplified(unit.text[:start] + fix + unit.text[end:])
            fix = normalise(fixed[start : start + len(fix)]).text
        # Some slips, such as 面 for 麵, do not exist in the Simplified script.
        if fix != normalised.text[first:last] and (first < last or kind == "M"):
            mistakes.append(Mistake(first, last, kind, fix))
    return Sample(normalised.text, tuple(mistakes))


def is_well_formed(unit: Unit) -> bool:
    inside = all(0 <= x.start <= x.end <= len(unit.text) for x in unit.mistakes)
    return inside and DAMAGED not in unit.text


def _files(corpus: Corpus, folders: Sequence[Path]) -> Iterator[tuple[Path, list[Unit]]]:
    for path in corpus.paths(folders):
        if corpus.truth:
            read_test = cged.read_test if corpus.kind == "cged" else sighan.read_test
            yield path, read_test(path, find(folders, corpus.truth)[0])
        else:
            yield path, (cged.read_corpus if corpus.kind == "cged" else sighan.read_corpus)(path)


def _units(recipe: ChineseRecipe, folders: Sequence[Path]) -> Iterator[tuple[Corpus, Pool, Unit]]:
    listed, clauses = set[tuple[str, int]](), set[str]()
    if recipe.leaks:
        listed = listed_leaks(find(folders, recipe.leaks.listed)[0], recipe.leaks.tests)
        for files in recipe.leaks.spelling_tests:
            clauses |= long_clauses(sighan.read_test(*(find(folders, x)[0] for x in files)))
    prose = [x for x in recipe.corpora.values() if x.kind in ("prose", "technical")]
    paths = [path for corpus in prose for path in corpus.paths(folders)]
    # The same sentence can stand in two documents, once in each script.
    unseen = {
        normalise(x).text for x in read_prose(paths, "test") + read_prose(paths, "development")
    }
    for corpus in prose:
        for document, sentence in read_with_documents(corpus.paths(folders), "training"):
            unit = Unit(document, with_stand_ins(sentence))
            leaks = clauses and not clauses.isdisjoint(long_clauses([unit]))
            if normalise(sentence).text not in unseen and not leaks:
                yield corpus, "prose" if corpus.kind == "prose" else "technical", unit
    for corpus in recipe.corpora.values():
        if corpus.kind in ("cged", "sighan"):
            for path, units in _files(corpus, folders):
                for number, unit in enumerate(units, 1):
                    leaks = (path.name, number) in listed or clauses & long_clauses([unit])
                    if is_well_formed(unit) and not leaks:
                        yield corpus, "grammar" if corpus.kind == "cged" else "spelling", unit
        elif corpus.kind in NATIVE:
            for pool, unit in native_units(corpus, folders):
                if normalise(unit.correction or unit.text).text not in unseen:
                    yield corpus, pool, unit


def _is_held_out(unit: Unit, share: float) -> bool:
    essay = _ESSAY.fullmatch(unit.id)
    return zlib.crc32(f"crf {essay[1] if essay else unit.id}".encode()) % 1000 < 1000 * share


def load_dataset(
    recipe: ChineseRecipe,
    folders: Sequence[Path],
    own: Sequence[Unit],
    held_out: float,
    *,
    tunes: bool,
) -> Dataset:
    """It returns the recipe's corpora and the user's `own`, split between BERT and the CRFs.

    The CRFs get all of `own`, unless the run `tunes` BERT.
    """
    dataset = Dataset()
    units = [
        (pool, unit, _is_held_out(unit, held_out if corpus.held_out is None else corpus.held_out))
        for corpus, pool, unit in _units(recipe, folders)
    ]
    units += [
        ("grammar", x, not tunes or _is_held_out(x, held_out)) for x in own if is_well_formed(x)
    ]
    tuned = long_clauses(unit for _, unit, held in units if not held)
    for pool, unit, held in units:
        # The corpora overlap, and not always under one id.
        fits = held and tuned.isdisjoint(long_clauses([unit]))
        pools = dataset.fitting if fits else dataset.tuning
        for sentence in as_sample(unit).sentences():
            pools[pool].append(sentence)
            if pool == "grammar" and (right := corrected(*sentence)):
                pools["corrected"].append(Sample(right))
    # Carrier text is not proofread, but labels show some of its mistakes.
    marked = {x.text for x in dataset.tuning["marked"] + dataset.fitting["marked"] if x.mistakes}
    for pools in (dataset.tuning, dataset.fitting):
        for pool, samples in pools.items():
            kept = (x for x in samples if pool not in CORRECT or x.text not in marked)
            pools[pool] = list(dict.fromkeys(kept))
    return dataset
