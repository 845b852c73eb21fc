"""Prose lifted out of its markup, with the place in the source of every character."""

import re
from dataclasses import dataclass, field

from gec_lsp.text import STAND_IN, Span

_SWITCH = re.compile(r"\bgec: *(on|off)\b")


@dataclass
class Passage:
    """A paragraph, heading or cell as a format reads it; and a sentence cut from one."""

    fragment: bool = False  # It need not be a whole sentence: a heading, a list item, a cell.
    text: str = ""
    starts: list[int] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)

    def add(self, text: str, span: Span) -> None:
        """Append text that stands for `span`, whether verbatim or, like an entity, as a whole."""
        self.text += text
        if len(text) == span.end - span.start:
            self.starts += range(span.start, span.end)
            self.ends += range(span.start + 1, span.end + 1)
        else:
            self.starts += [span.start] * len(text)
            self.ends += [span.end] * len(text)

    def stand_in(self, span: Span) -> None:
        self.add(STAND_IN, span)

    def source_span(self, span: Span) -> Span:
        return Span(self.starts[span.start], self.ends[span.end - 1])

    def cut(self, start: int, end: int, *, fragment: bool = False) -> "Passage":
        part = slice(start, end)
        return Passage(
            self.fragment or fragment, self.text[part], self.starts[part], self.ends[part]
        )

    def substitute(self, pattern: re.Pattern[str], replacement: str) -> "Passage":
        """With each match made one character, or none."""
        starts, ends, done = [], [], 0
        for match in pattern.finditer(self.text):
            whole = self.source_span(Span(*match.span()))
            starts += self.starts[done : match.start()] + [whole.start] * len(replacement)
            ends += self.ends[done : match.start()] + [whole.end] * len(replacement)
            done = match.end()
        text = pattern.sub(replacement, self.text)
        return Passage(self.fragment, text, starts + self.starts[done:], ends + self.ends[done:])


def switched_on(comment: str, before: bool) -> bool:
    """Whether checking is on after a comment, which may say `gec: off` or `gec: on`."""
    switches = _SWITCH.findall(comment)
    return bool(switches[-1] == "on") if switches else before
