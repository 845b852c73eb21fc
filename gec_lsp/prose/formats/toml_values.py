"""The strings at the top level of TOML, with their places."""

import re
from collections.abc import Iterator

import tree_sitter_toml
from tree_sitter import Language, Node, Parser

from gec_lsp.core.text import Span
from gec_lsp.prose.formats.metadata import ESCAPE, Value, in_double_quotes

_TOML = Language(tree_sitter_toml.language())
_NOT_ASCII = re.compile(r"[^\x01-\x7f]")
_ESCAPE, _NO_ESCAPE = re.compile(ESCAPE), re.compile("(?!)")


def _root(text: str) -> Node:
    # With a byte for each character, the parser's offsets are the source's.
    return Parser(_TOML).parse(_NOT_ASCII.sub("x", text).encode()).root_node


def unreadable(source: str, whole: Span) -> list[Span]:
    """It returns the places that have a mistake in their syntax."""
    root = _root(whole.of(source))
    broken = [root] if root.is_error else [x for x in root.children if x.has_error]
    return [Span(whole.start + x.start_byte, whole.start + x.end_byte) for x in broken]


def strings(source: str, whole: Span) -> Iterator[Value]:
    text = whole.of(source)
    for pair in _root(text).children:
        if pair.type != "pair" or pair.has_error or pair.named_children[1].type != "string":
            continue
        key, string = (text[x.start_byte : x.end_byte] for x in pair.named_children[:2])
        quotes = 3 if string.startswith(string[0] * 3) else 1
        start = whole.start + pair.named_children[1].start_byte
        name, inside = key.strip("\"'").lower(), Span(start + quotes, start + len(string) - quotes)
        if string[0] == '"':
            yield Value(name, inside, _ESCAPE, in_double_quotes)
        else:
            yield Value(name, inside, _NO_ESCAPE, _in_long_literal if quotes > 1 else _in_literal)


def _in_literal(source: str, span: Span, fix: str) -> str | None:
    return None if "'" in fix else fix


def _in_long_literal(source: str, span: Span, fix: str) -> str | None:
    """It returns the fix, or None if its apostrophes would join others and end the string."""
    before, after = source[span.start - 1], source[span.end]
    return None if "''" in before + fix + after else fix
