"""The only place where offsets become LSP positions, and back."""

from bisect import bisect_right

from lsprotocol import types

from gec_lsp.text import LineIndex, Span

# For each position encoding: its codec, and the bytes in one of its units.
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


def _units(text: str, encoding: str) -> int:
    codec, size = _CODECS[encoding]
    return len(text.encode(codec, "surrogatepass")) // size


def to_position(lines: LineIndex, offset: int, encoding: str) -> types.Position:
    line, column = lines.locate(offset)
    return types.Position(line, _units(lines.text[offset - column : offset], encoding))


def to_offset(lines: LineIndex, position: types.Position, encoding: str) -> int:
    """A position past its line's end means that end. One inside a character means its start."""
    line = lines.line(position.line)
    text = line.of(lines.text)
    fitting = bisect_right(
        range(len(text) + 1), position.character, key=lambda n: _units(text[:n], encoding)
    )
    return line.start + fitting - 1


def to_range(lines: LineIndex, span: Span, encoding: str) -> types.Range:
    return types.Range(*(to_position(lines, offset, encoding) for offset in span))


def to_span(lines: LineIndex, where: types.Range, encoding: str) -> Span:
    return Span(*sorted(to_offset(lines, end, encoding) for end in (where.start, where.end)))
