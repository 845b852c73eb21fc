"""A git commit message: a subject and a body, without git's comments, the trailers or the diff."""

import re

from gec_lsp.core.text import STAND_IN, Span
from gec_lsp.prose.builder import PassageBuilder
from gec_lsp.prose.directives import SWITCH, is_bare
from gec_lsp.prose.formats import comments
from gec_lsp.prose.passage import Passage
from gec_lsp.prose.scanning import lines

_DIFF = re.compile(r"^(?:(\S+) -+ >8 -+$|diff --git )", re.MULTILINE)
# Git's own comments give its mark away: they quote it, or have it alone on a line.
_MARK = re.compile(
    r"""^([^\w\s]{1,4})
    (?: [ ] .* ['"‘“„«「][ ]? \1 [ ]?['"’”“»」] | (?:[ ].*)? \n \1 $ | \n \1 [ ] )""",
    re.MULTILINE | re.VERBOSE,
)
# Without them: the usual mark, and the others that Git chooses among, with which no prose starts.
_ANY_MARK = ("#", *(f"{mark} " for mark in ";@!$%^&|:"))
# Git writes these subjects itself, or copies them from another commit.
_GENERATED = re.compile(r"(?:fixup|squash|amend)! |Merge (?:branch|tag|pull|remote)|Revert \"")
# Labels such as `fix(io)!:`, `net/http:` and `[docs]`.
_LABELS = re.compile(r"(?:\[[^][]*\] *|[\w./*-]+(?:\([^()]*\))?!?[:：] *(?!//))*")
_TRAILER = re.compile(
    r"""(?:[A-Z][A-Za-z]*(?:-[A-Za-z]+)+|Cc|Fixes|Closes|Refs|Resolves|Link|Bug):\s
      | \(cherry\ picked\ from | This\ reverts\ commit | >""",
    re.VERBOSE,
)
_HASH = re.compile(r"\b(?=[a-f]*\d)[0-9a-f]{7,64}\b")


def _comment_marks(source: str, diff: re.Match[str] | None) -> tuple[str, ...]:
    """It returns the marks of Git's comments, from the text, since `auto` varies by message."""
    if diff and diff[1]:
        return (diff[1],)
    marks = _MARK.findall(source, 0, diff.start() if diff else len(source))
    # A list or a quotation may look the same.
    return tuple(x for x in marks if x not in ("-", "*", ">"))[-1:] or _ANY_MARK


def passages(source: str) -> list[Passage]:
    builder, diff, has_subject = PassageBuilder(source), _DIFF.search(source), False
    body: list[Span] = []
    marks = _comment_marks(source, diff)
    for start, end in lines(source, 0, diff.start() if diff else None):
        text = source[start:end]
        if text.startswith((*marks, "JJ:")):
            if any(map(is_bare, SWITCH.finditer(text))):
                comments.read(builder, body)
                body = []
            builder.switch(start, end)
        elif has_subject:
            body.append(Span(end if _TRAILER.match(text) else start, end))
        elif text.strip():
            has_subject = True
            if not _GENERATED.match(text) and (labels := _LABELS.match(source, start, end)):
                builder.end(fragment=True)
                builder.copy(labels.end(), end)
                builder.end()
    comments.read(builder, body)
    return [comments.inline(x.substitute(_HASH, STAND_IN)) for x in builder.finish()]
