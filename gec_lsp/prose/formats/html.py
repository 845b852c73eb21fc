"""HTML, and the tags of the template languages that are written in it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from html import unescape
from typing import Literal, NamedTuple

from gec_lsp.core.text import Span
from gec_lsp.prose.builder import PassageBuilder
from gec_lsp.prose.passage import Passage
from gec_lsp.prose.scanning import Lookahead

INLINE = set(
    """a abbr acronym b bdi bdo big cite data dfn em font i ins mark nobr q ruby small span strong
    time u wbr""".split()
)
STAND_INS = set("code img input kbd math samp sub svg tt var".split())
LEFT_OUT = {"del", "rp", "rt", "s", "strike", "sup"}
_RAW = {"script", "style", "textarea"}
_NOT_PROSE = _RAW | {"pre"}
_FRAGMENTS = set(
    """address button caption dd dt figcaption h1 h2 h3 h4 h5 h6 label legend li option summary td
    th title""".split()
)
_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_OPTED_OUT = re.compile(r"""\b(?:translate=["']?no|spellcheck=["']?false)\b""")
_NOTE = re.compile(r"""\bclass=["']?[\w -]{0,80}\b(?:foot|side|margin)note(?![\w-])""")

_IMAGES = {"area", "img", "input"}
_ATTRIBUTE = re.compile(r"""([^\s=]++)(?:\s*+=\s*+("[^"]*+"|'[^']*+'|[^\s"']*+))?""")

_MARKUP = re.compile(
    r"""
    <(?P<slash>/?)(?P<name>[A-Za-z][\w:.-]*+)(?:=\s*+"[^"]*+"|=\s*+'[^']*+'|[^<>=]++|=){0,400}+>
  | (?P<opener><!--|<!\[CDATA\[|<[!?%]|\{[{%\#]|\\[(\[])
  | (?P<entity>&\#?\w{1,32};)
    """,
    re.VERBOSE,
)
_Kind = Literal["open", "close", "entity", "comment", "value", "statement"]
_DELIMITED: dict[str, tuple[str, _Kind]] = {
    "<!--": (r"-->|\Z", "comment"),
    "{#": (r"#\}", "comment"),
    "<![CDATA[": (r"\]\]>", "statement"),
    "<!": (">", "statement"),
    "{%": (r"%\}", "statement"),
    "<?": (r"\?>", "value"),
    "<%": ("%>", "value"),
    "{{": (r"\}\}", "value"),
    "\\(": (r"\\\)", "value"),
    "\\[": (r"\\\]", "value"),
}
_CAPITAL_NEXT = re.compile(r"\s*+[A-Z]")
_LINK_NEXT = re.compile(r"\s*+<a\b", re.IGNORECASE)


class _Token(NamedTuple):
    kind: _Kind
    start: int
    end: int
    name: str = ""


def _tokens(source: str) -> Iterator[_Token]:
    ahead, position = Lookahead(source), 0
    while match := _MARKUP.search(source, position):
        start, position = match.span()
        if match["entity"]:
            yield _Token("entity", start, position)
        elif match["opener"]:
            closer, kind = _DELIMITED[match["opener"]]
            if closing := ahead.find(closer, position):
                position = closing.end()
                yield _Token(kind, start, position)
        elif (name := match["name"].lower()) in _RAW and not match["slash"]:
            closing = ahead.find(rf"(?i)</{name}\s*+>|\Z", position)
            position = closing.end() if closing and not match[0].endswith("/>") else position
            yield _Token("statement", start, position)
        else:
            yield _Token("close" if match["slash"] else "open", start, position, name)


def _element_ends(tokens: list[_Token]) -> dict[int, int]:
    """It returns where each element that is closed ends, by its start."""
    opened: dict[str, list[int]] = defaultdict(list)
    ends = {}
    for token in tokens:
        if token.kind == "open":
            opened[token.name].append(token.start)
        elif token.kind == "close" and opened[token.name]:
            ends[opened[token.name].pop()] = token.end
    return ends


def passages(source: str) -> list[Passage]:
    builder = PassageBuilder(source)
    read(builder, Span(0, len(source)))
    return builder.finish()


def read_description(builder: PassageBuilder, tag: Span) -> None:
    """It adds the `alt` text of an image, whose whole tag lies there."""
    if _OPTED_OUT.search(builder.source, *tag):
        return
    for attribute in _ATTRIBUTE.finditer(builder.source, *tag):
        if attribute[1].lower() == "alt" and (attribute[2] or "").startswith(("'", '"')):
            builder.open_aside(fragment=True, quotes=attribute[2][0])
            read(builder, Span(attribute.start(2) + 1, attribute.end(2) - 1))
            builder.close_aside()


def read(builder: PassageBuilder, part: Span) -> None:
    source, done = builder.source, part.start
    tokens = [x._replace(start=x.start + done, end=x.end + done) for x in _tokens(part.of(source))]
    ends, note_ends, items = _element_ends(tokens), set(), 0
    heading_end = 0
    for kind, start, end, name in tokens:
        if start < done:
            continue
        builder.copy(done, start)
        if start < heading_end:
            builder.mark_unsafe()
        if kind == "open" and name in _HEADINGS:
            heading_end = ends.get(start, 0)
        done, markup = end, source[start:end]
        if kind == "open" and name in _IMAGES:
            read_description(builder, Span(start, end))
        if kind == "entity":
            builder.add(unescape(markup), start, end)
        elif kind == "comment":
            builder.switch(start, end)
        elif kind == "value":
            builder.stand_in(start, end)
        elif kind == "statement":
            builder.mark_fragment()
            builder.end(fragment=True)
        elif end in note_ends:
            builder.close_aside()
        elif name in LEFT_OUT:
            done = ends.get(start, end)
            builder.omit(done)
        elif name in STAND_INS or (name in INLINE and _OPTED_OUT.search(markup)):
            done = ends.get(start, end)
            if name != "img" or not builder.is_empty:
                builder.stand_in(start, done)
        elif name in INLINE and start in ends and _NOTE.search(markup):
            builder.open_aside()
            note_ends.add(ends[start])
        elif name == "br" and not _CAPITAL_NEXT.match(source, end):
            builder.add("\n", start, end)
        # Links with only space between them are a menu.
        elif name not in INLINE or (name == "a" and _LINK_NEXT.match(source, end)):
            if name in _NOT_PROSE or (name not in ("html", "body") and _OPTED_OUT.search(markup)):
                done = ends.get(start, end)
            elif name in ("ul", "ol", "dl", "table"):
                items = items + 1 if kind == "open" else max(items - 1, 0)
            builder.end(fragment=items > 0 or (name in _FRAGMENTS and kind == "open"))
    builder.copy(done, part.end)
