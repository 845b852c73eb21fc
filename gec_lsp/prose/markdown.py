"""GitHub-flavoured Markdown, with front matter, maths and wiki links."""

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

import pyromark
from pyromark import Options

from gec_lsp.prose.draft import Draft
from gec_lsp.prose.passage import Passage
from gec_lsp.prose.scanning import Lookahead
from gec_lsp.text import Span

_OPTIONS = (
    Options.ENABLE_TABLES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
    | Options.ENABLE_HEADING_ATTRIBUTES
    | Options.ENABLE_YAML_STYLE_METADATA_BLOCKS
    | Options.ENABLE_PLUSES_DELIMITED_METADATA_BLOCKS
    | Options.ENABLE_MATH
    | Options.ENABLE_GFM
    | Options.ENABLE_WIKILINKS
)
_INLINE = {"Emphasis", "Strong", "Strikethrough", "Link", "Image"}
_FRAGMENTS = {"Heading", "Item", "TableCell"}
_NOT_PROSE = {"CodeBlock", "MetadataBlock", "HtmlBlock"}
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
_CODE_TAG = re.compile(r"<(/?)(?:code|kbd|samp|tt|var)\b", re.IGNORECASE)
# Site generators' shortcodes: a pair around code, and any that has a line to itself.
_CODE_SHORTCODE = re.compile(
    r"^ *\{(?:\{[<%]|%-?) *(highlight|code|codeblock|math|katex|mermaid)\b", re.MULTILINE
)
_SHORTCODE_LINE = re.compile(
    r"^ {0,3}(?:\{\{[<%][^{}]*[>%]\}\}|\{%[^{}]*%\}|\{:[^{}\n]*\}|:::.*|(?:!!!|\?\?\?\+?) \w.*) *$",
    re.MULTILINE,
)
_INLINE_FOOTNOTE = re.compile(r"\^\[((?:[^][]|\[[^][]*\])+)\]")


def _without_shortcodes(source: str) -> str:
    """With blanks in their place."""
    ahead, pieces, done = Lookahead(source), [], 0
    for opening in _CODE_SHORTCODE.finditer(source):
        closer = rf"\{{(?:\{{[<%]|%-?) *(?:/ *|end){opening[1]} *[->%]+\}}+"
        if opening.start() >= done and (closing := ahead.find(closer, opening.end())):
            code = source[opening.start() : closing.end()]
            pieces += [source[done : opening.start()], re.sub(".", " ", code)]
            done = closing.end()
    text = "".join([*pieces, source[done:]])
    return _SHORTCODE_LINE.sub(lambda line: re.sub(".", " ", line[0]), text)


def _events(source: str) -> Iterator[tuple[str, Any, Span]]:
    text = _without_shortcodes(source)
    # The parser counts bytes of UTF-8.
    offsets = [*accumulate((byte & 0xC0 != 0x80 for byte in text.encode()), initial=0)]
    for event, where in pyromark.events_with_range(text, options=_OPTIONS):
        ((kind, value),) = event.items() if isinstance(event, dict) else [(event, None)]
        yield kind, value, Span(offsets[where["start"]], offsets[where["end"]])


def _is_opaque(tag: str, details: Any) -> bool:
    """Whether an inline element's text is an address or a description, not part of the sentence."""
    link = details[tag]["link_type"] if tag == "Link" else ""
    return tag == "Image" or link in ("Autolink", "Email") or "WikiLink" in link


def _footnotes_apart(passage: Passage) -> list[Passage]:
    notes = [passage.cut(*note.span(1)) for note in _INLINE_FOOTNOTE.finditer(passage.text)]
    return [passage.substitute(_INLINE_FOOTNOTE, ""), *notes]


def passages(source: str) -> list[Passage]:
    draft, in_code, skip_until = Draft(source), False, 0
    blocks: list[str] = []
    for kind, value, span in _events(source):
        tag = next(iter(value)) if isinstance(value, dict) else value
        if kind in ("Start", "End") and tag not in _INLINE:
            if kind == "Start":
                blocks.append(tag)
            else:
                blocks.pop()
            draft.end(fragment=not _FRAGMENTS.isdisjoint(blocks[-2:]))
            in_code = False
        if kind == "InlineHtml" or (kind, tag) == ("Start", "HtmlBlock"):
            draft.switch(" ".join(_COMMENT.findall(span.of(source))))
        if span.start < skip_until or not _NOT_PROSE.isdisjoint(blocks[-1:]):
            continue
        if kind == "InlineHtml" and (code := _CODE_TAG.match(value)):
            in_code = not code[1]
            draft.stand_in(*span)
        elif in_code:
            continue
        elif kind == "Text":
            draft.add(value, *span)
        elif kind in ("SoftBreak", "HardBreak") or (
            kind == "InlineHtml" and value.startswith("<br")
        ):
            draft.add("\n", *span)
        elif kind in ("Code", "InlineMath", "DisplayMath") or (
            kind == "Start" and _is_opaque(tag, value)
        ):
            draft.stand_in(*span)
            skip_until = span.end
    return [part for passage in draft.finish() for part in _footnotes_apart(passage)]
