"""Leaving out what a project's patterns match in the source, whatever the format."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace

from gec_lsp.core.patterns import compiled, time_limit
from gec_lsp.core.text import HAN, STAND_IN, Span
from gec_lsp.prose.meanings import UNKNOWN
from gec_lsp.prose.passage import Passage

_LAST_STOP = re.compile(rf"[.!?](?:\s++[A-Z]|\s*+{HAN})|[。！？]")


def without_matches(source: str, passages: list[Passage], patterns: Sequence[str]) -> list[Passage]:
    """It returns the passages less matched lines, and with a stand-in for any other match."""
    if not (spans := _matches(source, patterns)):
        return passages
    return [part for passage in passages if passage.text for part in _parts(source, passage, spans)]


def _matches(source: str, patterns: Sequence[str]) -> list[Span]:
    """It returns the spans that the patterns match, merged and in order."""
    found, check_time = [], time_limit("skip_patterns", len(source))
    for pattern in patterns:
        check_time()
        for match in compiled(f"(?m){pattern}").finditer(source):
            check_time()
            if match.start() < match.end():
                found.append(Span(*match.span()))
    merged: list[Span] = []
    for start, end in sorted(found):
        if merged and start <= merged[-1].end:
            start, before = merged.pop()
            end = max(end, before)
        merged.append(Span(start, end))
    return merged


def _parts(source: str, passage: Passage, spans: list[Span]) -> Iterator[Passage]:
    text, done, words = passage.text, 0, list[tuple[int, int]]()
    first = bisect_right(spans, passage.starts[0], key=lambda span: span.end)
    last = bisect_left(spans, passage.ends[-1], key=lambda span: span.start)
    meanings = dict(passage.meanings)
    passage = replace(passage, meanings=meanings)
    for span in spans[first:last]:
        start, end = passage.within(span)
        start = max(start, words[-1][1] + done if words else done)
        if start >= end:
            continue
        if _is_whole_lines(source, span):
            yield passage.cut(done, start).replace(words, STAND_IN)
            done, words = end, []
        else:
            # Without its stop, a sentence would run into the next one.
            end -= end - start > 1 and bool(_LAST_STOP.match(text, end - 1))
            words.append((start - done, end - done))
            meanings[passage.starts[start]] = UNKNOWN  # It may be secret, so no worker is told.
    yield passage.cut(done, len(text)).replace(words, STAND_IN)


def _is_whole_lines(source: str, span: Span) -> bool:
    opens = span.start == 0 or "\n" in source[span.start - 1 : span.start + 1]
    return opens and (span.end == len(source) or "\n" in source[span.end - 1 : span.end + 1])
