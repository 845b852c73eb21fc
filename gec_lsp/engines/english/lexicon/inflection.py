"""Base forms and the forms of verbs, from LemmInflect's tables.

The library itself would hold them in 50 MB, and it imports spaCy wherever that is installed.
"""

import gzip
from functools import cache, lru_cache
from importlib.metadata import distribution

from gec_lsp.engines.english.lexicon.lists import Lines


@cache
def _table(name: str) -> Lines:
    path = str(distribution("lemminflect").locate_file(f"lemminflect/resources/{name}"))
    with (gzip.open if name.endswith(".gz") else open)(path, "rt", encoding="utf-8") as file:
        return Lines(map(str.strip, file), ",")


def _rows(name: str, word: str) -> list[list[str]]:
    return [line.split(",") for line in _table(name).values(word)]


@lru_cache(4096)
def base_forms(word: str) -> dict[str, list[str]]:
    """Of a word in small letters, by their part of speech."""
    rows = [*_rows("lemma_lu.csv.gz", word), *_rows("lemma_overrides.csv", word)]
    return {kind.upper(): forms.lower().split("/") for kind, forms in rows}


def past_tense(verb: str) -> str | None:
    """Of a base form other than "be" and the modals."""
    found = [x for kind, x in _rows("infl_overrides.csv", verb) if kind == "VBD"]
    found += [x[0] for kind, *x in _rows("infl_lu.csv.gz", verb) if kind == "verb"]
    return next((x.partition("/")[0] for x in found if x), None)


def third_person(verb: str) -> str | None:
    """Of a base form other than "be" and the modals."""
    found = (x[-1] for kind, *x in _rows("infl_lu.csv.gz", verb) if kind == "verb")
    return next((x.partition("/")[0] for x in found if x), None)
