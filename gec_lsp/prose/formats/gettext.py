"""A gettext catalogue: each message, and its translation if that is English or Chinese."""

import re

from gec_lsp.core.languages import LANGUAGES
from gec_lsp.core.text import HAN, STAND_IN, Span
from gec_lsp.prose.builder import PassageBuilder
from gec_lsp.prose.formats.metadata import ESCAPE, unescaped
from gec_lsp.prose.passage import Passage

_STRING = r'"((?:[^"\\\n]|\\.)*+)"'
_ENTRY = re.compile(
    rf"""^[ \t]*+(?:\#.*
    | (?P<keyword>msgid|msgstr)(?:_plural|\[\d+\])? (?P<strings>(?:\s*+{_STRING})++))""",
    re.MULTILINE | re.VERBOSE,
)
_STRINGS, _ESCAPE = re.compile(_STRING), re.compile(ESCAPE)
_LANGUAGE = re.compile(r'(?:"|\\n)Language: *([A-Za-z]{2,3})(?![A-Za-z])')
# Where the header names no language, a translation must show that it is in one of ours.
_OURS = re.compile(rf"{HAN}|\b(?i:and|are|been|could|from|has|not|please|the|this|with|your?)\b")
_PLACEHOLDER = re.compile(
    r"""
    (?<!%)%(?:\([\w.]*+\)|\d++\$)?[-+\#0']*+(?:\d++|\*)?(?:\.(?:\d++|\*))?(?:hh?|ll?|[LzjtI])?[A-Za-z@]
  | %\d++ | %<\w++> | [%$]?\{\{?[^{}]*+\}\}? | \$\d++
  | (?<![\w&])[A-Za-z]*+&[A-Za-z]++(?!;) | &\#?\w++;                # a menu's key, an entity
  | <(code|kbd|tt)>.{0,200}?</\1> | </?(?!(?:a|b|em|i|small|span|strong|u)\b)\w[^<>]*+>
    """,
    re.VERBOSE,
)
_SILENT = re.compile(r"</?(?:a|b|em|i|small|span|strong|u)\b[^<>]*+>|(?<=%)%")
# A message is often a screen of help, whose lines and columns stand alone.
_BREAK = re.compile(r"\n(?![a-z])\s*+|(?<=[^\s.?!])[ \t]{2,}+|</?(?:br|p|li|[ou]l)\b[^<>]*+>")


def passages(source: str) -> list[Passage]:
    builder, language = PassageBuilder(source), _LANGUAGE.search(source)
    is_header = False
    for entry in _ENTRY.finditer(source):
        if not entry["keyword"]:
            builder.switch(*entry.span())
            continue
        strings = [Span(*x.span(1)) for x in _STRINGS.finditer(source, *entry.span("strings"))]
        if is_key := entry["keyword"] == "msgid":
            is_header = not any(x.of(source) for x in strings)
        is_ours = language[1].lower() in LANGUAGES if language else _OURS.search(entry["strings"])
        if is_key or (is_ours and not is_header):
            builder.open_aside(fragment=True, quotes='"\\')
            if is_key:  # The program and every translation know the message by it.
                builder.mark_unsafe()
            for string in strings:
                builder.decode(string, _ESCAPE, unescaped)
            builder.close_aside()
    return [_inline(line) for passage in builder.finish() for line in _lines(passage)]


def _lines(passage: Passage) -> list[Passage]:
    gaps = (x for gap in _BREAK.finditer(passage.text) for x in gap.span())
    edges = [0, *gaps, len(passage.text)]
    return [passage.cut(*line) for line in zip(edges[::2], edges[1::2], strict=True)]


def _inline(passage: Passage) -> Passage:
    return passage.substitute(_PLACEHOLDER, STAND_IN).substitute(_SILENT, "")
