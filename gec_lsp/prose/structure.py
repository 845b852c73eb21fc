"""The guard of every format: a fix is allowed only if the text around it reads as it did.

Deleting a word at the start of a wrapped line can bring `>`, `#` or `1.` there. No list of such
marks could be whole, so the format reads the block again, with the fix made.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache

from gec_lsp.core.errors import CheckError
from gec_lsp.core.text import LINE_END, STAND_IN, Span
from gec_lsp.prose.passage import Guard, Passage

Read = Callable[[str], list[Passage]]

# A block may need what lies before it, such as a docstring's quotes, to be read as prose at all.
_REACHES = (100, 800, 4000, 16_000)
_LONGEST_LINE = 1000
_WORDS = re.compile(r"[^\W\d_](?:[^\W\d_]|,? (?=[^\W\d_])|['’-](?=[^\W\d_])|[，、；。？！])*+")
_FIRST_WORD = re.compile(r"[A-Za-z]++.?")
_BLOCK_START = re.compile(r"(?s).*\n[ \t\r]*+\n")
_BLOCK_END = re.compile(r"\n[ \t\r]*+\n")


def same_structure(read: Read) -> Guard:
    """It returns the guard of a format that `read` reads."""

    @lru_cache(maxsize=8)
    def prose_in(text: str) -> frozenset[int]:
        with suppress(CheckError):
            rows = (zip(x.text, x.starts, strict=True) for x in read(text))
            return frozenset(at for row in rows for character, at in row if character != STAND_IN)
        return frozenset()

    def marks(before: str, middle: str, after: str) -> set[int]:
        """It returns which marks and digits around the middle are prose, and so no markup."""
        text, end = before + middle + after, len(before + middle)
        found = (x for x in prose_in(text) if not (text[x].isalpha() or text[x].isspace()))
        return {x if x < end else x - len(middle) for x in found if not len(before) <= x < end}

    def allows(source: str, span: Span, fix: str) -> bool:
        old = span.of(source)
        left = LINE_END.split(source[max(0, span.start - _LONGEST_LINE) : span.start])[-1]
        right = LINE_END.split(source[span.end : span.end + _LONGEST_LINE])[0]
        was, now = left + old + right, left + fix + right
        if _margins(was) != _margins(now):
            return False
        same_shape = _WORDS.sub("w", was) == _WORDS.sub("w", now)
        if same_shape and _FIRST_WORD.findall(was)[:1] == _FIRST_WORD.findall(now)[:1]:
            return True
        for reach in _REACHES:
            before, after = _around(source, span, reach)
            if not prose_in(before + old + after).isdisjoint(range(len(before), len(before + old))):
                return marks(before, old, after) == marks(before, fix, after)
        return same_shape

    return allows


def same_opening(source: str, span: Span, fix: str) -> bool:
    """It returns whether a fix keeps how a grid's cell opens, as it cannot be parsed unpadded."""
    opens = source[max(0, span.start - _LONGEST_LINE) : span.start].rstrip(" ").endswith("|")
    first = (fix + source[span.end : span.end + 1])[:1]
    return not opens or first.isalpha() or first == source[span.start]


def _margins(line: str) -> tuple[str, bool]:
    """It returns its indent, and whether it ends in the two spaces of a hard break."""
    return line[: len(line) - len(line.lstrip())], line.endswith("  ")


def _around(source: str, span: Span, reach: int) -> tuple[str, str]:
    """It returns whole blocks, or else whole lines, on each side, as the formats see text."""
    start, end = max(0, span.start - reach), span.end + reach
    first = max(0, start - _LONGEST_LINE)
    if above := _BLOCK_START.match(source, first, start):
        start = above.end()
    else:
        start = first and (source.rfind("\n", first, start) + 1 or start)
    below = _BLOCK_END.search(source, end, end + _LONGEST_LINE)
    before = source[start : span.start].removeprefix("\ufeff")
    after = source[span.end : below.end() if below else end + _LONGEST_LINE]
    return LINE_END.sub("\n", before), LINE_END.sub("\n", after)
