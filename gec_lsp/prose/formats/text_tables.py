"""Tables that are drawn in text, as reStructuredText and docstrings have them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from gec_lsp.core.text import HAN, Span, columns
from gec_lsp.prose.builder import PassageBuilder
from gec_lsp.prose.guards import same_width

GRID_BORDER = re.compile(r"\+[-=][-=+]*\+\s*")
SIMPLE_BORDER = re.compile(r"\s*+(?:=++ ++)+=++\s*")
DASHED_BORDER = re.compile(r"\s*+(?:--++ ++)+--++\s*")
_PHRASE = re.compile(rf"\w\s++\w|{HAN}")


def read_simple(builder: PassageBuilder, lines: Sequence[Span], number: int) -> int:
    """It reads the table whose border is that line, and returns the next line's number.

    Before the last column, a fix must keep its width, and a single word is taken for a name.
    """

    def is_blank(row: int) -> bool:
        return row >= len(lines) or not lines[row].of(builder.source).strip()

    def end_row() -> None:
        for index, cell in sorted(cells.items()):
            is_last = index == len(starts) - 1
            if is_last or _PHRASE.search(" ".join(x.of(builder.source) for x in cell)):
                builder.end(fragment=True)
                builder.guard(None if is_last else same_width)
                for line in cell:
                    builder.copy_line(*line)
        builder.end(fragment=True)
        cells.clear()

    starts = [x.start() for x in re.finditer("=+", lines[number].of(builder.source))]
    cells: defaultdict[int, list[Span]] = defaultdict(list)
    for row in range(number + 1, len(lines)):
        text, found = lines[row].of(builder.source), _cells(builder.source, lines[row], starts)
        rule = not text.strip(" =-")
        if rule or 0 in found:
            end_row()
        if rule and "=" in text and is_blank(row + 1):
            return row + 1
        if not rule and is_blank(row - 1) and text[starts[-1] - 1 : starts[-1]].strip(" =-"):
            return row  # The table was never closed.
        for index, line in () if rule else found.items():
            cells[index].append(line)
    end_row()
    return len(lines)


def _cells(source: str, line: Span, starts: Sequence[int]) -> dict[int, Span]:
    """It returns the line's text in each column. What crosses a gap goes with its first column."""
    text = line.of(source)
    offsets = {x: at for at, x in enumerate(accumulate(map(columns, text), initial=0))}
    cuts = [(0, 0)] + [
        (index, at)
        for index, column in enumerate(starts)
        if index and (at := offsets.get(column)) and text[at - 1] == " "
    ]
    return {
        index: Span(line.start + start, line.start + start + len(words))
        for (index, start), (_, end) in pairwise([*cuts, (0, len(text))])
        if (words := text[start:end].rstrip())
    }


def grid_cells(source: str, rows: Sequence[Span]) -> Iterator[list[Span]]:
    """It yields the lines of each cell, which may span rows and columns."""
    bars = [_bars(source, row) for row in rows]
    cells: dict[tuple[int, int], list[Span]] = {}  # The open ones, by the columns of their borders.
    for number in range(1, len(rows)):
        # A bar in the text has none both above and below it.
        around = bars[number - 1 : number + 2]
        borders = [column for column in bars[number] if all(column in row for row in around)]
        going_on = {}
        for left, right in pairwise(borders):
            start, end = bars[number][left] + 1, bars[number][right]
            if source[start - 1] != "+" or source[start:end].strip("-=+:"):
                going_on[left, right] = cells.pop((left, right), [])
                going_on[left, right].append(Span(start, start + len(source[start:end].rstrip())))
        yield from cells.values()
        cells = going_on
    yield from cells.values()


def _bars(source: str, row: Span) -> dict[int, int]:
    """It returns the offset of each `|` and `+`, by the column in which it shows."""
    text = row.of(source)
    shown = accumulate(map(columns, text), initial=0)
    return {
        column: row.start + index
        for index, (character, column) in enumerate(zip(text, shown, strict=False))
        if character in "|+"
    }
