"""The structure of a message (RFC 5322 and MIME), and the encodings of its text.

The standard library's parser gives no positions, so it reads only the headers' values.
"""

import quopri
import re
from collections.abc import Iterator
from email.message import Message
from functools import partial
from typing import NamedTuple

from gec_lsp.core.text import LINE_END, Span
from gec_lsp.prose.encoded import decoded
from gec_lsp.prose.passage import Part

_ENVELOPE = re.compile(r"(?P<mark>\ufeff?)(?:From \S.{0,400}\d\d:\d\d.{0,80}\n)?")
_FIELD = re.compile(r"([!-9;-~]++):[ \t]*+([^\r\n]*+(?:\r?\n[ \t][^\r\n]*+)*+)(?:\r?\n|\Z)")
# A draft may have no headers, and then open with words such as "Note:".
_USUAL = {"from", "to", "subject", "date", "message-id", "mime-version", "content-type"}
_BOUNDARY = re.compile(r"^--([^\r\n]*+)\r?\n?", re.MULTILINE)
# The library takes quadratic time over a header's parameters.
_LONGEST_VALUE = 2000

_SOFT_BREAK = r"=[ \t]*+\r?\n"
_BYTE = rf"(?:{_SOFT_BREAK})?=[0-9A-F]{{2}}"
_TRAIL = rf"(?:{_SOFT_BREAK})?=[89AB][0-9A-F]"
# The bytes of one character, by the family of its character set.
_UTF_8 = rf"=[C-F][0-9A-F](?:{_TRAIL}){{1,3}}|=[0-9A-F]{{2}}"
_DOUBLE_BYTE = rf"=[89A-F][0-9A-F](?:{_BYTE}|(?:{_SOFT_BREAK})?[@-~])|=[0-9A-F]{{2}}"
_SINGLE_BYTE = "=[0-9A-F]{2}"
# With DelSp=yes, a space and the line end after it may lie inside a word.
_FLOWED_BREAK = r"(?<!^--)(?<![\r\n])(?:[ ]|=20)\r?\n"
_LONGEST_LINE = 76
# A fix does not know of the others on its line, so it may take only this part of the room there.
_SHARE = 1 / 3


class Entity(NamedTuple):
    """A message, or a part of one."""

    headers: Message
    values: dict[str, Span]  # Where each header's value is, by its name in small letters.
    body: Span  # Up to its first part, if it has any.


def _head(source: str, start: int) -> tuple[Message, dict[str, Span], int]:
    headers, values = Message(), dict[str, Span]()
    while field := _FIELD.match(source, start):
        name, start = field[1].lower(), field.end()
        values.setdefault(name, Span(*field.span(2)))
        if name in ("content-type", "content-transfer-encoding", "content-disposition"):
            headers[name] = " ".join(field[2][:_LONGEST_VALUE].split())
    return headers, values, start


def entities(source: str) -> Iterator[Entity]:
    """In order, the message itself first. A message that is attached is not opened."""
    envelope = _ENVELOPE.match(source)
    assert envelope  # Every part of the pattern is optional.
    headers, values, start = _head(source, envelope.end())
    if _USUAL.isdisjoint(values):
        headers, values, start = Message(), {}, envelope.end("mark")
    entity = Entity(headers, values, Span(start, len(source)))
    boundaries = {headers.get_boundary()}
    is_open = True
    for line in _BOUNDARY.finditer(source, start):
        name = line[1].rstrip()
        if line.start() < entity.body.start or not boundaries & {name, name.removesuffix("--")}:
            continue
        if is_open:
            yield entity._replace(body=Span(entity.body.start, line.start()))
        if is_open := name in boundaries:
            headers, values, start = _head(source, line.end())
            entity = Entity(headers, values, Span(start, len(source)))
            boundaries.add(headers.get_boundary())
    if is_open:
        yield entity


def text_of(source: str, entity: Entity, format: str) -> Part | None:
    """Its body, unless no character of that has a place of its own in the file, as in base64."""
    headers = entity.headers
    transfer = headers.get("content-transfer-encoding", "").lower()
    charset = headers.get_content_charset() or "us-ascii"
    escapes = [_FLOWED_BREAK] * (str(headers.get_param("delsp")).lower() == "yes")
    try:
        width = len("中".encode(charset, "replace"))
    except (LookupError, ValueError):
        return None
    if width > 3 or transfer not in ("", "7bit", "8bit", "binary", "quoted-printable"):
        return None
    if transfer == "quoted-printable":
        escapes += [_SOFT_BREAK, {1: _SINGLE_BYTE, 2: _DOUBLE_BYTE, 3: _UTF_8}[width]]
        encode = partial(_quoted_printable, charset)
    else:
        is_ascii = transfer == "7bit" or (bool(entity.values) and entity.body.of(source).isascii())
        encode = partial(unencoded, "us-ascii" if is_ascii else "utf-8")
    escape = re.compile("|".join(escapes) or "(?!)", re.MULTILINE | re.IGNORECASE)
    return Part(format, decoded(source, [entity.body], escape, partial(_meaning, charset)), encode)


def _meaning(charset: str, escape: str) -> str:
    if escape.endswith("\n"):
        return ""
    data = quopri.decodestring(escape.encode(errors="replace"))
    return data.decode(charset, "replace")[:1]


def _bytes(fix: str, charset: str) -> bytes | None:
    try:
        return fix.encode(charset)
    except UnicodeError:
        return None


def unencoded(charset: str, source: str, span: Span, fix: str) -> str | None:
    fits = _bytes(fix, charset) is not None and "\n" not in span.of(source)
    return fix if fits else None


def _quoted_printable(charset: str, source: str, span: Span, fix: str) -> str | None:
    if (data := _bytes(fix, charset)) is None:
        return None
    text = "".join(chr(x) if 32 <= x < 127 and chr(x) != "=" else f"={x:02X}" for x in data)
    above = source[max(0, span.start - 2 * _LONGEST_LINE) : span.start]
    below = source[span.end : span.end + 2 * _LONGEST_LINE]
    before, after = LINE_END.split(above)[-1], LINE_END.split(below)[0]
    old = span.of(source)
    room = _LONGEST_LINE - len(before + old + after)
    if "\n" not in old and len(text) - len(old) <= max(0, room * _SHARE):
        return text
    # Soft line breaks are no part of the text, so the fix can have a line to itself.
    soft = "=\r\n" if "\r" in above + old + below else "=\n"
    return soft + text + soft if len(text) < _LONGEST_LINE else None
