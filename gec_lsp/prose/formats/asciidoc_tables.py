"""The cells of a table in AsciiDoc."""

import re
from collections.abc import Iterator
from itertools import count

from gec_lsp.core.text import Span

_DATA = re.compile(r"""\bformat=["']?[cdt]sv|\bseparator=""")
_COLUMNS = re.compile(r"""\bcols=(?:"([^"]*)"|'([^']*)'|([^,\]]*))""")
_COLUMN = re.compile(r"\s*+(?:(\d{1,2})\*)?[^a-z]*+([a-z]?)")
# Before a cell's separator: how many columns and rows it takes, its alignment, and its style.
_SPECIFIER = re.compile(
    r"""(?<!\S)(?:(?P<columns>\d{0,3})(?:\.(?P<rows>\d{1,3}))?[*+])?
    [<^>]?(?:\.[<^>])?(?P<style>[adehlmsv])?\Z""",
    re.VERBOSE,
)
_LONGEST_SPECIFIER = 12
_CODE_STYLES = ("l", "m", "v")


def prose_cells(source: str, body: Span, separator: str, attributes: str) -> Iterator[Span]:
    """It yields a table's cells of prose. `attributes` are the bracketed lines above it."""
    if separator not in "|!" or _DATA.search(attributes):
        return
    separators = re.compile(rf"(?<!\\)\{separator}").finditer(source, *body)
    places = [x.start() for x in separators]
    specifiers = [
        _SPECIFIER.search(source, max(body.start, x - _LONGEST_SPECIFIER), x) for x in places
    ]
    ends = [x.start() if x else place for x, place in zip(specifiers, places, strict=True)]
    styles = _column_styles(attributes)
    slots, taken = count(), set[int]()
    for place, specifier, end in zip(places, specifiers, [*ends[1:], body.end], strict=False):
        columns, rows, style = specifier.groups() if specifier else (None, None, None)
        slot = next(x for x in slots if x not in taken)
        if columns or rows:
            width, height = min(int(columns or 1), 40), min(int(rows or 1), 40)
            taken |= {slot + x + y * len(styles) for x in range(width) for y in range(height)}
        if (style or styles[slot % len(styles)]) not in _CODE_STYLES:
            text = source[place + 1 : end]
            yield Span(end - len(text.lstrip()), end)


def _column_styles(attributes: str) -> list[str]:
    columns = _COLUMNS.search(attributes)
    names = re.split("[,;]", columns[columns.lastindex or 0] if columns else "")
    styles: list[str] = []
    for column in filter(None, map(_COLUMN.match, names[:100])):
        styles += [column[2]] * int(column[1] or 1)
    return styles or [""]
