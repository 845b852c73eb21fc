"""Comments that say `gec: off`, `gec: on` or `gec: ignore`, for all codes or for some.

A format only hands its comments to `PassageBuilder.switch`. A bare `off` leaves text unread.
The others leave a sentence whole for the model, and suppress findings at some of its characters.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from gec_lsp.core.text import LineIndex, Span
from gec_lsp.prose.passage import Passage, Suppression

SWITCH = re.compile(
    r"""\bgec:\ *(?P<verb>on|off|ignore(?:-next)?(?:-line)?)(?!-?\w)
    (?:\[(?P<selectors>[^][\n]{1,1000})\])?""",
    re.VERBOSE | re.IGNORECASE,
)
_SELECTOR = re.compile(r"[^\s,，、]+")
_WORD_FOLLOWS = re.compile(r"[^\w\n]{0,80}\w")
# Every code starts with it.
_EVERYTHING = ("",)


class Directive(NamedTuple):
    verb: str
    selectors: tuple[str, ...]
    comment: Span

    @classmethod
    def of(cls, switch: re.Match[str], comment: Span) -> "Directive":
        return cls(verb_of(switch), tuple(x[0] for x in selectors_in(switch)), comment)


def verb_of(switch: re.Match[str]) -> str:
    return switch["verb"].lower()


def selectors_in(switch: re.Match[str]) -> Iterator[re.Match[str]]:
    return _SELECTOR.finditer(switch.string, *switch.span("selectors"))


def is_bare(switch: re.Match[str]) -> bool:
    """It returns whether it is `on` or `off` for all codes. No other interrupts a sentence."""
    return verb_of(switch) in ("on", "off") and not any(selectors_in(switch))


def with_suppressions(
    source: str, passages: list[Passage], directives: list[Directive]
) -> list[Passage]:
    """It returns the passages, with what the directives say of each character."""
    if not any(x.selectors or x.verb.startswith("ignore") for x in directives):
        return passages
    starts, stretches = [0], list[Suppression | None]([None])
    for verb, selectors, comment in sorted(directives, key=lambda x: x.comment):
        if verb == "on" or (verb == "off" and selectors):
            starts.append(comment.start)
            stretches.append(
                Suppression(selectors, verb == "off", stretches[-1]) if selectors else None
            )
    lines = LineIndex(source)
    ignored = _ignored_lines(
        lines, passages, [x for x in directives if x.verb.startswith("ignore")]
    )

    def at(offset: int) -> Suppression | None:
        stretch = stretches[bisect_right(starts, offset) - 1]
        selectors = ignored.get(lines.locate(offset)[0])
        return Suppression(tuple(selectors), True, stretch) if selectors else stretch

    cuts = sorted({*starts, *(lines.line(x).start for line in ignored for x in (line, line + 1))})
    suppressions = [None, *map(at, cuts)]

    def marked(passage: Passage) -> Passage:
        first, last = (bisect_right(cuts, passage.starts[x]) for x in (0, -1))
        if first == last and not suppressions[first]:
            return passage
        return replace(
            passage, suppressions=[suppressions[bisect_right(cuts, x)] for x in passage.starts]
        )

    return list(map(marked, passages))


def _ignored_lines(
    lines: LineIndex, passages: Sequence[Passage], directives: Sequence[Directive]
) -> dict[int, list[str]]:
    """It returns the selectors for each line. A directive takes the first line of prose it can."""
    ignored: dict[int, list[str]] = {}
    prose = sorted(
        start
        for passage in (passages if directives else ())
        for character, start in zip(passage.text, passage.starts, strict=True)
        if not character.isspace()
    )
    for verb, selectors, comment in directives:
        first, last = (lines.locate(offset)[0] for offset in comment)
        index = bisect_left(prose, lines.line(last + 1 if "next" in verb else first).start)
        if index == len(prose):
            continue
        line = lines.locate(prose[index])[0]
        # Words after the comment are what it is about, even where the format does not read them.
        if line <= last or "next" in verb or not _WORD_FOLLOWS.match(lines.text, comment.end):
            ignored.setdefault(line, []).extend(selectors or _EVERYTHING)
    return ignored
