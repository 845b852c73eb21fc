"""The only place where offsets become LSP positions, and back."""

from bisect import bisect_right
from collections.abc import Sequence

from lsprotocol import types

from gec_lsp.core.text import LineIndex, Span

# For each position encoding: its codec, and the bytes in one of its units.
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


def _units(text: str, encoding: str) -> int:
    codec, size = _CODECS[encoding]
    return len(text.encode(codec, "surrogatepass")) // size


def to_offset(lines: LineIndex, position: types.Position, encoding: str) -> int:
    """It returns a position's offset, clamped to its line's end and its character's start."""
    line = lines.line(position.line)
    text = line.of(lines.text)
    fitting = bisect_right(
        range(len(text) + 1), position.character, key=lambda n: _units(text[:n], encoding)
    )
    return line.start + fitting - 1


def to_ranges(lines: LineIndex, spans: Sequence[Span], encoding: str) -> list[types.Range]:
    """It returns the spans' ranges. It measures a line once, however many spans it has."""
    positions, done, units = {}, 0, 0
    for offset in sorted({offset for span in spans for offset in span}):
        line, column = lines.locate(offset)
        if done < offset - column:
            done, units = offset - column, 0
        done, units = offset, units + _units(lines.text[done:offset], encoding)
        positions[offset] = types.Position(line, units)
    return [types.Range(positions[start], positions[end]) for start, end in spans]


def to_span(lines: LineIndex, where: types.Range, encoding: str) -> Span:
    return Span(*sorted(to_offset(lines, end, encoding) for end in (where.start, where.end)))
