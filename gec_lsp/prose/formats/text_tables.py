"""Tables that are drawn in text, as reStructuredText and docstrings have them."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from gec_lsp.core.text import Span, columns
from gec_lsp.prose.draft import Draft

GRID_BORDER = re.compile(r"\+[-=][-=+]*\+\s*")
SIMPLE_BORDER = re.compile(r"\s*+(?:=++ ++)+(?P<last>=++)\s*")
DASHED_BORDER = re.compile(r"\s*+(?:--++ ++)+--++\s*")


def read_simple(draft: Draft, lines: Sequence[Span], number: int) -> int:
    """Read the table whose border is that line, and return the number of the line after it.

    Only the last column is read: a fix in any other would push the rest out of line.
    """

    def is_blank(row: int) -> bool:
        return row >= len(lines) or not lines[row].of(draft.source).strip()

    border = SIMPLE_BORDER.fullmatch(lines[number].of(draft.source))
    assert border
    column = border.start("last")
    for row in range(number + 1, len(lines)):
        text, (start, end) = lines[row].of(draft.source), lines[row]
        rule = not text.strip(" =-")
        if rule or text[:column].strip():
            draft.end(fragment=True)
        if rule and "=" in text and is_blank(row + 1):
            return row + 1
        if not rule and text[column - 1 : column] == " ":
            draft.copy_line(start + column, end)
        elif is_blank(row - 1) and text[column - 1 : column].strip(" =-"):
            return row  # The table was never closed.
    return len(lines)


def grid_cells(source: str, rows: Sequence[Span]) -> Iterator[list[Span]]:
    """The lines of each cell, which may span rows and columns."""
    bars = [_bars(source, row) for row in rows]
    cells: dict[tuple[int, int], list[Span]] = {}  # The open ones, by the columns of their walls.
    for number in range(1, len(rows)):
        # A bar in the text has none both above and below it.
        around = bars[number - 1 : number + 2]
        walls = [column for column in bars[number] if all(column in row for row in around)]
        going_on = {}
        for left, right in pairwise(walls):
            start, end = bars[number][left] + 1, bars[number][right]
            if source[start - 1] != "+" or source[start:end].strip("-=+:"):
                going_on[left, right] = cells.pop((left, right), [])
                going_on[left, right].append(Span(start, start + len(source[start:end].rstrip())))
        yield from cells.values()
        cells = going_on
    yield from cells.values()


def _bars(source: str, row: Span) -> dict[int, int]:
    """The offset of each `|` and `+`, by the column in which it shows."""
    text = row.of(source)
    shown = accumulate(map(columns, text), initial=0)
    return {
        column: row.start + index
        for index, (character, column) in enumerate(zip(text, shown, strict=False))
        if character in "|+"
    }
