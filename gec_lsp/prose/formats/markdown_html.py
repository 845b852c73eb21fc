"""The blocks of HTML in Markdown that hold prose."""

import re
from collections.abc import Iterable

from gec_lsp.core.text import Span
from gec_lsp.prose.formats.markdown_events import Event

# Other blocks are often a framework's components, which may hold anything.
_PROSE_BLOCK = re.compile(
    r"""\s*+(?:<!--.*?-->\s*+)?</?(?:a|article|aside|b|blockquote|[bh]r|caption|center|d[dlt]
    |details|div|em|fig(?:ure|caption)|footer|h\d|header|i|img|li|main|nav|[ou]l|p|picture|section
    |small|span|strong|summary|t(?:able|body|foot|head|[dhr]))[\s/>]""",
    re.IGNORECASE | re.VERBOSE,
)
_CONTAINER = re.compile(
    r"<(/?)(?:article|aside|blockquote|center|details|div|[dou]l|figure|section|table)[\s>]",
    re.IGNORECASE,
)
# Markdown's code and tables, which some renderers read there.
_NOT_HTML = re.compile(r"(```|~~~)(?s:.*?)(?:\1|\Z)|^[ \t]*+\|.*", re.MULTILINE)
_QUOTED = re.compile(r"^[ \t>]*>", re.MULTILINE)


def blocks(text: str, parsed: Iterable[Event]) -> tuple[set[Span], list[Span]]:
    """It returns those blocks, and the parts of them that HTML's reader must not see."""
    found, hidden, depth = set[Span](), list[Span](), 0
    for kind, tag, value, span in parsed:
        # After a blank line, the parser takes an element's indented children for code.
        is_child = depth and kind == "Start" and value == {"CodeBlock": "Indented"}
        if (kind, tag) != ("Start", "HtmlBlock") and not is_child:
            continue
        block = span.of(text)
        depth = max(0, depth + sum(-1 if x else 1 for x in _CONTAINER.findall(block)))
        if _PROSE_BLOCK.match(block):
            found.add(span)
            # A blank line ends the block, even inside code.
            unclosed = [
                block.rfind(f"<{x}")
                for x in ("pre", "code")
                if block.count(f"<{x}") > block.count(f"</{x}")
            ]
            hidden += [Span(span.start + at, span.end) for at in unclosed]
            hidden += (Span(*x.span()) for x in _NOT_HTML.finditer(text, *span))
            if ">" in text[text.rfind("\n", 0, span.start) + 1 : span.start]:
                hidden += (Span(*x.span()) for x in _QUOTED.finditer(text, *span))
    return found, hidden
