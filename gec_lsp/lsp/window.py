"""The paragraphs around a change, so that a large document's edit need not wait for its parse."""

import re
from bisect import bisect_left
from collections.abc import Sequence, Set
from typing import NamedTuple

from gec_lsp.checking.terms import Terms
from gec_lsp.core.text import Span, difference
from gec_lsp.prose.formats.table import sentences
from gec_lsp.prose.options import NO_OPTIONS, Options

_REACH = 3000  # characters, on each side of the change and within it
_BLANK_LINE = re.compile(r"\n[ \t]*\r?\n")


class Parsed(NamedTuple):
    """A version that was parsed whole, and the place and text of each of its sentences."""

    text: str
    outline: Sequence[tuple[Span, str]]
    context_dependent: Set[int] = frozenset()  # As in `DocumentCheck`.
    options: Options = NO_OPTIONS
    terms: Terms | None = None


def window(parsed: Parsed, text: str, format: str) -> Span | None:
    """It returns a span of `text` that holds all changes and can be checked alone, if any.

    Markup far away can change what a paragraph means, as a code fence does. So a stretch counts
    only if, before the change, it gave the same sentences alone as it did in its document.
    """
    (start, end), typed = difference(parsed.text, text)
    if max(end - start, len(typed)) > _REACH:
        return None
    old = parsed.text
    above = [x.end() for x in _BLANK_LINE.finditer(old, max(0, start - _REACH), start)]
    below = _BLANK_LINE.search(old, end, end + _REACH)
    if (not above and start > _REACH) or (not below and end + _REACH < len(old)):
        return None
    # The paragraph above comes too, so that a new one is judged by its neighbour.
    start = above[-2] if len(above) > 1 else 0 if start <= _REACH else above[0]
    end = below.end() if below else len(old)
    first, last = (
        bisect_left(parsed.outline, x, key=lambda row: row[0].start) for x in (start, end)
    )
    if any(span.start in parsed.context_dependent for span, _ in parsed.outline[first:last]):
        return None  # The directive or the link may lie outside the stretch.
    within = [(span.start - start, sentence) for span, sentence in parsed.outline[first:last]]
    found = sentences(old[start:end], format, parsed.options)
    alone = [(x.source_span(Span(0, 1)).start, x.text) for x in found]
    return Span(start, end + len(text) - len(old)) if within and within == sorted(alone) else None
