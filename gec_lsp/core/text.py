"""Spans of text and the line index. Every offset counts code points."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from typing import NamedTuple
from unicodedata import east_asian_width

# Stands in a sentence for what is not prose, such as inline code or a URL.
STAND_IN = "\N{OBJECT REPLACEMENT CHARACTER}"

# A pattern for one Chinese character.
HAN = "[\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af]"
HANZI = re.compile(HAN)

# Only these end a line in an editor; `str.splitlines` also cuts at U+2028 and form feeds.
LINE_END = re.compile(r"\r\n|\r|\n")


class Span(NamedTuple):
    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end


def replace(text: str, changes: Iterable[tuple[Span, str]]) -> str:
    """It returns the text after changes that do not overlap. Insertions keep their order."""
    pieces, done = [], 0
    for span, replacement in sorted(changes, key=lambda change: change[0]):
        pieces += [text[done : span.start], replacement]
        done = span.end
    return "".join([*pieces, text[done:]])


class Change(NamedTuple):
    span: Span
    text: str


def difference(old: str, new: str) -> Change:
    """It returns the one smallest change that makes `new`."""
    most = min(len(old), len(new))
    head = bisect_left(range(1, most + 1), True, key=lambda n: old[:n] != new[:n])
    tail = bisect_left(range(1, most - head + 1), True, key=lambda n: old[-n:] != new[-n:])
    return Change(Span(head, len(old) - tail), new[head : len(new) - tail])


def columns(text: str) -> int:
    """It returns a text's width in columns, of which a Chinese character takes two."""
    return len(text) + sum(east_asian_width(character) in "WF" for character in text)


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


class LineIndex:
    """Lines and columns of a text, both from 0."""

    def __init__(self, text: str) -> None:
        self.text = text
        breaks = list(LINE_END.finditer(text))
        self._starts = [0, *(match.end() for match in breaks)]
        self._ends = [*(match.start() for match in breaks), len(text)]

    def line(self, number: int) -> Span:
        """It returns a line's span, without its end. A line past the last is empty."""
        if number >= len(self._starts):
            return Span(len(self.text), len(self.text))
        return Span(self._starts[number], self._ends[number])

    def locate(self, offset: int) -> tuple[int, int]:
        number = bisect_right(self._starts, offset) - 1
        return number, offset - self._starts[number]
