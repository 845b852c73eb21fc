"""Words that an engine sees in place of the writer's, and that no finding may touch."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace

from gec_lsp.core import text
from gec_lsp.core.edit import Edit
from gec_lsp.core.text import HANZI, STAND_IN, Span
from gec_lsp.prose import references
from gec_lsp.prose.passage import Passage

_MASKABLE = re.compile(rf"\w+|{STAND_IN}")


def masked(sentence: Passage) -> Passage:
    if not sentence.masks:
        return sentence
    changes: list[tuple[Span, str]] = []
    hidden, growth = [], 0
    for word in _MASKABLE.finditer(sentence.text):
        span = Span(*word.span())
        shown = sentence.masks.get(sentence.source_span(span))
        if shown and word[0] == STAND_IN:
            english = not HANZI.search(sentence.text)
            description = sentence.meanings.get(sentence.starts[span.start])
            if not description or description.kind == "reference":
                shown = references.after(sentence.text[: span.start], shown)
            shown = shown if english else None
        if shown:
            changes.append((span, shown))
            hidden.append((Span(span.start + growth, span.start + growth + len(shown)), word[0]))
            growth += len(shown) - len(word[0])
    return replace(sentence.rewrite(changes), masks={}, masked=tuple(hidden))


def unmasked(edit: Edit, sentence: Passage) -> tuple[Edit, str]:
    """It returns an edit and its sentence without the masks, as stored keys were made from them.

    No key depends on what is learnt of a macro, so none has words from both sides of its braces.
    """
    by = sum(len(old) - (x.end - x.start) for x, old in sentence.masked if x.end <= edit.start)
    moved = replace(edit, start=edit.start + by, end=edit.end + by)
    shown = sentence.text
    if wrapped := sentence.wrapped:
        groups = [_group_at(wrapped, x) for x in sentence.starts]
        own = groups[min(edit.start, len(groups) - 1)]
        shown = "".join(x if group == own else " " for x, group in zip(shown, groups, strict=True))
    return moved, text.replace(shown, sentence.masked)


def _group_at(groups: Sequence[Span], offset: int) -> Span | None:
    index = bisect_right(groups, offset, key=lambda x: x.start) - 1
    return groups[index] if index >= 0 and offset < groups[index].end else None
