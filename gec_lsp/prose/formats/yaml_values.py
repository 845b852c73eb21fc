"""The strings of YAML, and so of JSON, with the keys that lead to them and their places."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

import yaml

from gec_lsp.core.text import Span
from gec_lsp.prose.formats.metadata import ESCAPE, Value, in_double_quotes

# An item of a list has this for its key.
ITEM = ""
DEEPEST = 100  # The parser's time grows with the square of the depth.

# The parser refuses these: control characters, and the halves of a pair of JSON's escapes.
_REFUSED = re.compile(
    r"[^\t\n\r -~\xa0-\u2027\u202a-\ud7ff\ue000-\ufefe\uff00-\ufffd\U00010000-\U0010ffff]"
    r"|(?<=\\u)[dD]"
)
_PROPERTIES = re.compile(r"(?:[&!]\S*+\s++)*+")
_BLOCK_HEADER = re.compile(r"[^\r\n]*+(?:\s*[\r\n]|\Z)( *+)")
_INDENT = r"(?<=[\r\n])[ \t]++"
_ESCAPES = {
    "": re.compile(_INDENT),
    "'": re.compile(f"''|{_INDENT}"),
    '"': re.compile(f"{ESCAPE}|{_INDENT}"),
}


def _events(source: str, whole: Span) -> Iterator[tuple[yaml.Event, Span]]:
    """It yields the parser's events and places, up to a syntax error or too great a depth."""
    offset, depth = whole.start + source.startswith("\ufeff", whole.start), 0
    with suppress(yaml.YAMLError):
        for event in yaml.parse(_REFUSED.sub("0", source[offset : whole.end]), yaml.CSafeLoader):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > DEEPEST:
                return
            assert event.start_mark and event.end_mark
            yield event, Span(offset + event.start_mark.index, offset + event.end_mark.index)


def unreadable(source: str, whole: Span) -> list[Span]:
    """It returns what follows the place where reading stops. That is empty if all is well."""
    return [Span(max((x.end for _, x in _events(source, whole)), default=whole.start), whole.end)]


def strings(source: str, whole: Span) -> Iterator[tuple[tuple[str, ...], Span, bool]]:
    """It yields each scalar's keys, its place, and whether it is in braces or brackets."""
    keys: list[str | None] = []  # For each open collection. None if a key comes next.
    opened: list[yaml.CollectionStartEvent] = []
    for event, place in _events(source, whole):
        if isinstance(event, yaml.CollectionStartEvent):
            keys.append(None if isinstance(event, yaml.MappingStartEvent) else ITEM)
            opened.append(event)
            continue
        if isinstance(event, yaml.CollectionEndEvent):
            del keys[-1], opened[-1]
        elif isinstance(event, yaml.ScalarEvent) and keys and None not in keys:
            yield tuple(map(str, keys)), place, bool(opened[-1].flow_style)
        if opened and isinstance(opened[-1], yaml.MappingStartEvent):
            keys[-1] = getattr(event, "value", "?") if keys[-1] is None else None


def value(source: str, key: str, scalar: Span, in_flow: bool) -> Value:
    """It returns how to read a scalar, and how to write a fix in it."""
    properties = _PROPERTIES.match(source, *scalar)
    assert properties
    start, end = scalar = Span(properties.end(), scalar.end)
    style = source[start:end][:1]
    if style == '"':
        return Value(key, Span(start + 1, end - 1), _ESCAPES[style], in_double_quotes)
    if style == "'":
        return Value(key, Span(start + 1, end - 1), _ESCAPES[style], _in_single_quotes)
    encode = partial(_unquoted, scalar, in_flow)
    if style in ("|", ">") and (header := _BLOCK_HEADER.match(source, start, end)):
        indent = re.compile(rf"(?<=[\r\n]) {{1,{len(header[1]) or 1}}}")
        return Value(key, Span(header.end(), end), indent, encode)
    return Value(key, scalar, _ESCAPES[""], encode)


def _in_single_quotes(source: str, span: Span, fix: str) -> str:
    return fix.replace("'", "''")


def _unquoted(scalar: Span, in_flow: bool, source: str, span: Span, fix: str) -> str | None:
    """It returns the fix if the parser still reads the whole scalar, as nothing can be escaped."""
    old = scalar.of(source)
    new = source[scalar.start : span.start] + fix + source[span.end : scalar.end]
    if new[:1] != old[0] and not new[:1].isalnum():
        return None
    try:
        text = _REFUSED.sub("0", f"{{key: {new}}}" if in_flow else f"key: {new}")
        (read,) = yaml.load(text, yaml.CSafeLoader).values()
    except (yaml.YAMLError, ValueError):
        return None
    is_whole = isinstance(read, str) and (old[0] in "|>" or len(read.split()) == len(new.split()))
    return fix if is_whole else None
