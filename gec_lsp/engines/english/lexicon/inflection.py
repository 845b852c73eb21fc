"""Base forms and the forms of verbs, from LemmInflect's tables.

The library itself would hold them in 50 MB, and it imports spaCy wherever that is installed.
"""

import gzip
import re
from functools import cache, lru_cache
from importlib.metadata import distribution

from gec_lsp.engines.english.lexicon.lists import Lines

_PLURAL = re.compile("((?<=x|s)e|(?<=[cs]h)e)?s$")


@cache
def _table(name: str) -> Lines:
    path = str(distribution("lemminflect").locate_file(f"lemminflect/resources/{name}"))
    with (gzip.open if name.endswith(".gz") else open)(path, "rt", encoding="utf-8") as file:
        return Lines(map(str.strip, file), ",")


def _rows(name: str, word: str) -> list[list[str]]:
    return [line.split(",") for line in _table(name).values(word)]


@lru_cache(4096)
def base_forms(word: str) -> dict[str, list[str]]:
    """It returns the lemmas of a lower-case word, by their part of speech."""
    rows = [*_rows("lemma_lu.csv.gz", word), *_rows("lemma_overrides.csv", word)]
    return {kind.upper(): forms.lower().split("/") for kind, forms in rows}


def past_tense(verb: str) -> str | None:
    """It returns the past tense of a base form other than "be" and the modals."""
    found = [x for kind, x in _rows("infl_overrides.csv", verb) if kind == "VBD"]
    found += [x[0] for kind, *x in _rows("infl_lu.csv.gz", verb) if kind == "verb"]
    return next((x.partition("/")[0] for x in found if x), None)


def third_person(verb: str) -> str | None:
    """It returns the "-s" form of a base form other than "be" and the modals."""
    found = (x[-1] for kind, *x in _rows("infl_lu.csv.gz", verb) if kind == "verb")
    return next((x.partition("/")[0] for x in found if x), None)


def inflect(word: str, form: str) -> str | None:
    """It returns a lower-case word's "base", "s", "ing", "past" or "participle" form.

    The first two are also a noun's numbers. They are regular for a word that the tables lack.
    """
    lemmas = base_forms(word)
    kinds = ("VERB", "NOUN") if form in ("base", "s") else ("VERB",)
    for kind, lemma in ((x, y) for x in kinds for y in lemmas.get(x, ())):
        found = lemma if form == "base" else _inflected(lemma, kind, form)
        if found and found != word:
            return found
    if form == "base" and word.endswith("s"):
        return re.sub("ies$", "y", word) if word.endswith("ies") else _PLURAL.sub("", word)
    if form == "s" and not word.endswith("s"):
        return re.sub("(?<=[^aeiou])y$", "ie", re.sub("(x|ch|sh)$", r"\1e", word)) + "s"
    return None


def _inflected(lemma: str, kind: str, form: str) -> str | None:
    if (kind, form) == ("VERB", "past"):
        return past_tense(lemma)
    row = next((x for name, *x in _rows("infl_lu.csv.gz", lemma) if name == kind.lower()), None)
    if not row or lemma == "be":
        return None
    if (kind, form) == ("VERB", "participle") and ["VBN", lemma] in _rows(
        "infl_overrides.csv", lemma
    ):
        return lemma  # The main table has "ran" for that of "run".
    found = row[{"participle": 1, "ing": 2, "s": -1}[form]].partition("/")[0]
    return found or (past_tense(lemma) if form == "participle" else None)
