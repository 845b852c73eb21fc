"""The parser's events, with those of the captions and cells that it cannot find by itself."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import pyromark
from pyromark import Options

from gec_lsp.core.text import Span
from gec_lsp.prose.passage import Guard

_OPTIONS = (
    Options.ENABLE_TABLES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
    | Options.ENABLE_HEADING_ATTRIBUTES
    | Options.ENABLE_YAML_STYLE_METADATA_BLOCKS
    | Options.ENABLE_PLUSES_DELIMITED_METADATA_BLOCKS
    | Options.ENABLE_MATH
    | Options.ENABLE_GFM
    | Options.ENABLE_WIKILINKS
    | Options.ENABLE_DEFINITION_LIST
)


class Event(NamedTuple):
    kind: str
    tag: str  # Of a start or an end.
    value: Any
    span: Span


class Inset(NamedTuple):
    """A caption or a cell: Markdown of its own, in pieces of the source."""

    place: Span  # The parser's reading of this is set aside.
    pieces: list[Span]
    guard: Guard | None = None
    # As a passage has them.
    in_grid: bool = False
    quotes: str = ""


def events(text: str, pieces: Sequence[Span]) -> Iterator[Event]:
    """It yields the parser's events for the pieces, read as one text."""
    data = "".join(piece.of(text) for piece in pieces).encode()
    places = [offset for piece in pieces for offset in range(*piece)] + [pieces[-1].end]
    # The parser counts bytes of UTF-8.
    counts = [*accumulate((byte & 0xC0 != 0x80 for byte in data), initial=0)]
    for event, where in pyromark.events_with_range(data.decode(), options=_OPTIONS):
        ((kind, value),) = event.items() if isinstance(event, dict) else [(event, None)]
        tag = next(iter(value)) if isinstance(value, dict) else value
        first, last = counts[where["start"]], counts[where["end"]]
        span = Span(places[first], places[last - 1] + 1 if first < last else places[first])
        yield Event(kind, str(tag) if kind in ("Start", "End") else "", value, span)


def with_insets(source: str, found: Iterable[Event], insets: Iterable[Inset]) -> Iterator[Event]:
    """It yields the events, with each inset's between a start and an end tagged "Inset"."""
    waiting, place = deque(sorted(insets, key=lambda x: x.place)), Span(0, 0)

    def until(offset: int) -> Iterator[Event]:
        nonlocal place
        while waiting and waiting[0].place.start <= offset:
            place = (inset := waiting.popleft()).place
            yield Event("Start", "Inset", inset, place)
            yield from events(source, inset.pieces)
            yield Event("End", "Inset", None, place)

    for event in found:
        if waiting:
            yield from until(event.span.start)
        if not place.start <= event.span.start < event.span.end <= place.end:
            yield event
    yield from until(len(source))
