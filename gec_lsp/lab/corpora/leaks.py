"""Telling which training units repeat a test's."""

import csv
import re
from collections.abc import Collection, Iterable
from pathlib import Path

from gec_lsp.engines.chinese.reading import read as reading
from gec_lsp.engines.chinese.tags import corrected
from gec_lsp.lab.corpora.files import read
from gec_lsp.lab.corpora.units import Unit

# Shorter clauses are stock phrases.
_LONG_CLAUSE = re.compile(r"\w{8,}")


def listed_leaks(path: Path, tests: Collection[str]) -> set[tuple[str, int]]:
    """The file's name and the unit's number, from 1, of each leak into one of these tests."""
    rows = csv.DictReader(read(path).splitlines(), delimiter="\t")
    return {
        (Path(row["source_file"]).name, int(row["unit_no"]))
        for row in rows
        if row["test_set"] in tests
    }


def long_clauses(units: Iterable[Unit]) -> set[str]:
    """As written and as corrected, in the Simplified script."""
    texts = (
        text
        for unit in units
        for text in {unit.text, unit.correction, corrected(unit.text, unit.mistakes)}
        if text
    )
    return {clause for text in texts for clause in _LONG_CLAUSE.findall(reading(text).text)}
