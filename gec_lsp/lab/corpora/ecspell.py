"""ECSpell: sentences of law, medicine and official documents, some with wrong characters."""

import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from gec_lsp.core.errors import CheckError
from gec_lsp.engines.chinese.tags import Mistake
from gec_lsp.lab.corpora.files import find
from gec_lsp.lab.corpora.prose import Split
from gec_lsp.lab.corpora.units import Unit, lines

FIELDS = ("law", "med", "odw")


def _units(path: Path) -> Iterator[Unit]:
    """It yields the file's units. A unit's id is its target, which several sources may share."""
    for place, line in lines(path):
        match line.rstrip("\r").split("\t"):
            case [_, source, target] if len(source) == len(target):
                pairs = enumerate(zip(source, target, strict=True))
                mistakes = tuple(Mistake(i, i + 1, "C", b) for i, (a, b) in pairs if a != b)
                yield Unit(target, source, mistakes, target)
            case [_, _, _]:
                pass  # A few targets lost or gained a character.
            case _:
                raise CheckError(f"{place}: expected a count, a source and a target, between tabs")


def read_split(training: Path, split: Split) -> list[Unit]:
    """It returns a split of a training file, less the targets of the test files beside it.

    The corpus has no development set, so a tenth of the targets are kept for one.
    """
    tested = {x.id for path in training.parent.glob("*.test.tsv") for x in _units(path)}
    return [
        unit
        for unit in _units(training)
        if unit.id not in tested
        and (zlib.crc32(unit.id.encode()) % 10 == 0) == (split == "development")
    ]


def units_of(folders: Sequence[Path], field: str, split: Split) -> list[Unit]:
    if split == "test":
        return list(_units(find(folders, f"ecspell/{field}.test.tsv")[0]))
    return read_split(find(folders, f"ecspell/{field}.train.tsv")[0], split)
