"""The comments and docstrings of source code, stripped of their markers."""

import re
from collections.abc import Iterator

from gec_lsp.core.errors import CheckError
from gec_lsp.core.text import Span
from gec_lsp.prose.builder import PassageBuilder
from gec_lsp.prose.formats import comments, docstrings
from gec_lsp.prose.formats.identifiers import without_identifiers
from gec_lsp.prose.formats.runs import BLOCK, BLOCK_END, Run, lexed
from gec_lsp.prose.passage import Passage
from gec_lsp.prose.scanning import lines

_LINE = re.compile(
    r"[ \t]*+(?://[/!]*<?|--+(?: ?[|^])?|#+['!:]?|;+|%+|!+[>]?|'+|::"
    r"|@?(?i:rem)\b|dnl\b|NB\.|[^\w\s])"
)
_STAR = re.compile(r"[ \t]*+\*+(?=\s|$)")
_IF_0 = re.compile(r"#\s*if\s+0\s*\Z")


def _runs(source: str, language: str) -> list[Run]:
    if language in ("javascript", "jsx", "tsx", "typescript"):
        from gec_lsp.prose.formats.javascript import parsed

        return list(parsed(source, language))
    try:
        return list(lexed(source, language))
    except RecursionError:
        raise CheckError(f"this is nested too deeply to read as {language}") from None


def _trimmed(source: str, start: int, end: int) -> Span:
    text = source[start:end]
    return Span(start + len(text) - len(text.lstrip()), start + len(text.rstrip()))


def _block_lines(source: str, start: int, end: int) -> list[Span]:
    first, *rest = lines(source, start, end)
    stars = [_STAR.match(source, *line) for line in rest]
    # Stars down the side are a border. On only some lines, they are a list's bullets.
    written = [star for star, line in zip(stars, rest, strict=True) if line.of(source).strip()]
    if written and written[0] and sum(map(bool, written)) * 2 > len(written):
        rest = [Span(x.end(), line.end) if x else line for x, line in zip(stars, rest, strict=True)]
    return [first, *rest]


def _comments(source: str, language: str, runs: list[Run]) -> Iterator[list[Span]]:
    """It yields the lines of each docstring, block comment, and run of line comments."""
    documentation = docstrings.find(source, language, runs)
    group: list[Span] = []
    before = last_marker = ""  # `before` is the end of the code so far.
    last_column = last_end = line_start = scanned = 0
    for run in runs:
        start, end = _trimmed(source, run.start, run.end)
        if run.kind == "string" and start in documentation:
            yield from (group, list(lines(source, *documentation[start])))
            group = []
        if run.kind != "comment":
            before = (before + source[run.start : run.end])[-200:]
        elif not start < end or run.end > len(source) + 1 or _IF_0.search(before):
            continue
        elif opening := BLOCK.match(source, start, end):
            closing = BLOCK_END.search(source, max(opening.end(), end - 200), end)
            yield group
            yield _block_lines(source, opening.end(), closing.start() if closing else end)
            group = []
        elif marker := _LINE.match(source, start, end):
            line_start = max(line_start, source.rfind("\n", scanned, start) + 1)
            between, scanned = source[last_end:start], start
            adjacent = between.isspace() and between.count("\n") == 1
            if not (adjacent and (start - line_start, marker[0]) == (last_column, last_marker)):
                yield group
                group = []
            for line in lines(source, start, end - (marker[0] == "{" and source[end - 1] == "}")):
                again = source.startswith(marker[0][0], _trimmed(source, *line).start)
                prefix = _LINE.match(source, *line) if again else None
                group.append(Span(prefix.end() if prefix else line.start, line.end))
            last_column, last_marker, last_end = start - line_start, marker[0], end
    yield group


def passages(source: str, language: str) -> list[Passage]:
    builder, runs = PassageBuilder(source), _runs(source, language)
    for comment in _comments(source, language, runs):
        comments.read(builder, comment)
    found = [comments.inline(x.cut(0, len(x.text), fragment=True)) for x in builder.finish()]
    names = ((start, source[start:end]) for kind, start, end in runs if kind == "name")
    return without_identifiers(found, names)
