"""A house term, as an entry of the `terms` setting gives it."""

import re
from dataclasses import dataclass
from difflib import get_close_matches

from gec_lsp.core.codes import TERM
from gec_lsp.core.errors import CheckError
from gec_lsp.core.patterns import compiled

# In a pattern's replacement: a group, or a doubled dollar sign for a plain one.
GROUP = re.compile(r"[$\\]([0-9])|\$\$")

_KEYS = ("word", "pattern", "replacement", "message", "code", "except")
_LONGEST = 1000  # characters
_CODE = re.compile(r"\w[\w-]*(?:/\w[\w-]*)*")
# The parts of a pattern that are no words, though they have letters.
_NOTATION = re.compile(r"\\[pP]\{\w+\}|\\.|\(\?\w*[:)]|\$[0-9]")


@dataclass(frozen=True)
class Term:
    """It has a word or a pattern, never both."""

    code: str
    word: str = ""
    pattern: str = ""
    replacements: tuple[str, ...] = ()
    message: str = ""
    exceptions: tuple[str, ...] = ()  # Phrases in which it is fine.


def read_term(table: object) -> Term:
    if not isinstance(table, dict):
        raise CheckError('it must be a table, such as { word = "Github", replacement = "GitHub" }')
    for key in table:
        if key not in _KEYS:
            close = get_close_matches(key, _KEYS, 1) or _KEYS
            raise CheckError(f"a term has no {key!r}: try {', '.join(close)}")
    word, pattern, message, code = (
        _text(key, table.get(key, "")) for key in ("word", "pattern", "message", "code")
    )
    replacements, exceptions = (
        _texts(key, table.get(key, [])) for key in ("replacement", "except")
    )
    word, message, *phrases = (" ".join(text.split()) for text in (word, message, *exceptions))
    if bool(word) == bool(pattern):
        raise CheckError("give either a word or a pattern")
    if any(len(f".{x}.".splitlines()) > 1 for x in replacements):
        raise CheckError("a replacement must be on one line")
    if "" in replacements and len(replacements) > 1:
        raise CheckError("an empty replacement removes the words, so it must be the only one")
    if pattern:
        _check_groups(pattern, replacements)
    code = code.removeprefix(TERM) or _slug(word or _NOTATION.sub(" ", pattern))
    if not _CODE.fullmatch(code):
        raise CheckError("give it a code of letters, digits and hyphens")
    return Term(TERM + code, word, pattern, replacements, message, tuple(filter(None, phrases)))


def _text(key: str, value: object) -> str:
    if not isinstance(value, str) or len(value) > _LONGEST:
        raise CheckError(f"{key} must be a string of at most {_LONGEST:,} characters")
    if found := re.search("[\0-\x07\x0e-\x1f\ud800-\udfff]", value):
        raise CheckError(f"{key} holds {found[0]!r}, which is not text")
    return value


def _texts(key: str, value: object) -> tuple[str, ...]:
    return tuple(_text(key, x) for x in (value if isinstance(value, list) else [value]))


def _check_groups(pattern: str, replacements: tuple[str, ...]) -> None:
    groups = compiled(pattern).groups
    for found in (x for replacement in replacements for x in GROUP.finditer(replacement)):
        if int(found[1] or 0) > groups:
            raise CheckError(f"the pattern has no group for {found[0]}")


def _slug(text: str) -> str:
    return "-".join(re.findall(r"\w+", text.lower()))[:40].rstrip("-")
