"""The prose of a document that no check can reach, so that a run can say so."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from importlib import import_module
from typing import NamedTuple

from gec_lsp.core.text import HAN, Span
from gec_lsp.prose.directives import SWITCH
from gec_lsp.prose.formats.table import METADATA, sentences
from gec_lsp.prose.language import seems_foreign
from gec_lsp.prose.options import Options

# In these, a block, a comment or an expression that is not closed takes all the rest.
_OPEN_ENDED = ("asciidoc", "html", "latex", "markdown", "mdx", "typst")
_SENTENCE = re.compile(rf"[a-z] [a-z]++ [a-z]++[.!?](?!\w)|{HAN}[。！？]")
_ON_PURPOSE = re.compile(r"\\end\{document\}|\\endinput")
_LAST_WORDS = "It ends here."
_WORDS = re.compile(r"[^\W\d_]{2}")


class Unread(NamedTuple):
    span: Span
    cause: str


def unread(
    source: str, format: str, options: Options, outline: Sequence[tuple[Span, str]]
) -> Iterator[Unread]:
    """It yields each such place. `outline` has the sentences that were read."""
    for span, text in outline:
        if _WORDS.search(text) and seems_foreign(text):
            yield Unread(span, "in another language")
    if format == "mail":
        from gec_lsp.prose.formats.mail import unreadable  # Formats load when first needed.

        yield from (Unread(x, "encrypted or in an unknown encoding") for x in unreadable(source))
    if format in METADATA:
        broken = import_module(f"gec_lsp.prose.formats.{METADATA[format]}").unreadable(source)
        yield from (Unread(x, "after a syntax error") for x in broken)
    end = max((span.end for span, _ in outline), default=0)
    if format in _OPEN_ENDED and (left := _SENTENCE.search(source, end)):
        on_purpose = SWITCH.search(source, end) or _ON_PURPOSE.search(source, end)
        if not (on_purpose or options.latex_preamble or _reaches_the_end(source, format, options)):
            yield Unread(Span(left.start(), len(source)), "after markup that is never closed")


def _reaches_the_end(source: str, format: str, options: Options) -> bool:
    """It returns whether a paragraph that is added to the text is read."""
    found = sentences(f"{source}\n\n{_LAST_WORDS}\n", format, replace(options, skip_patterns=()))
    return any(x.ends[-1] > len(source) for x in found)
