"""GitHub-flavoured Markdown, with front matter, maths, wiki links and HTML."""

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

import pyromark
from pyromark import Options

from gec_lsp.core.text import HAN, Span
from gec_lsp.prose.draft import Draft
from gec_lsp.prose.formats import anchors, html, markdown_extensions
from gec_lsp.prose.passage import Passage
from gec_lsp.prose.scanning import runs_on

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
    | Options.ENABLE_DEFINITION_LIST
)
_INLINE = {"Emphasis", "Strong", "Strikethrough", "Link", "Image"}
_FRAGMENTS = {"Heading", "Item", "TableCell", "DefinitionListTitle", "DefinitionListDefinition"}
_NOT_PROSE = {"CodeBlock", "MetadataBlock", "HtmlBlock"}
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
_TAG = re.compile(r"<(/?)([\w:.-]+)")
# Other blocks are often a framework's components, which may hold anything.
_PROSE_BLOCK = re.compile(
    r" *</?(?:a|b|blockquote|center|d[dlt]|details|div|em|fig(?:ure|caption)|h\d|i|li|[ou]l|p"
    r"|strong|summary|t(?:able|body|head|[dhr]))[\s>]",
    re.IGNORECASE,
)
# Markdown inside a block of HTML, which some renderers read.
_MARKDOWN_INSIDE = re.compile(r"```|~~~|\]\(|^ *[#|]", re.MULTILINE)
# A link by one of these stops working if its text changes.
_NAMING_LINKS = ("Autolink", "Email", "Shortcut", "Collapsed")
_FILE_LINK = re.compile(r"\[[^][\s]+\.[a-z]{2,4}\]")
# Lines that stand alone with no blank line after them: badges, bold text, and a callout's title.
_OWN_LINE = re.compile(
    r"""[>\s]*+(?:
        (?:\[?!\[[^][]*\](?:\]?(?:\([^()]*\)|\[[^][]*\]))+\s*+)++ | \*\*[^*]+\*\*[:：]? | \[!\w+\].*
    )\s*""",
    re.VERBOSE,
)
_FRESH = re.compile(rf"[>\s*_\[]*+(?:[A-Z]|{HAN})")
_CALLOUT = re.compile(r"\A\[!\w+\][+-]?")


def _events(text: str) -> Iterator[tuple[str, Any, Span]]:
    # The parser counts bytes of UTF-8.
    offsets = [*accumulate((byte & 0xC0 != 0x80 for byte in text.encode()), initial=0)]
    for event, where in pyromark.events_with_range(text, options=_OPTIONS):
        ((kind, value),) = event.items() if isinstance(event, dict) else [(event, None)]
        yield kind, value, Span(offsets[where["start"]], offsets[where["end"]])


def _is_opaque(tag: str, details: Any, markup: str) -> bool:
    """Whether an inline element's text is an address, a label or a description."""
    link = details[tag]["link_type"] if tag == "Link" else ""
    names = link in _NAMING_LINKS or "WikiLink" in link or bool(link and _FILE_LINK.match(markup))
    return tag == "Image" or names


def _holds_prose(block: str) -> bool:
    # A blank line ends the block, even inside code.
    closed = all(block.count(f"<{x}") == block.count(f"</{x}") for x in ("pre", "code"))
    return closed and bool(_PROSE_BLOCK.match(block)) and not _MARKDOWN_INSIDE.search(block)


def _line_break(draft: Draft, span: Span, *, hard: bool) -> None:
    """A wrap, unless the line before it stands alone."""
    text = draft.source
    if _FRESH.match(text, span.end) and (
        not runs_on(draft.tail(12))
        if hard
        else _OWN_LINE.fullmatch(text, text.rfind("\n", 0, span.start) + 1, span.start)
    ):
        draft.mark_fragment()
        draft.end(fragment=True)
    else:
        draft.add("\n", *span)


def _inline_html(draft: Draft, span: Span, inside: str) -> str:
    """`inside` names the open element whose text is not read, if any. So does the result."""
    if not (tag := _TAG.match(draft.source, *span)):
        return inside
    closes, name = bool(tag[1]), tag[2].lower()
    if inside:
        if closes and name == inside and name in html.STAND_INS:
            draft.stand_in(*span)
        return "" if closes and name == inside else inside
    if name == "br":
        _line_break(draft, span, hard=True)
    elif name in ("li", "ol", "p", "ul"):  # As in a table's cell.
        draft.end(fragment=True)
    elif name not in html.INLINE and name not in html.LEFT_OUT and not closes:
        draft.stand_in(*span)  # Also for a component, or a placeholder such as <file>.
    hides = name in html.LEFT_OUT or (name in html.STAND_INS and name not in ("img", "input"))
    return name if hides and not closes else ""


def passages(source: str) -> list[Passage]:
    text = markdown_extensions.masked(source)
    draft, inside, skip_until = Draft(text), "", 0
    blocks: list[str] = []
    headings: list[Span] = []
    for kind, value, span in _events(text):
        tag = next(iter(value)) if isinstance(value, dict) else value
        if kind in ("Start", "End") and tag not in _INLINE:
            if kind == "Start":
                blocks.append(tag)
                headings += [span] * (tag == "Heading")
            else:
                blocks.pop()
            draft.end(fragment=not _FRAGMENTS.isdisjoint(blocks[-2:]))
            inside = ""
        is_html_block = (kind, tag) == ("Start", "HtmlBlock")
        # In a quotation, the block's span includes the markers.
        if is_html_block and "BlockQuote" not in blocks and _holds_prose(span.of(text)):
            html.read(draft, span)
        elif is_html_block or kind == "InlineHtml":
            for comment in _COMMENT.finditer(text, *span):
                draft.switch(*comment.span())
        if span.start < skip_until or not _NOT_PROSE.isdisjoint(blocks[-1:]):
            continue
        if kind == "InlineHtml":
            inside = _inline_html(draft, span, inside)
        elif inside:
            continue
        elif kind == "Text":
            draft.add(value, *span)
        elif kind in ("SoftBreak", "HardBreak"):
            _line_break(draft, span, hard=kind == "HardBreak")
        elif (kind, tag) == ("Start", "Strikethrough") and text.startswith("~~", span.start):
            draft.omit(skip_until := span.end)
        elif kind in ("Code", "InlineMath", "DisplayMath") or (
            kind == "Start" and _is_opaque(tag, value, span.of(text))
        ):
            draft.stand_in(*span)
            skip_until = span.end
    found = anchors.in_markdown(text, draft.finish(), headings)
    found = [passage.substitute(_CALLOUT, "") for passage in found]
    return [part for passage in found for part in markdown_extensions.inline(passage)]
