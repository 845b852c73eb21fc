"""Sentences and their corrections, and misspellings, from the formats they come in."""

import csv
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from gec_lsp.core.errors import CheckError
from gec_lsp.lab.corpora.files import read, read_lines
from gec_lsp.lab.corpora.m2 import detokenise, read_m2


class Pair(NamedTuple):
    source: str
    target: str


def read_pairs(path: Path) -> Iterator[Pair]:
    """It yields the pairs of an M2 file, or of a table with `source` and `target` columns.

    A table with an `edit_types` column gives only the rows whose edits are all "grammar".
    """
    if path.suffix == ".m2":
        for sentence in read_m2(path):
            yield Pair(detokenise(sentence.tokens)[0], detokenise(sentence.corrected())[0])
        return
    rows = csv.DictReader(read_lines(path), delimiter="\t", quoting=csv.QUOTE_NONE, restval="")
    if not {"source", "target"} <= set(rows.fieldnames or ()):
        raise CheckError(f"{path}: expected M2, or tab-separated `source` and `target` columns")
    for row in rows:
        if set(row.get("edit_types", "grammar").split("|")) == {"grammar"}:
            yield Pair(row["source"], row["target"])


def read_misspellings(paths: Iterable[Path]) -> dict[str, list[str]]:
    """It returns each word's misspellings, from codespell's `wrong->right` lines."""
    misspellings: dict[str, list[str]] = {}
    for path in paths:
        for line in read(path).splitlines():
            wrong, _, right = line.partition("->")
            if wrong.isalpha() and right.isalpha():
                misspellings.setdefault(right, []).append(wrong)
    return misspellings
