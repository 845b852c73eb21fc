"""Moving the published findings with the changes to the text."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from gec_lsp.checking.document import Mark
from gec_lsp.checking.findings import governor_of, with_governor
from gec_lsp.core.text import Change, Span


def moved_marks(marks: Sequence[Mark], changes: Sequence[Change], keep_fixes: bool) -> list[Mark]:
    """It returns the marks moved by the ordered `changes`, less those whose words changed.

    A fix was meant for its sentence as it was, so it goes with any change to that, unless
    `keep_fixes`, and is then no longer safe. A governor moves on its own, and goes when its words
    change.
    """
    starts, ends = [x.span.start for x in changes], [x.span.end for x in changes]
    shifts = [0, *accumulate(len(text) - (end - start) for (start, end), text in changes)]
    # Letters that are put against a word make another word of it.
    joins_next = {span.end for span, text in changes if text[-1:].isalnum()}
    joins_last = {span.start for span, text in changes if text[:1].isalnum()}

    def reach(start: int, end: int) -> tuple[int, int]:
        """It returns how many changes lie before the span, and how many not after it."""
        return bisect_right(ends, start), bisect_left(starts, end)

    def followed(start: int, end: int) -> Span | None:
        before, within = reach(start, end)
        if before != within or start in joins_next or end in joins_last:
            return None
        return Span(start + shifts[before], end + shifts[before])

    kept = []
    for mark in marks:
        if not (span := followed(*mark.span)):
            continue
        start, end = mark.sentence
        first, last = reach(start, end)
        sentence = Span(start + shifts[first], end + shifts[last])
        moved = mark.moved(span.start - mark.finding.start, sentence)
        if governor := governor_of(mark.finding):  # It may lie in another sentence.
            moved = moved._replace(finding=with_governor(moved.finding, followed(*governor)))
        if first != last:
            fixes = moved.finding.replacements if keep_fixes else ()
            moved = moved._replace(finding=replace(moved.finding, replacements=fixes, safe=False))
        kept.append(moved)
    return kept
