"""The structure of a message (RFC 5322 and MIME), and the encodings of its text.

The standard library's parser gives no positions, so it reads only the headers' values.
"""

import base64
import codecs
import quopri
import re
from collections.abc import Iterator
from contextlib import suppress
from email.message import Message
from functools import partial
from typing import NamedTuple

from gec_lsp.core.text import LINE_END, Span
from gec_lsp.prose.encoded import decoded
from gec_lsp.prose.passage import Part, Passage

_ENVELOPE = re.compile(r"(?P<mark>\ufeff?)(?:From \S.{0,400}\d\d:\d\d.{0,80}\n)?")
_FIELD = re.compile(r"([!-9;-~]++):[ \t]*+([^\r\n]*+(?:\r?\n[ \t][^\r\n]*+)*+)(?:\r?\n|\Z)")
# A draft may have no headers, and then open with words such as "Note:".
_USUAL = {"from", "to", "subject", "date", "message-id", "mime-version", "content-type"}
# A few lines that are neither prose nor a field, such as a damaged envelope, before more headers.
_ODD = r"""(?:[^\r\n]++(?<![.!?,:。！？，：])\r?\n){0,3}?(?=(?i:
    (?:from|to|cc|reply-to|return-path|delivered-to|message-id):.*@
  | (?:received|mime-version|content-[\w-]++|subject|x-[\w-]++):
  | date:.*\d\d:\d\d))"""
_ODD_LINES, _ODD_START = (re.compile(x + _ODD, re.VERBOSE) for x in ("", r"(?:[ \t]*+\r?\n)*+"))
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
_BASE_64 = re.compile("[A-Za-z0-9+/]")
_PLAIN_BYTE = re.compile("(?s)(.)")
_QUOTED_BYTE = re.compile(rf"(?s){_SOFT_BREAK}|(=[0-9A-Fa-f]{{2}}|.)")
# With DelSp=yes, a space and the line end after it may lie inside a word.
_FLOWED_BREAK = r"(?<!^--)(?<![\r\n])(?:[ ]|=20)\r?\n"
_LONGEST_LINE = 76
# A fix does not know of the others on its line, so it may take only this part of the room there.
_SHARE = 1 / 3


class Entity(NamedTuple):
    """A message, or a part of one."""

    headers: Message
    values: dict[str, Span]  # Where each header's value is, by its name in lowercase.
    body: Span  # Up to its first part, if it has any.


def _field_after(odd: re.Match[str] | None) -> re.Match[str] | None:
    return odd and _FIELD.match(odd.string, odd.end())


def _head(
    source: str, start: int, odd: re.Pattern[str] = _ODD_LINES
) -> tuple[Message, dict[str, Span], int]:
    headers, values = Message(), dict[str, Span]()
    while field := _FIELD.match(source, start) or _field_after(odd.match(source, start)):
        name, start, odd = field[1].lower(), field.end(), _ODD_LINES
        values.setdefault(name, Span(*field.span(2)))
        if name in ("content-type", "content-transfer-encoding", "content-disposition"):
            headers[name] = " ".join(field[2][:_LONGEST_VALUE].split())
    return headers, values, start


def with_line_feeds(source: str) -> str:
    """It returns the text with a line feed for each carriage return that has none."""
    return re.sub(r"\r(?!\n)", "\n", source)


def entities(source: str) -> Iterator[Entity]:
    """It yields the message, and then its parts in order. An attached message is not opened."""
    source = with_line_feeds(source)
    envelope = _ENVELOPE.match(source)
    assert envelope  # Every part of the pattern is optional.
    headers, values, start = _head(source, envelope.end(), _ODD_START)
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
    """It returns its body, or None if that is in an encoding that is not known."""
    headers = entity.headers
    transfer = headers.get("content-transfer-encoding", "").lower()
    charset = codec_of(headers.get_content_charset() or "us-ascii") or "us-ascii"
    escapes = [_FLOWED_BREAK] * (str(headers.get_param("delsp")).lower() == "yes")
    width = len("中".encode(charset, "replace"))
    if transfer not in ("", "7bit", "8bit", "binary", "quoted-printable", "base64"):
        return None
    # In these, the bytes of one character depend on those of its neighbours.
    if transfer == "base64" or charset.startswith(("iso2022", "hz", "utf-7", "utf-16", "utf-32")):
        return Part(format, unpacked(source, entity.body, transfer, charset), lambda *fix: None)
    if transfer == "quoted-printable":
        escapes += [_SOFT_BREAK, {1: _SINGLE_BYTE, 2: _DOUBLE_BYTE}.get(width, _UTF_8)]
        encode = partial(_quoted_printable, charset)
    else:
        is_ascii = transfer == "7bit" or (bool(entity.values) and entity.body.of(source).isascii())
        encode = partial(unencoded, "us-ascii" if is_ascii else "utf-8")
    escape = re.compile("|".join(escapes) or "(?!)", re.MULTILINE | re.IGNORECASE)
    return Part(format, decoded(source, [entity.body], escape, partial(_meaning, charset)), encode)


def codec_of(charset: str) -> str | None:
    """It returns Python's name for a character set of text, if it has one."""
    try:
        b"a".decode(name := codecs.lookup(charset.removeprefix("x-")).name, "replace")
    except (LookupError, ValueError):
        return None
    return "gbk" if name == "gb2312" else name  # Mail programs write the one, and mean the other.


def declared_charsets(source: str) -> list[str]:
    charsets = (x.headers.get_content_charset() for x in entities(source))
    return [codec for x in charsets if x and (codec := codec_of(x))]


def unpacked(source: str, span: Span, transfer: str, charset: str) -> Passage:
    """It returns the text there. Each character's place is that of its last byte."""
    if transfer == "base64":
        digits = [x.start() for x in _BASE_64.finditer(source, *span)]
        del digits[len(digits) - (len(digits) % 4 == 1) :]
        data = base64.b64decode("".join(source[x] for x in digits) + "==")
        places = [digits[index * 4 // 3] for index in range(len(data))]
    else:
        unit = _QUOTED_BYTE if transfer == "quoted-printable" else _PLAIN_BYTE
        units = [x for x in unit.finditer(source, *span) if x[1]]
        data = bytes(int(x[1][1:], 16) if x[1][1:] else min(ord(x[1]), 255) for x in units)
        places = [x.start() for x in units]
    decoder = codecs.getincrementaldecoder(charset)("replace")
    characters, starts = list[str](), list[int]()
    with suppress(UnicodeError):  # UTF-16 without a byte-order mark.
        for byte, place in zip(data, places, strict=True):
            characters += decoder.decode(bytes([byte]))
            starts += [place] * (len(characters) - len(starts))
    return Passage(text="".join(characters), starts=starts, ends=[x + 1 for x in starts])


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
