"""A recipe's corpora as training sentences: without leaks, and split between BERT and the CRFs."""

import re
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import get_args

from gec_lsp.engines.chinese.conversion import to_simplified
from gec_lsp.engines.chinese.reading import read
from gec_lsp.engines.chinese.tags import Mistake, corrected
from gec_lsp.lab.corpora import cged, sighan
from gec_lsp.lab.corpora.files import find
from gec_lsp.lab.corpora.leaks import listed_leaks, long_clauses
from gec_lsp.lab.corpora.prose import read_prose, read_with_documents
from gec_lsp.lab.corpora.units import DAMAGED, Unit
from gec_lsp.lab.training.chinese.recipe import ChineseRecipe, Corpus, Pool
from gec_lsp.lab.training.chinese.samples import Sample

Pools = dict[Pool, list[Sample]]
# An essay's number, which is the same in TOCFL and in each task that drew on it.
_ESSAY = re.compile(r"(?:[ABC]\d-)?(\d{4,})(?:[-:_].*)?")


def _no_pools() -> Pools:
    return {pool: [] for pool in get_args(Pool)}


@dataclass(frozen=True)
class Material:
    tuning: Pools = field(default_factory=_no_pools)
    fitting: Pools = field(default_factory=_no_pools)


def as_sample(unit: Unit) -> Sample:
    reading, mistakes = read(unit.text), []
    for start, end, kind, fix in unit.mistakes:
        first, last = reading.token_at(start), reading.token_at(end)
        if fix:  # Converted among its neighbours, on which its form may depend.
            fixed = to_simplified(unit.text[:start] + fix + unit.text[end:])
            fix = read(fixed[start : start + len(fix)]).text
        # Some slips, such as 面 for 麵, do not exist in the Simplified script.
        if fix != reading.text[first:last] and (first < last or kind == "M"):
            mistakes.append(Mistake(first, last, kind, fix))
    return Sample(reading.text, tuple(mistakes))


def is_sound(unit: Unit) -> bool:
    inside = all(0 <= x.start <= x.end <= len(unit.text) for x in unit.mistakes)
    return inside and DAMAGED not in unit.text


def _files(corpus: Corpus, folders: Sequence[Path]) -> Iterator[tuple[Path, list[Unit]]]:
    for path in find(folders, corpus.files):
        if corpus.truth:
            read_test = cged.read_test if corpus.kind == "cged" else sighan.read_test
            yield path, read_test(path, find(folders, corpus.truth)[0])
        else:
            yield path, (cged.read_corpus if corpus.kind == "cged" else sighan.read_corpus)(path)


def _units(recipe: ChineseRecipe, folders: Sequence[Path]) -> Iterator[tuple[Pool, Unit]]:
    listed, clauses = set[tuple[str, int]](), set[str]()
    if recipe.leaks:
        listed = listed_leaks(find(folders, recipe.leaks.listed)[0], recipe.leaks.tests)
        for files in recipe.leaks.spelling_tests:
            clauses |= long_clauses(sighan.read_test(*(find(folders, x)[0] for x in files)))
    prose = [x.files for x in recipe.corpora.values() if x.kind == "prose"]
    paths = [path for files in prose for path in find(folders, files)]
    # The same sentence can stand in two documents, once in each script.
    unseen = {read(x).text for x in read_prose(paths, "test") + read_prose(paths, "development")}
    for document, sentence in read_with_documents(paths, "training"):
        unit = Unit(document, sentence)
        if read(sentence).text not in unseen and clauses.isdisjoint(long_clauses([unit])):
            yield "prose", unit
    for corpus in (x for x in recipe.corpora.values() if x.kind in ("cged", "sighan")):
        for path, units in _files(corpus, folders):
            for number, unit in enumerate(units, 1):
                leaks = (path.name, number) in listed or clauses & long_clauses([unit])
                if is_sound(unit) and not leaks:
                    yield "grammar" if corpus.kind == "cged" else "spelling", unit


def _is_held_out(unit: Unit, share: float) -> bool:
    essay = _ESSAY.fullmatch(unit.id)
    return zlib.crc32(f"crf {essay[1] if essay else unit.id}".encode()) % 1000 < 1000 * share


def gather(
    recipe: ChineseRecipe,
    folders: Sequence[Path],
    own: Sequence[Unit],
    held_out: float,
    *,
    tunes: bool,
) -> Material:
    """`own` is a user's corpus. The CRFs get all of it, unless the run `tunes` BERT."""
    material = Material()
    units = [(pool, x, _is_held_out(x, held_out)) for pool, x in _units(recipe, folders)]
    units += [("grammar", x, not tunes or _is_held_out(x, held_out)) for x in own if is_sound(x)]
    tuned = long_clauses(unit for _, unit, held in units if not held)
    for pool, unit, held in units:
        # The corpora overlap, and not always under one id.
        fits = held and tuned.isdisjoint(long_clauses([unit]))
        pools = material.fitting if fits else material.tuning
        for sentence in as_sample(unit).sentences():
            pools[pool].append(sentence)
            if pool == "grammar" and (right := corrected(*sentence)):
                pools["corrected"].append(Sample(right))
    for pools in (material.tuning, material.fitting):
        for pool, samples in pools.items():
            pools[pool] = list(dict.fromkeys(samples))
    return material
