"""Aligning a sentence with its correction, to find its mistakes."""

from collections.abc import Iterator

from rapidfuzz.distance import Levenshtein

from gec_lsp.core.text import Span
from gec_lsp.engines.chinese.confusions import trimmed_edit
from gec_lsp.engines.chinese.tags import Mistake

# Edits this far apart may be the two ends of one move.
_LONGEST_MOVE = 16


def _is_a_move(wrong: str, right: str) -> bool:
    return len(wrong) == len(right) <= _LONGEST_MOVE and wrong != right and right in 2 * wrong


def _differences(source: str, target: str) -> list[tuple[Span, str]]:
    """It returns each stretch that differs, with its fix. A move is one stretch."""
    whole, fix = trimmed_edit(0, source, target)
    if _is_a_move(whole.of(source), fix):
        return [(whole, fix)]
    found: list[tuple[Span, Span]] = []
    for tag, start, end, first, last in Levenshtein.opcodes(source, target).as_list():
        if tag == "equal":
            continue
        if found:
            both = Span(found[-1][0].start, end), Span(found[-1][1].start, last)
            if found[-1][0].end == start or _is_a_move(both[0].of(source), both[1].of(target)):
                found[-1] = both
                continue
        found.append((Span(start, end), Span(first, last)))
    return [(wrong, right.of(target)) for wrong, right in found]


def mistakes_between(source: str, target: str) -> Iterator[Mistake]:
    """It yields the mistakes. Any replacement of equal length counts as misspelling."""
    for (start, end), fix in _differences(source, target):
        wrong = source[start:end]
        if not wrong:
            yield Mistake(start, end, "M", fix)
        elif not fix:
            # Of a word that stands twice, it is the first that is marked.
            while start and source[start - 1] == source[end - 1]:
                start, end = start - 1, end - 1
            yield Mistake(start, end, "R", "")
        elif _is_a_move(wrong, fix):
            yield Mistake(start, end, "D", fix)
        elif len(wrong) == len(fix):
            yield from (Mistake(at, at + 1, "C", x) for at, x in enumerate(fix, start))
        else:
            yield Mistake(start, end, "S", fix)
