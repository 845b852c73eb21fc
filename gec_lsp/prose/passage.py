"""Prose lifted out of its markup, with the place in the source of every character."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from gec_lsp.core.codes import covered
from gec_lsp.core.stand_ins import StandIn
from gec_lsp.core.text import Span

# Whether a fix may replace a span of the source.
Guard = Callable[[str, Span, str], bool]


@dataclass(frozen=True, eq=False)
class Suppression:
    """A directive's verdict on some codes. For other codes, the earlier directive decides."""

    selectors: tuple[str, ...]
    off: bool
    earlier: "Suppression | None" = field(repr=False)
    # The answers so far, or each finding would ask every directive above it.
    known: dict[str, bool] = field(default_factory=dict, repr=False)

    def covers(self, code: str) -> bool:
        link: Suppression | None = self
        asked = []
        while link and code not in link.known and not covered(link.selectors, code):
            asked.append(link)
            link = link.earlier
        off = bool(link and link.known.get(code, link.off))
        for each in asked:
            each.known[code] = off
        return off


class Part(NamedTuple):
    """A document that a file holds in an encoded form, as a notebook does a cell."""

    format: str
    content: "Passage"  # Decoded.
    # How the file must have a fix of one of its spans. None if it cannot.
    encode: Callable[[str, Span, str], str | None]


@dataclass(frozen=True)
class Passage:
    """A paragraph, heading or cell as a format reads it; and a sentence cut from one."""

    fragment: bool = False  # It need not be a whole sentence: a heading, a list item, a cell.
    text: str = ""
    starts: list[int] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)
    room: int | None = None  # How many columns it may grow by, if an underline must cover it.
    # One for each character, or none at all if no directive is in force.
    suppressions: list[Suppression | None] = field(default_factory=list)
    in_grid: bool = False  # Its lines end at a table's border, which must stay in its column.
    quotes: str = ""  # Any of these would end the string or the attribute that holds it.
    guards: tuple[Guard, ...] = ()  # A fix must pass each.
    unsafe: bool = False  # No fix here is safe, as other files may know it by its words: a heading.
    part: Part | None = field(default=None, repr=False)  # Of a sentence, if it lies in one.
    capitals: bool = False  # The source has it in capitals throughout.
    # What an engine is to see in place of a word or a stand-in, by that one's span in the source.
    masks: Mapping[Span, str] = field(default_factory=dict)
    # In a sentence, where each of those lies in `text`, and what it hides.
    masked: tuple[tuple[Span, str], ...] = ()
    # What a stand-in stands for, by its start in the source, where the source would not tell.
    meanings: Mapping[int, StandIn] = field(default_factory=dict)
    stand_ins: tuple[StandIn, ...] = ()  # In a sentence, what each of them stands for.
    # In the source, the arguments of a project's own macros that are read as part of it.
    wrapped: Sequence[Span] = ()

    @property
    def span(self) -> Span:
        """It returns the whole passage's place in the source."""
        return Span(self.starts[0], self.ends[-1])

    def source_span(self, span: Span) -> Span:
        return Span(self.starts[span.start], self.ends[span.end - 1])

    def within(self, source: Span) -> Span:
        """It returns the span of the text that comes from a span of the source, trimmed."""
        start, end = bisect_right(self.ends, source.start), bisect_left(self.starts, source.end)
        text = self.text[start:end]
        return Span(end - len(text.lstrip()), start + len(text.rstrip()))

    def has_markup_at(self, gap: int) -> bool:
        """It returns whether the source has more between the two characters around an offset."""
        return 0 < gap < len(self.text) and self.ends[gap - 1] < self.starts[gap]

    def is_suppressed(self, source: Span, code: str) -> bool:
        """It returns whether a directive rules out a finding there."""
        return any(
            x and x.covers(code) for x in set(self.suppressions[slice(*self.within(source))])
        )

    def cut(self, start: int, end: int, *, fragment: bool = False) -> "Passage":
        part = slice(start, end)
        return replace(
            self,
            fragment=self.fragment or fragment,
            text=self.text[part],
            starts=self.starts[part],
            ends=self.ends[part],
            suppressions=self.suppressions[part],
        )

    def guarded(self, guard: Guard) -> "Passage":
        return replace(self, guards=(*self.guards, guard))

    def with_notes_apart(self, note: re.Pattern[str]) -> list["Passage"]:
        """It returns the passage without its footnotes, and then the first group of each."""
        notes = [self.cut(*x.span(1)) for x in note.finditer(self.text) if x[1]]
        return [self.substitute(note, ""), *notes]

    def substitute(self, pattern: re.Pattern[str], replacement: str) -> "Passage":
        """It returns the passage with each match replaced by one character, or by none."""
        return self.replace([x.span() for x in pattern.finditer(self.text)], replacement)

    def unwrap(self, pattern: re.Pattern[str]) -> "Passage":
        """It returns the passage with only each match's last group: the text between marks."""
        marks = []
        for match in pattern.finditer(self.text):
            start, end = match.span(match.lastindex or 0)
            marks += [(match.start(), start), (end, match.end())]
        return self.replace(marks, "")

    def replace(self, spans: list[tuple[int, int]], replacement: str) -> "Passage":
        return self.rewrite((span, replacement) for span in spans)

    def rewrite(self, changes: Iterable[tuple[tuple[int, int], str]]) -> "Passage":
        """It returns the passage after ordered changes. New text maps to all that it replaces."""
        pieces, starts, ends, suppressions, done = [], [], [], [], 0
        for (start, end), replacement in changes:
            pieces += [self.text[done:start], replacement]
            starts += self.starts[done:start]
            ends += self.ends[done:start]
            suppressions += self.suppressions[done:start]
            if replacement:
                starts += [self.starts[start]] * len(replacement)
                ends += [self.ends[end - 1]] * len(replacement)
                suppressions += self.suppressions[start : start + 1] * len(replacement)
            done = end
        if not pieces:
            return self
        text = "".join([*pieces, self.text[done:]])
        starts, ends = starts + self.starts[done:], ends + self.ends[done:]
        suppressions += self.suppressions[done:]
        return replace(self, text=text, starts=starts, ends=ends, suppressions=suppressions)
