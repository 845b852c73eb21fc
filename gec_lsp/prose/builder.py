"""The builder that a format adds its passages to as it reads."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from gec_lsp.core.stand_ins import StandIn
from gec_lsp.core.text import STAND_IN, Span, columns
from gec_lsp.prose.directives import SWITCH, Directive, is_bare, verb_of, with_suppressions
from gec_lsp.prose.passage import Guard, Passage


@dataclass
class _Open:
    fragment: bool
    in_grid: bool = False
    quotes: str = ""
    characters: list[str] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)
    room: int | None = None
    guard: Guard | None = None
    unsafe: bool = False
    masks: dict[Span, str] = field(default_factory=dict)
    meanings: dict[int, StandIn] = field(default_factory=dict)


class PassageBuilder:
    """The passages of `source` so far. The last is still open, as are those that it interrupts."""

    def __init__(self, source: str) -> None:
        self.source = source
        self._on = True
        self._open = [_Open(fragment=False)]
        self._done: list[Passage] = []
        self._directives: list[Directive] = []

    @property
    def is_empty(self) -> bool:
        return not self._open[-1].characters

    def tail(self, length: int) -> str:
        return "".join(self._open[-1].characters[-length:])

    def add(self, text: str, start: int, end: int) -> None:
        """It appends text that stands for a span: verbatim, or as a whole, like an entity."""
        if not self._on or start >= end or (self.is_empty and text.isspace()):
            return
        passage = self._open[-1]
        passage.characters += text
        if len(text) == end - start:
            passage.starts += range(start, end)
            passage.ends += range(start + 1, end + 1)
        else:
            passage.starts += [start] * len(text)
            passage.ends += [end] * len(text)

    def copy(self, start: int, end: int) -> None:
        self.add(self.source[start:end], start, end)

    def decode(self, text: Span, escape: re.Pattern[str], meaning: Callable[[str], str]) -> None:
        """It appends the inside of a string, in which each escape means one character or none."""
        done = text.start
        for match in escape.finditer(self.source, *text):
            self.copy(done, match.start())
            self.add(meaning(match[0]), *match.span())
            done = match.end()
        self.copy(done, text.end)

    def stand_in(
        self, start: int, end: int, printed: str = "", meaning: StandIn | None = None
    ) -> None:
        """It appends a stand-in. An engine sees `printed` for it, such as a macro's words."""
        self.add(STAND_IN, start, end)
        if printed:
            self._open[-1].masks[Span(start, end)] = printed
        if meaning:
            self._open[-1].meanings[start] = meaning

    def copy_line(self, start: int, end: int) -> None:
        """It appends a paragraph's line, after a line break for what lies between."""
        if not self.is_empty:
            self.add("\n", self._open[-1].ends[-1], start)
        self.copy(start, end)

    def omit(self, end: int) -> None:
        """It drops the space left before punctuation by a skipped mark, such as a citation."""
        passage = self._open[-1]
        if self.source[end : end + 1] in ".,;:!?)":
            while self.tail(1).isspace():
                del passage.characters[-1], passage.starts[-1], passage.ends[-1]

    def mark_fragment(self) -> None:
        self._open[-1].fragment = True

    def mark_unsafe(self) -> None:
        """It makes every fix of the open passage unsafe, as in a heading or a title."""
        self._open[-1].unsafe = True

    def guard(self, guard: Guard | None) -> None:
        """It sets the test that a fix in the open passage must pass."""
        self._open[-1].guard = guard

    def underline(self, title: str, rule: str) -> None:
        """It ends a title. Each argument is a whole line."""
        self.mark_fragment()
        self.mark_unsafe()
        self._open[-1].room = max(0, len(rule.rstrip()) - columns(title.rstrip()))
        self.end()

    def end(self, *, fragment: bool = False) -> None:
        """It ends the passage. `fragment` says whether the next one is a fragment."""
        last = self._open[-1]
        self._open[-1] = _Open(fragment or last.in_grid, last.in_grid, last.quotes)
        if last.characters:
            text = "".join(last.characters)
            passage = Passage(last.fragment, text, last.starts, last.ends, last.room)
            passage = replace(passage, unsafe=last.unsafe, masks=last.masks, meanings=last.meanings)
            passage = replace(passage, in_grid=last.in_grid, quotes=last.quotes)
            self._done.append(passage.guarded(last.guard) if last.guard else passage)

    def open_aside(
        self, *, fragment: bool = False, in_grid: bool = False, quotes: str = ""
    ) -> None:
        """It starts a passage, such as a footnote, after which the present one goes on.

        `in_grid` and `quotes` are those of every passage until the aside is closed.
        """
        self._open.append(_Open(fragment, in_grid, quotes))

    def close_aside(self) -> None:
        self.end()
        if len(self._open) > 1:
            self._open.pop()

    def switch(self, start: int, end: int) -> None:
        """It obeys any `gec:` directives in the comment there."""
        on, text = self._on, self.source[start:end].rstrip()
        for switch in SWITCH.finditer(text):
            self._directives.append(Directive.of(switch, Span(start, start + len(text))))
            if is_bare(switch):
                on = verb_of(switch) == "on"
        if on != self._on:
            self._on = on
            self.end(fragment=True)

    def finish(self) -> list[Passage]:
        for _ in range(len(self._open)):
            self.close_aside()
        return with_suppressions(self.source, self._done, self._directives)
