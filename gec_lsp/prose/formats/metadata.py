"""The values of YAML, JSON or TOML that are prose. Each is a document in Markdown."""

import json
import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from gec_lsp.core.text import LINE_END, Span
from gec_lsp.prose.builder import PassageBuilder
from gec_lsp.prose.passage import Part
from gec_lsp.prose.skipping import without_matches

# Those of JSON, YAML, TOML and C, and a backslash that joins two lines.
ESCAPE = r"\\(?:u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|u\w{4}|U\w{8}|x\w\w|[ \t]*+[\r\n]\s*+|[^\r\n])"
_HEXADECIMAL = re.compile(r"\\[uUx]([0-9A-Fa-f]+)")
_MEANINGS = {"n": "\n", "r": "", **{x: x for x in "\"\\/'"}}
_COMMENT = re.compile(r"(?<![^\s\ufeff])#[^\r\n]*")


class Value(NamedTuple):
    key: str
    text: Span  # Without its quotation marks.
    escape: re.Pattern[str]  # It also matches what is only layout, such as an indent.
    encode: Callable[[str, Span, str], str | None]  # As in `Part`.


def unescaped(escape: str) -> str:
    """It returns the character that an escape means, or nothing for layout."""
    if code := _HEXADECIMAL.fullmatch(escape):
        return chr(min(int(code[1], 16), 0x10FFFF))
    if escape.startswith("\\u"):
        return "\N{REPLACEMENT CHARACTER}"  # A surrogate pair, which is seldom a letter.
    if escape.startswith("\\"):
        return "" if LINE_END.search(escape) else _MEANINGS.get(escape[1], " ")
    return "'" * (escape == "''")


def in_double_quotes(source: str, span: Span, fix: str) -> str:
    return json.dumps(fix, ensure_ascii="\\u" in span.of(source))[1:-1]


def parts(
    source: str, whole: Span, values: Sequence[Value], skip_patterns: Sequence[str]
) -> list[Part]:
    """It returns the values, less what a directive in `whole` or a project's pattern rules out."""
    builder, done = PassageBuilder(source), whole.start
    for value in (*values, None):
        for comment in _COMMENT.finditer(source, done, value.text.start if value else whole.end):
            builder.switch(*comment.span())
        if value:
            builder.decode(value.text, value.escape, unescaped)
            builder.end()
            done = value.text.end
    found, starts = [], [x.text.start for x in values]
    for content in without_matches(source, builder.finish(), skip_patterns):
        if content.text:
            value = values[bisect_right(starts, content.starts[0]) - 1]
            # Addresses are made from titles.
            content = replace(content, fragment=True, unsafe=value.key.endswith("title"))
            found.append(Part("markdown", content, partial(_on_one_line, value)))
    return found


def _on_one_line(value: Value, source: str, span: Span, fix: str) -> str | None:
    return None if LINE_END.search(source, *span) else value.encode(source, span, fix)
