"""Telling which training units repeat a test's."""

import csv
import re
from collections.abc import Collection, Iterable
from pathlib import Path

from gec_lsp.engines.chinese.normalisation import normalise
from gec_lsp.engines.chinese.tags import corrected
from gec_lsp.lab.corpora.files import read
from gec_lsp.lab.corpora.units import Unit

# Shorter clauses are stock phrases.
_LONG_CLAUSE = re.compile(r"\w{8,}")


def listed_leaks(path: Path, tests: Collection[str]) -> set[tuple[str, int]]:
    """It returns the file name and unit number, from 1, of each leak into these tests."""
    rows = csv.DictReader(read(path).splitlines(), delimiter="\t")
    return {
        (Path(row["source_file"]).name, int(row["unit_no"]))
        for row in rows
        if row["test_set"] in tests
    }


def long_clauses(units: Iterable[Unit]) -> set[str]:
    """It returns the units' long clauses, as written and as corrected, in Simplified."""
    texts = (
        text
        for unit in units
        for text in {unit.text, unit.correction, corrected(unit.text, unit.mistakes)}
        if text
    )
    return {clause for text in texts for clause in _LONG_CLAUSE.findall(normalise(text).text)}
