"""GitHub-flavoured Markdown, with front matter, maths, wiki links and HTML."""

import re
from collections.abc import Sequence

from gec_lsp.core.text import HAN, Span
from gec_lsp.prose.builder import PassageBuilder
from gec_lsp.prose.formats import anchors, html, markdown_extensions, markdown_html, markdown_tables
from gec_lsp.prose.formats.markdown_events import Event, Inset, events, with_insets
from gec_lsp.prose.meanings import meaning
from gec_lsp.prose.passage import Passage
from gec_lsp.prose.scanning import blanked, ends_mid_sentence

_INLINE = {"Emphasis", "Strong", "Strikethrough", "Link", "Image"}
_FRAGMENTS = set(
    "Heading Item TableCell Inset DefinitionListTitle DefinitionListDefinition".split()
)
_NOT_PROSE = {"CodeBlock", "MetadataBlock", "HtmlBlock"}
_NO_INSET = Inset(Span(0, 0), [])
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
_TAG = re.compile(r"<(/?)([\w:.-]+)")
# A link by one of these stops working if its text changes.
_NAMING_LINKS = ("Autolink", "Email", "Shortcut", "Collapsed")
_FILE_LINK = re.compile(r"\[[^][\s]+\.[a-z]{2,4}\]")
# An image with one word is named, often after its file.
_DESCRIBED = re.compile(rf"!\[[^][]{{0,200}}?(?:\S\s+[^]\s]|{HAN})")
# Lines that stand alone with no blank line after them: badges, bold text, and a callout's title.
_OWN_LINE = re.compile(
    r"""[>\s]*+(?:
        (?:\[?!\[[^][]*\](?:\]?(?:\([^()]*\)|\[[^][]*\]))+\s*+)++ | \*\*[^*]+\*\*[:：]? | \[!\w+\].*
    )\s*""",
    re.VERBOSE,
)
_FRESH = re.compile(rf"[>\s*_\[]*+(?:[A-Z]|{HAN})")
_CALLOUT = re.compile(r"\A\[!\w+\][+-]?")


def _is_opaque(event: Event, text: str) -> bool:
    """It returns whether an inline element's text is an address, a label or a name."""
    if event.tag not in ("Link", "Image"):
        return False
    link = event.value[event.tag]["link_type"]
    if link in _NAMING_LINKS or "WikiLink" in link:
        return True
    if event.tag == "Image":
        return not _DESCRIBED.match(text, *event.span)
    return bool(_FILE_LINK.match(text, *event.span))


def _line_break(builder: PassageBuilder, span: Span, *, hard: bool) -> None:
    """It adds a line break, or ends the passage if the line before stands alone."""
    text = builder.source
    if _FRESH.match(text, span.end) and (
        not ends_mid_sentence(builder.tail(12))
        if hard
        else _OWN_LINE.fullmatch(text, text.rfind("\n", 0, span.start) + 1, span.start)
    ):
        builder.mark_fragment()
        builder.end(fragment=True)
    else:
        builder.add("\n", *span)


def _inline_html(builder: PassageBuilder, span: Span, inside: str) -> str:
    """It reads a tag, and returns the new `inside`: the open element that is not read."""
    if not (tag := _TAG.match(builder.source, *span)):
        return inside
    closes, name = bool(tag[1]), tag[2].lower()
    if inside:
        if closes and name == inside and name in html.STAND_INS:
            element = builder.source[builder.source.rfind("<", 0, span.start) : span.end]
            builder.stand_in(*span, meaning=meaning(element))
        return "" if closes and name == inside else inside
    if name == "img":
        html.read_description(builder, span)
    if name == "br":
        _line_break(builder, span, hard=True)
    elif name in ("li", "ol", "p", "ul"):  # As in a table's cell.
        builder.end(fragment=True)
    elif name not in html.INLINE and name not in html.LEFT_OUT and not closes:
        builder.stand_in(*span)  # Also for a component, or a placeholder such as <file>.
    hides = name in html.LEFT_OUT or (name in html.STAND_INS and name not in ("img", "input"))
    return name if hides and not closes else ""


def passages(source: str) -> list[Passage]:
    return read(source, source, [Span(0, len(source))])


def read(source: str, markdown: str, pieces: Sequence[Span]) -> list[Passage]:
    """It returns the passages of those pieces of `markdown`: the source, other syntax masked."""
    text, captions = markdown_extensions.masked(markdown)
    parsed = list(events(text, pieces))
    code = [x.span for x in parsed if x.kind == "Start" and x.tag in _NOT_PROSE]
    insets = [*captions, *markdown_tables.cells(markdown, code)]
    in_html, hidden = markdown_html.blocks(text, parsed)
    builder = PassageBuilder(blanked(markdown_extensions.with_directives(text, source), hidden))
    inside, skip_until = "", 0
    blocks: list[str] = []
    inset = _NO_INSET
    for event in with_insets(markdown, parsed, insets):
        kind, tag, value, span = event
        if tag and tag not in _INLINE:
            if kind == "Start":
                blocks.append(tag)
            else:
                blocks.pop()
            builder.end(fragment=not _FRAGMENTS.isdisjoint(blocks[-2:]))
            inside, skip_until = "", 0
        if (kind, tag) == ("Start", "Inset"):
            inset = value
            builder.open_aside(fragment=True, in_grid=inset.in_grid, quotes=inset.quotes)
        elif tag == "Inset":
            inset = _NO_INSET
            builder.close_aside()
        is_html_block = (kind, tag) == ("Start", "HtmlBlock")
        if kind == "Start" and tag in _NOT_PROSE and span in in_html:
            html.read(builder, span)
        elif is_html_block or kind == "InlineHtml":
            for comment in _COMMENT.finditer(text, *span):
                builder.switch(*comment.span())
        if span.start < skip_until or not _NOT_PROSE.isdisjoint(blocks[-1:]):
            continue
        if kind == "InlineHtml":
            inside = _inline_html(builder, span, inside)
        elif inside:
            continue
        elif kind == "Text":
            builder.add(value, *span)
            builder.guard(inset.guard)
            if "Heading" in blocks:
                builder.mark_unsafe()
        elif kind in ("SoftBreak", "HardBreak"):
            _line_break(builder, span, hard=kind == "HardBreak")
        elif (kind, tag) == ("Start", "Strikethrough") and text.startswith("~~", span.start):
            builder.omit(skip_until := span.end)
        elif kind in ("Code", "InlineMath", "DisplayMath") or (
            kind == "Start" and _is_opaque(event, text)
        ):
            builder.stand_in(*span)
            skip_until = span.end
        elif (kind, tag) == ("Start", "Image"):
            builder.stand_in(*span)
            builder.open_aside(fragment=True, in_grid=inset.in_grid, quotes=inset.quotes)
        elif tag == "Image":
            builder.close_aside()
    headings = [x.span for x in parsed if (x.kind, x.tag) == ("Start", "Heading")]
    found = anchors.in_markdown(source, builder.finish(), headings)
    found = [passage.substitute(_CALLOUT, "") for passage in found]
    return [part for passage in found for part in markdown_extensions.inline(passage)]
