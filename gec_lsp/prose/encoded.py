"""Text that a file holds in an encoded form, such as a cell of a notebook in its JSON."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from gec_lsp.core.text import Span
from gec_lsp.prose.passage import Part, Passage
from gec_lsp.prose.scanning import blanked


def decoded(
    source: str, spans: Sequence[Span], escape: re.Pattern[str], meaning: Callable[[str], str]
) -> Passage:
    """It returns the spans' text. Each escape means one character, or none."""
    starts, changes = list[int](), list[tuple[Span, str]]()
    for start, end in spans:
        by, found = len(starts) - start, escape.finditer(source, start, end)
        changes += [(Span(x.start() + by, x.end() + by), meaning(x[0])) for x in found]
        starts += range(start, end)
    text = "".join(span.of(source) for span in spans)
    return Passage(text=text, starts=starts, ends=[x + 1 for x in starts]).rewrite(changes)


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
