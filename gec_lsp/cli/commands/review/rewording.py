"""A sentence as one line to edit, and from what was typed to fixes that harm nothing around it."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from gec_lsp.checking import write_back
from gec_lsp.cli.files.fixes import Fixes
from gec_lsp.core.errors import CheckError
from gec_lsp.core.text import LINE_END, Span, difference
from gec_lsp.prose.encoded import in_part
from gec_lsp.prose.passage import Passage

# Markup that lies against a line's prose is shown with it, so that it stays with its words.
_OPENING, _CLOSING, _WRAPPED = "*_~[", re.compile("[*_~]*"), re.compile(r"[^\s|]*")


class _Line(NamedTuple):
    """A sentence's stretch of one line."""

    span: Span
    connector: str  # What the line break before it is read as: a space, or nothing.


def shown(source: str, sentence: Passage) -> str:
    """It returns it with its markup, but decoded, and without its line breaks and their margins."""
    if part := sentence.part:
        return shown(part.content.text, in_part(sentence, part))
    text = "".join(x.connector + x.span.of(source) for x in _lines(source, sentence))
    return re.sub("[\t\r\n]", " ", text)


def reworded(source: str, sentence: Passage, typed: str) -> Fixes:
    """It returns the changes that make it read so, on the same lines. May raise `CheckError`."""
    if part := sentence.part:
        changes = []
        for inner, text in reworded(part.content.text, in_part(sentence, part), typed):
            span = part.content.source_span(inner)
            if (encoded := part.encode(source, span, text)) is None:
                raise CheckError(f"‘{text}’ cannot be written in this part of the file")
            changes.append((span, encoded))
        return changes
    old, lines = shown(source, sentence), _lines(source, sentence)
    return [
        _change(source, sentence, line.span, before, after)
        for line, (before, after) in zip(lines, _wrapped(old, typed, lines), strict=True)
        if before != after
    ]


def _lines(source: str, sentence: Passage) -> list[_Line]:
    lines, connector = list[_Line](), ""
    for character, start, end in zip(sentence.text, sentence.starts, sentence.ends, strict=True):
        if character == " ":
            connector = " "
            continue
        if lines and not LINE_END.search(source, lines[-1].span.end, start):
            lines[-1] = lines[-1]._replace(span=Span(lines[-1].span.start, end))
        else:
            lines.append(_Line(Span(start, end), connector))
        connector = ""

    def widened(line: _Line) -> _Line:
        start, end = line.span
        while start and source[start - 1] in _OPENING:
            start -= 1
        closing = (_CLOSING if line is lines[-1] else _WRAPPED).match(source, end)
        return line._replace(span=Span(start, closing.end() if closing else end))

    return list(map(widened, lines))


def _wrapped(old: str, new: str, lines: list[_Line]) -> Iterator[tuple[str, str]]:
    """It yields each line's old text and its new. A break stays as near to its words as it can."""
    steps, start, done = Levenshtein.opcodes(old, new), 0, 0
    for line, following in pairwise(lines):
        end, connector = start + line.span.end - line.span.start, following.connector
        step = next(x for x in steps if end < x.src_end)
        wanted = min(step.dest_start + end - step.src_start, step.dest_end)
        places = [
            x for x in range(done + 1, len(new) - len(connector)) if new.startswith(connector, x)
        ]
        if not places:
            raise CheckError(f"that is too short to fill the sentence's {len(lines)} lines")
        cut = min((abs(x - wanted), x) for x in places)[1]
        yield old[start:end], new[done:cut]
        start, done = end + len(connector), cut + len(connector)
    yield old[start:], new[done:]


def _change(source: str, sentence: Passage, line: Span, old: str, new: str) -> tuple[Span, str]:
    (start, end), text = difference(old, new)
    if start == end:  # An encoded part has no place for an empty span.
        first, last = (start - 1, end) if start else (start, end + 1)
        start, end, text = first, last, old[first:start] + text + old[end:last]
    span = Span(line.start + start, line.start + end)
    if LINE_END.search(source, *span) or not write_back.is_harmless(source, sentence, span, text):
        raise CheckError("that would change the markup, or break a link")
    fixes: write_back.Fixes = (text,)
    if sentence.room is not None:
        fixes, _ = write_back.within_width(fixes, span.of(source), sentence.room)
    if sentence.in_grid:
        span, fixes = write_back.pad_to_border(source, sentence, span, fixes, len(source))
    if not fixes:
        raise CheckError("that does not fit within the table's cell or the title's underline")
    return span, fixes[0]
