"""A mail, as it is saved or as a draft: the subject and the writer's own text."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from gec_lsp.core.text import Span
from gec_lsp.prose.encoded import decoded, without
from gec_lsp.prose.formats import mime
from gec_lsp.prose.passage import Part, Passage
from gec_lsp.prose.scanning import lines

_REPLY = r"(?i:re|fwd?|aw|wg|sv|回复|答复|转发|回覆|轉寄)(?:\[\d+\])? ?[:：]"
_LABELS = re.compile(rf"(?:\s*+(?:(?P<reply>{_REPLY})|\[[^][]*+\]))*+")
_FOLD = re.compile(r"\r?\n")
_ENCODED_WORD = re.compile(r"=\?([^?\s]++)\?([BbQq])\?([^?]*+)\?=")

# Nothing after one of these is the writer's own: a signature, another mail, or a patch.
_END = re.compile(
    r"""^(?:
        --\ \r?$ | -----BEGIN\ PGP\ (?!SIGNED)
      # Without its space, it is as likely a rule, unless only a few lines and no sentence follow.
      | --\r?$(?=(?:\n(?!.*(?:\ [a-z]{2,}[.!?]|[。！？])\r?$).*+){0,12}+\s*+\Z)
      | \ *+-{2,}+\ ?(?i:original|forwarded|ursprüngliche|message\ d|原始邮件|转发|原始郵件|回复)
      | Begin\ forwarded\ message: | _{20,}+\s*+(?:From|发件人)
      | \*?(?:From|Von|De|发件人|寄件者)\ ?[:：].*\n
        \*?(?:Sent|Date|To|Subject|Gesendet|Envoyé|发送时间|收件人|日期|寄件日期)\ ?[:：]
      | diff\ -\S | ---\ \S.*\n\+\+\+\  | ---\r?\n(?=(?:.*\n){0,40}?\ \S+\ +\|)
    )""",
    re.MULTILINE | re.VERBOSE,
)
_QUOTATION = r"[ \t]*+(?:[>|]|[A-Z][A-Za-z]{0,15}>)"
_NOT_WRITTEN = re.compile(
    rf"""{_QUOTATION}
  | [A-Z][a-z]++(?:-[a-z]++)*?-(?i:by):\  | (?:Cc|Fixes|Link|Closes|Change-Id):\  # a trailer
  | Sent\ from\ my\  | Get\ Outlook\ for\  | 发自我的
  | --text\ follows\ this\ line-- | <\#                                           # Emacs's own
  | -----BEGIN\ PGP\ SIGNED | Hash:\ \S++\s*+$
    """,
    re.VERBOSE,
)
# A mail program's line above a quotation, which may be wrapped.
_ATTRIBUTION = re.compile(
    rf"""
    ^(?:(?:On|Am|Le|El|在)\ .*\n)?
    (?:.*(?:\b(?:wrote|writes)|schrieb.{{0,120}}|a\ écrit\ ?|escribió|写道|寫道)[:：]
      | (?:Quoting|Excerpts\ from|\*)\ .*:
    )(?=[ \t\r]*+\n\s*+(?P<quoted>{_QUOTATION})?)
    """,
    re.MULTILINE | re.VERBOSE,
)
_DATED = re.compile(r"(?:On|Am|Le|El|在) .{0,30}\d")

_PGP_SIGNED = "-----BEGIN PGP SIGNED MESSAGE-----"

_HTML_END = re.compile(
    r"""<div\b[^<>]{0,400}?\b(?:gmail_signature|moz-signature|moz-forward-container|divRplyFwdMsg
      |appendonsend|id=["']?Signature|yahoo_quoted|border-top:\s?solid)
    | <pre\b[^<>]{0,400}?moz-signature | >\s*+--(?:\ |&nbsp;)<br
    | -{2,20}\ ?(?:Original|Forwarded|原始邮件) | Begin\ forwarded\ message: | <b>From:""",
    re.VERBOSE | re.IGNORECASE,
)
_HTML_QUOTATION = re.compile(r"<(/?)blockquote\b[^<>]*+>", re.IGNORECASE)
_HTML_ATTRIBUTION = re.compile(r"(?<=>)\s*+On [^<>]{0,30}\d.{0,400}?wrote:", re.DOTALL)


def parts(source: str) -> Iterator[Part]:
    source = mime.with_line_feeds(source)
    entities = list(mime.entities(source))
    message = entities[0]
    # Any change would void the signature.
    signed = "dkim-signature" in message.values or _PGP_SIGNED in source
    signed = signed or any(x.headers.get_content_type() == "multipart/signed" for x in entities)
    for part in (_subject(source, message), *(_body(source, x) for x in entities)):
        if part:
            yield part._replace(encode=lambda *fix: None) if signed else part


def unreadable(source: str) -> Iterator[Span]:
    """It yields each text that is encrypted, or in an encoding that is not known."""
    for entity in mime.entities(source):
        kind = entity.headers.get_content_type()
        is_unknown = kind.startswith("text/") and not mime.text_of(source, entity, "plaintext")
        if is_unknown or "pkcs7-mime" in kind or "-BEGIN PGP MESSAGE-" in entity.body.of(source):
            yield entity.body


def _subject(source: str, message: mime.Entity) -> Part | None:
    if not (value := message.values.get("subject")):
        return None
    content = _header_text(source, value)
    labels = _LABELS.match(content.text)
    assert labels  # Every part of the pattern is optional.
    # Someone else wrote it, and some programs would start a new thread if it changed.
    if labels["reply"] and {"in-reply-to", "references"} & message.values.keys():
        return None
    words = [Span(*x.span()) for x in _ENCODED_WORD.finditer(source, *value)]
    charset = "us-ascii" if value.of(source).isascii() else "utf-8"

    def encode(source: str, span: Span, fix: str) -> str | None:
        is_plain = not any(map(span.overlaps, words))
        return mime.unencoded(charset, source, span, fix) if is_plain else None

    return Part("plaintext", content.cut(labels.end(), len(content.text), fragment=True), encode)


def _header_text(source: str, value: Span) -> Passage:
    pieces, done = [], value.start
    for word in _ENCODED_WORD.finditer(source, *value):
        if source[done : word.start()].strip():  # Space between two of them is no part of it.
            pieces.append(decoded(source, [Span(done, word.start())], _FOLD, lambda fold: ""))
        transfer = "base64" if word[2] in "Bb" else "quoted-printable"
        text = mime.unpacked(
            source, Span(*word.span(3)), transfer, mime.codec_of(word[1]) or "utf-8"
        )
        pieces.append(replace(text, text=text.text.replace("_", " ")) if word[2] in "Qq" else text)
        done = word.end()
    pieces.append(decoded(source, [Span(done, value.end)], _FOLD, lambda fold: ""))
    return Passage(
        text="".join(x.text for x in pieces),
        starts=[at for x in pieces for at in x.starts],
        ends=[at for x in pieces for at in x.ends],
    )


def _body(source: str, entity: mime.Entity) -> Part | None:
    headers = entity.headers
    format = {"text/plain": "plaintext", "text/html": "html"}.get(headers.get_content_type())
    is_file = headers.get_content_disposition() == "attachment" or headers.get_filename()
    if not format or is_file or not (part := mime.text_of(source, entity, format)):
        return None
    end = (_HTML_END if format == "html" else _END).search(part.content.text)
    part = part._replace(content=part.content.cut(0, end.start())) if end else part
    others = _others_in_html if format == "html" else _others
    part = part._replace(encode=partial(_unless_quoting, part.encode))
    return without(part, others(part.content.text))


def _unless_quoting(
    encode: Callable[[str, Span, str], str | None], source: str, span: Span, fix: str
) -> str | None:
    """It returns the fix, unless that turns its line into a quotation or a signature's mark."""
    opens = source[span.start - 1 : span.start] in ("", "\n", "\r")
    line = fix + source[span.end : span.end + 80]
    is_lost = opens and (_NOT_WRITTEN.match(line) or line.partition("\n")[0].strip() == "--")
    return None if is_lost else encode(source, span, fix)


def _others(text: str) -> Iterator[Span]:
    """It yields the lines that the writer did not type."""
    yield from (line for line in lines(text) if _NOT_WRITTEN.match(text, *line))
    for match in _ATTRIBUTION.finditer(text):
        if match["quoted"]:
            yield Span(*match.span())
        elif _DATED.match(match[0]):  # What it quotes has no marks.
            yield Span(match.start(), len(text))
            return


def _others_in_html(text: str) -> Iterator[Span]:
    depth = start = 0
    for tag in _HTML_QUOTATION.finditer(text):
        start = start if depth else tag.end()
        depth = max(0, depth + (-1 if tag[1] else 1))
        if not depth and start < tag.start():
            yield Span(start, tag.start())
    if depth:
        yield Span(start, len(text))
    yield from (Span(*x.span()) for x in _HTML_ATTRIBUTION.finditer(text))
