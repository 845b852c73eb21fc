"""Tests that a fix must pass, where a change to prose alone can still make or break markup."""

import re

from gec_lsp.core.text import LINE_END, Span, columns
from gec_lsp.prose.passage import Guard

# How far back the start of a fix's line may be, for the fix to change what that line opens.
_REACH = 80


def never(source: str, span: Span, fix: str) -> bool:
    return False


def same_width(source: str, span: Span, fix: str) -> bool:
    return columns(fix) == columns(span.of(source))


def preserving(marks: str, opener: str = "") -> Guard:
    """It returns a guard that a fix adds and removes no mark, nor changes what one opens or closes.

    Both arguments are patterns. What `opener` matches at the start of the line stays the same too.
    """
    mark, opening = re.compile(marks), re.compile(opener, re.VERBOSE)

    def allows(source: str, span: Span, fix: str) -> bool:
        before = LINE_END.split(source[max(0, span.start - _REACH) : span.start])[-1]
        after = LINE_END.split(source[span.end : span.end + _REACH])[0]
        old, new = before + span.of(source) + after, before + fix + after
        were, are = list(mark.finditer(old)), list(mark.finditer(new))
        was_opened, is_opened = opening.match(old), opening.match(new)
        return (
            (was_opened and was_opened[0]) == (is_opened and is_opened[0])
            and [x[0] for x in were] == [x[0] for x in are]
            and all(
                was == now or ("punctuation" in (was, now) and now != "word")
                for a, b in zip(were, are, strict=True)
                for was, now in zip(_flanks(a), _flanks(b), strict=True)
            )
        )

    return allows


def _flanks(mark: re.Match[str]) -> list[str]:
    line, (start, end) = mark.string, mark.span()
    return [
        "space" if not x.strip() else "punctuation" if x in "-.,;:!?'\"()" else "word"
        for x in (line[:start][-1:], line[end : end + 1])
    ]
