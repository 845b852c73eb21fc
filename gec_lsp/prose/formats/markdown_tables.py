"""Pandoc's simple, multiline and grid tables, in which a character's column decides its cell."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, pairwise

from gec_lsp.core.text import Span, columns
from gec_lsp.prose.formats.markdown_events import Inset
from gec_lsp.prose.formats.text_tables import grid_cells
from gec_lsp.prose.guards import same_width
from gec_lsp.prose.scanning import lines

_ANY_TABLE = re.compile(r"-- +-|- --|\+[-=:]{2}")
_QUOTED = re.compile(r"(?: *+>)*+")
_RULE = re.compile(r"(?=.*--)(?: *+-++)++ *+")
_DASHES = re.compile("-+")
_BORDER = re.compile(r" *+(?:\+[-=:]++)++\+ *+")


class _Lines:
    """Those of a source, without the marks of a quotation."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.spans = [
            Span(marks.end(), x.end) for x in lines(source) if (marks := _QUOTED.match(source, *x))
        ]
        self.texts = [*(x.of(source) for x in self.spans), ""]
        self.rules = [number for number, x in enumerate(self.texts) if _RULE.fullmatch(x)]

    def place(self, rows: range) -> Span:
        return Span(self.spans[rows[0]].start, self.spans[rows[-1]].end + 1)

    def columns(self, number: int) -> Sequence[int]:
        """It returns the column of each character, and of the line's end."""
        text = self.texts[number]
        return range(len(text) + 1) if text.isascii() else [0, *accumulate(map(columns, text))]

    def with_break(self, part: Span) -> list[Span]:
        """It returns a cell's part of a line, and the line's break."""
        end = self.spans[bisect_left(self.spans, part.start, key=lambda x: x.end)].end
        return [part, Span(end, min(end + 1, len(self.source)))]


def cells(source: str, code: Sequence[Span]) -> Iterator[Inset]:
    """It yields the tables' cells. `code` has the blocks that hold no table, in order."""
    if not _ANY_TABLE.search(source):
        return
    text, done = _Lines(source), 0
    for number, line in enumerate(text.spans):
        is_grid = _BORDER.fullmatch(source, *line)
        if number < done or not (is_grid or _RULE.fullmatch(source, *line)):
            continue
        index = bisect_right(code, line.end - 1, key=lambda x: x.start)
        if not index or code[index - 1].end < line.end:
            done, found = _grid(text, number) if is_grid else _simple_table(text, number, done)
            yield from found


def _grid(text: _Lines, top: int) -> tuple[int, list[Inset]]:
    """It returns the number of the line after the table, and its cells."""
    end = top
    while text.texts[end].lstrip().startswith(("+", "|")):
        end += 1
    place, rows = text.place(range(top, end)), text.spans[top:end]
    return end, [
        Inset(place, [piece for line in cell for piece in text.with_break(line)], in_grid=True)
        for cell in grid_cells(text.source, rows)
    ]


def _simple_table(text: _Lines, rule: int, done: int) -> tuple[int, list[Inset]]:
    """It returns what `_grid` does, for a table whose columns are runs of dashes on a line."""
    starts = [x.start() for x in _DASHES.finditer(text.texts[rule])][1:]
    if not starts or not text.texts[rule + 1].strip():
        return done, []
    index, top, end = bisect_left(text.rules, rule), rule, rule + 1
    above = text.rules[index - 1] if index else -1
    below = text.rules[index + 1] if index + 1 < len(text.rules) else None
    while top > max(done, above) and text.texts[top - 1].strip():
        top -= 1
    if top < rule and top != above:  # A simple table with a head, which a blank line may end.
        top = rule - 1
        while end != below and text.texts[end].strip():
            end += 1
    elif below is None:
        return done, []
    else:
        end = below
    body = range(rule + 1, end)
    runs = [list(x) for filled, x in groupby(body, lambda x: bool(text.texts[x].strip())) if filled]
    is_multiline = top == above or not all(text.texts[x].strip() for x in body)
    rows = runs if is_multiline else [[x] for x in body]
    head = [*range(top + (top == above), rule)]
    end += end == below
    place, found = text.place(range(top, end)), []
    for rank, row in enumerate([head, *rows] if head else rows):
        pieces: list[list[Span]] = []
        for number in row:
            line, at = text.texts[number], text.columns(number)
            cuts = [bisect_left(at, x) for x in starts[: bisect_left(starts, at[-1])]]
            if any(line[x - 1] != " " for x in cuts):
                return done, []
            pieces += [[] for _ in range(len(cuts) + 1 - len(pieces))]
            for cell, (start, stop) in zip(pieces, pairwise([0, *cuts, len(line)]), strict=False):
                if words := line[start:stop].strip():
                    first = text.spans[number].start + line.index(words, start)
                    cell += text.with_break(Span(first, first + len(words)))
        # The last column has no end. Where its first row's words lie decides its alignment.
        found += [
            Inset(place, x, same_width if not rank or column < len(starts) else None)
            for column, x in enumerate(pieces)
            if x
        ]
    return end, found
