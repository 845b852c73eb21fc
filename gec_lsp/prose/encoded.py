"""Text that a file holds in an encoded form, such as a cell of a notebook in its JSON."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable
from dataclasses import replace

from gec_lsp.core.text import Span
from gec_lsp.prose.passage import Part, Passage
from gec_lsp.prose.scanning import blanked


def decoded(
    source: str,
    spans: Iterable[Span],
    escape: re.Pattern[str],
    meaning: Callable[[str], str],
) -> Passage:
    """It returns the spans' text. Each escape means one character, or none."""
    pieces: list[str] = []
    starts: list[int] = []
    ends: list[int] = []

    def copy(start: int, end: int) -> None:
        pieces.append(source[start:end])
        starts.extend(range(start, end))
        ends.extend(range(start + 1, end + 1))

    for done, end in spans:
        for match in escape.finditer(source, done, end):
            copy(done, match.start())
            if character := meaning(match[0]):
                pieces.append(character)
                starts.append(match.start())
                ends.append(match.end())
            done = match.end()
        copy(done, end)
    return Passage(text="".join(pieces), starts=starts, ends=ends)


def without(part: Part, spans: Iterable[Span]) -> Part:
    """It returns the part with spaces in place of those spans of its text."""
    return part._replace(content=replace(part.content, text=blanked(part.content.text, spans)))


def in_file(sentence: Passage, part: Part) -> Passage:
    """It returns a sentence of the part's text, with offsets that count in the file."""
    suppressions = part.content.suppressions
    return replace(
        sentence,
        fragment=sentence.fragment or part.content.fragment,
        starts=[part.content.starts[x] for x in sentence.starts],
        ends=[part.content.ends[x - 1] for x in sentence.ends],
        suppressions=sentence.suppressions
        or [suppressions[x] for x in sentence.starts if suppressions],
        unsafe=sentence.unsafe or part.content.unsafe,
        part=part,
    )


def in_part(sentence: Passage, part: Part) -> Passage:
    """It returns a sentence with offsets that count in its part: the reverse of `in_file`."""
    return replace(
        sentence,
        starts=[bisect_left(part.content.starts, x) for x in sentence.starts],
        ends=[bisect_left(part.content.ends, x) + 1 for x in sentence.ends],
        part=None,
    )
