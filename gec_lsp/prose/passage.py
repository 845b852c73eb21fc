"""Prose lifted out of its markup, with the place in the source of every character."""

import re
from dataclasses import dataclass, field

from gec_lsp.core.text import Span


@dataclass(frozen=True)
class Passage:
    """A paragraph, heading or cell as a format reads it; and a sentence cut from one."""

    fragment: bool = False  # It need not be a whole sentence: a heading, a list item, a cell.
    text: str = ""
    starts: list[int] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)
    room: int | None = None  # How many columns it may grow by, if an underline must cover it.

    def source_span(self, span: Span) -> Span:
        return Span(self.starts[span.start], self.ends[span.end - 1])

    def cut(self, start: int, end: int, *, fragment: bool = False) -> "Passage":
        part = slice(start, end)
        return Passage(
            self.fragment or fragment,
            self.text[part],
            self.starts[part],
            self.ends[part],
            self.room,
        )

    def substitute(self, pattern: re.Pattern[str], replacement: str) -> "Passage":
        """With each match made one character, or none."""
        return self.replace([x.span() for x in pattern.finditer(self.text)], replacement)

    def unwrap(self, pattern: re.Pattern[str]) -> "Passage":
        """With only the last group left of each match: the text inside a pair of marks."""
        marks = []
        for match in pattern.finditer(self.text):
            start, end = match.span(match.lastindex or 0)
            marks += [(match.start(), start), (end, match.end())]
        return self.replace(marks, "")

    def replace(self, spans: list[tuple[int, int]], replacement: str) -> "Passage":
        if not spans:
            return self
        pieces, starts, ends, done = [], [], [], 0
        for start, end in spans:
            pieces += [self.text[done:start], replacement]
            starts += self.starts[done:start]
            ends += self.ends[done:start]
            if replacement:
                starts.append(self.starts[start])
                ends.append(self.ends[end - 1])
            done = end
        text = "".join([*pieces, self.text[done:]])
        starts, ends = starts + self.starts[done:], ends + self.ends[done:]
        return Passage(self.fragment, text, starts, ends, self.room)
