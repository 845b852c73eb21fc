"""The comments and docstrings of source code, found by Pygments and stripped of their markers."""

import re
import time
from collections.abc import Iterator
from typing import Literal, NamedTuple

from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Name, String

from gec_lsp.core.errors import CheckError
from gec_lsp.core.text import Span
from gec_lsp.prose.draft import Draft
from gec_lsp.prose.formats import remarks
from gec_lsp.prose.formats.identifiers import without_identifiers
from gec_lsp.prose.passage import Passage
from gec_lsp.prose.scanning import lines

# Lexers read on to the end of the file from each comment or string that is not closed. Closing
# the usual ones after the source keeps that linear; the limit on processor time catches the rest.
_CLOSERS = "\n*/ --> ]] -} *)\n"
_SECONDS, _SECONDS_PER_MILLION = 5, 60

_BLOCK = re.compile(
    r"""/\*[*!]*(?!/)<?|/\*|\(\*+(?!\))|\{-\s?\|?|--\[=*\[|<!--|<\#|\#[=|](?!=)|\#\[(?=\s)|/-[-!]?
      | %\{|\{\#|\{\{!-*|=begin|=[a-z]+\d?\b.*|"{3}|'{3}""",
    re.VERBOSE,
)
_BLOCK_END = re.compile(
    r"""(?:(?<!\*)\*+[/)]|-\}|\]=*\]|-->|\#>|[=|\]]\#|-/|[%\#]\}|-{0,2}\}\}|=end|=cut|"{3}|'{3})\Z"""
)
_LINE = re.compile(
    r"[ \t]*+(?://[/!]*<?|--+(?: ?[|^])?|#+['!:]?|;+|%+|!+[>]?|'+|::"
    r"|@?(?i:rem)\b|dnl\b|NB\.|[^\w\s])"
)
_STAR = re.compile(r"[ \t]*+\*+(?=\s|$)")
_STRING_START = re.compile(r"""(?:[rRuU]|~[sS])?("{3}|'{3}|"|')""")

# In these languages a string is documentation if the text before it ends like this.
_PYTHON = r"(?:\A|(?<![(\[{,=+%\\|&\s])[ \t]*\n|:)\s*+"
_LISP = r"\((?:cl-)?def(?:un|macro|n-?|subst|generic|method)\s+[^\s()]+\s+(?:\([^()]*\)\s+)?"
_BEFORE_DOCSTRING = {
    language: re.compile(pattern + r"\Z")
    for pattern, languages in {
        _PYTHON: "python cython mojo vyper",
        _LISP: "clojure clojurescript common-lisp emacs-lisp",
        r"@(?:module|type)?doc\s+": "elixir",
        r"(?:\A|\n)": "julia",
    }.items()
    for language in languages.split()
}
_IF_0 = re.compile(r"#\s*if\s+0\s*\Z")

_Kind = Literal["comment", "string", "name", "code"]


class _Run(NamedTuple):
    kind: _Kind
    start: int
    end: int


def _tokens(source: str, language: str) -> Iterator[_Run]:
    lexer = get_lexer_by_name(language, startinline="<?" not in source)
    text, end = source + _CLOSERS, 0
    limit = _SECONDS + _SECONDS_PER_MILLION * len(source) // 1_000_000
    deadline = time.thread_time() + limit
    for count, (offset, token, value) in enumerate(lexer.get_tokens_unprocessed(text)):
        if count % 64 == 0 and time.thread_time() > deadline:
            raise CheckError(f"reading this as {language} takes over the limit of {limit} seconds")
        # Lexers that hand a part to another lexer report offsets from the start of that part.
        start = end if text.startswith(value, end) else offset
        if start < end or not value or not text.startswith(value, start):
            continue
        end = start + len(value)
        if token in Comment.Preproc or token in Comment.PreprocFile or token in Comment.Hashbang:
            yield _Run("code", start, end)
        elif token in Comment or (token in String.Doc and language not in _BEFORE_DOCSTRING):
            yield _Run("comment", start, end)
        elif token in Name and token not in Name.Builtin:
            yield _Run("name", start, end)
        else:
            yield _Run("string" if token in String else "code", start, end)


def _runs(source: str, language: str) -> Iterator[_Run]:
    """Whole comments and strings, which a lexer may give in pieces, and the code between."""
    run = _Run("code", 0, 0)
    for token in _tokens(source, language):
        # Elixir's lexer gives the line breaks in a string as mere space.
        if (
            language == "elixir"
            and run.kind == "string"
            and source[token.start : token.end] == "\n"
        ):
            token = token._replace(kind="string")
        if token.kind == run.kind and (run.kind != "comment" or _goes_on(source, run)):
            run = run._replace(end=token.end)
        else:
            yield run
            run = token
    yield run


def _goes_on(source: str, comment: _Run) -> bool:
    if _BLOCK.match(source, comment.start):
        tail = source[max(comment.start + 2, comment.end - 8) : comment.end]
        return not (_BLOCK_END.search(tail) and _BLOCK.match(source, comment.end))
    return source[comment.end - 1 : comment.end] != "\n"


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


def _docstring(source: str, start: int, end: int, before: str, language: str) -> list[Span]:
    """The lines of a string, if it is documentation."""
    opening = language in _BEFORE_DOCSTRING and _STRING_START.match(source, start)
    if not (opening and source.endswith(opening[1], opening.end(), end)):
        return []
    if len(opening[1]) == 1 and language in ("python", "cython", "mojo", "vyper", "julia"):
        return []
    if language == "julia" and source[start - 1 : start] not in ("", "\n"):
        return []
    if not _BEFORE_DOCSTRING[language].search(before):
        return []
    return list(lines(source, opening.end(), end - len(opening[1])))


def _remarks(source: str, language: str, runs: list[_Run]) -> Iterator[list[Span]]:
    """The lines of each docstring, block comment, and run of line comments."""
    group: list[Span] = []
    before = last_marker = ""  # `before` is the end of the code so far.
    last_column = last_end = line_start = scanned = 0
    for run in runs:
        start, end = _trimmed(source, run.start, run.end)
        if run.kind == "string" and (found := _docstring(source, start, end, before, language)):
            yield from (group, found)
            group = []
        if run.kind != "comment":
            before = (before + source[run.start : run.end])[-200:]
        elif not start < end or run.end > len(source) + 1 or _IF_0.search(before):
            continue
        elif opening := _BLOCK.match(source, start, end):
            closing = _BLOCK_END.search(source, max(opening.end(), end - 200), end)
            yield from (
                group,
                _block_lines(source, opening.end(), closing.start() if closing else end),
            )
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
    draft = Draft(source)
    try:
        runs = list(_runs(source, language))
    except RecursionError:
        raise CheckError(f"this is nested too deeply to read as {language}") from None
    for remark in _remarks(source, language, runs):
        remarks.read(draft, remark)
    found = [remarks.inline(x.cut(0, len(x.text), fragment=True)) for x in draft.finish()]
    names = ((start, source[start:end]) for kind, start, end in runs if kind == "name")
    return without_identifiers(found, names)
