"""GitHub-flavoured Markdown, with front matter, maths and wiki links."""

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

import pyromark
from pyromark import Options

from gec_lsp.prose.passage import Passage, switched_on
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


def _events(source: str) -> Iterator[tuple[str, Any, Span]]:
    # The parser reads neither a lone CR as a line end, nor a byte-order mark as nothing.
    text = re.sub(r"\r(?!\n)", "\n", source.removeprefix("\ufeff"))
    skipped = len(source) - len(text)
    # The parser counts bytes of UTF-8.
    offsets = [*accumulate((byte & 0xC0 != 0x80 for byte in text.encode()), initial=skipped)]
    for event, where in pyromark.events_with_range(text, options=_OPTIONS):
        ((kind, value),) = event.items() if isinstance(event, dict) else [(event, None)]
        yield kind, value, Span(offsets[where["start"]], offsets[where["end"]])


def _is_opaque(tag: str, details: Any) -> bool:
    """Whether an inline element's text is an address or a description, not part of the sentence."""
    link = details[tag]["link_type"] if tag == "Link" else ""
    return tag == "Image" or link in ("Autolink", "Email") or "WikiLink" in link


def passages(source: str) -> Iterator[Passage]:
    passage, on, in_code, skip_until = Passage(), True, False, 0
    blocks: list[str] = []
    for kind, value, span in _events(source):
        tag = next(iter(value)) if isinstance(value, dict) else value
        if kind in ("Start", "End") and tag not in _INLINE:
            if kind == "Start":
                blocks.append(tag)
            else:
                blocks.pop()
            yield passage
            passage, in_code = Passage(fragment=not _FRAGMENTS.isdisjoint(blocks[-2:])), False
        if kind == "InlineHtml" or (kind, tag) == ("Start", "HtmlBlock"):
            was_on, on = on, switched_on(" ".join(_COMMENT.findall(span.of(source))), on)
            if on != was_on:
                yield passage
                passage = Passage(fragment=True)
        if not on or span.start < skip_until or not _NOT_PROSE.isdisjoint(blocks[-1:]):
            continue
        if kind == "InlineHtml" and (code := _CODE_TAG.match(value)):
            in_code = not code[1]
            passage.stand_in(span)
        elif in_code:
            continue
        elif kind == "Text":
            passage.add(value, span)
        elif kind in ("SoftBreak", "HardBreak") or (
            kind == "InlineHtml" and value.startswith("<br")
        ):
            passage.add("\n", span)
        elif kind in ("Code", "InlineMath", "DisplayMath") or (
            kind == "Start" and _is_opaque(tag, value)
        ):
            passage.stand_in(span)
            skip_until = span.end
    yield passage
