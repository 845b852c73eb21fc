"""Source code as runs of comment, string, name and other code, which Pygments tells apart."""

import re
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Name, String

from gec_lsp.core import deadline
from gec_lsp.prose.formats import literals

# Lexers read on to the end of the file from each comment or string that is not closed. Closing
# the usual ones after the source keeps that linear; the limit on processor time catches the rest.
_CLOSERS = "\n*/ --> ]] -} *)\n"
_SECONDS, _SECONDS_PER_MILLION = 5, 60

BLOCK = re.compile(
    r"""/\*[*!]*(?!/)<?|/\*|\(\*+(?!\))|\{-\s?\|?|--\[=*\[|<!--|<\#|\#[=|](?!=)|\#\[(?=\s)|/-[-!]?
      | %\{|\{\#|\{\{!-*|=begin|=[a-z]+\d?\b.*|"{3}|'{3}""",
    re.VERBOSE,
)
BLOCK_END = re.compile(
    r"""(?:(?<!\*)\*+[/)]|-\}|\]=*\]|-->|\#>|[=|\]]\#|-/|[%\#]\}|-{0,2}\}\}|=end|=cut|"{3}|'{3})\Z"""
)
# Some lexers call any string on a line of its own documentation.
_QUOTE = re.compile(r"""\s*+[A-Za-z]{0,2}["']""")


class Run(NamedTuple):
    kind: Literal["comment", "string", "name", "code"]
    start: int
    end: int


def time_limit(source: str, language: str) -> Callable[[], None]:
    """It returns a function that raises once reading the source has taken too long."""
    seconds = _SECONDS + _SECONDS_PER_MILLION * len(source) // 1_000_000
    return deadline.time_limit(f"reading this as {language}", seconds)


def _tokens(source: str, language: str) -> Iterator[Run]:
    lexer = get_lexer_by_name(language, startinline="<?" not in source)
    text, end = literals.blanked(source, language) + _CLOSERS, 0
    check_time, quoted = time_limit(source, language), False
    for count, (offset, token, value) in enumerate(lexer.get_tokens_unprocessed(text)):
        if count % 64 == 0:
            check_time()
        # Lexers that hand a part to another lexer report offsets from the start of that part.
        start = end if text.startswith(value, end) else offset
        if start < end or not value or not text.startswith(value, start):
            continue
        end = start + len(value)
        # A comment may take the space before it, and with that a literal that was blanked.
        first = end - len(value.lstrip())
        if token in Comment and source[start:first].strip():
            yield Run("code", start, first)
            start = first
        quoted = token in String.Doc and (quoted or bool(_QUOTE.match(value)))
        if token in Comment.Preproc or token in Comment.PreprocFile or token in Comment.Hashbang:
            yield Run("code", start, end)
        elif token in Comment or (token in String.Doc and not quoted):
            yield Run("comment", start, end)
        elif token in Name and token not in Name.Builtin:
            yield Run("name", start, end)
        else:
            yield Run("string" if token in String else "code", start, end)


def lexed(source: str, language: str) -> Iterator[Run]:
    """It yields whole comments and strings, which a lexer may split, and the code between."""
    run = Run("code", 0, 0)
    for token in _tokens(source, language):
        # Elixir's lexer gives the line breaks in a string as mere space.
        if (language, run.kind, source[token.start : token.end]) == ("elixir", "string", "\n"):
            token = token._replace(kind="string")
        if token.kind == run.kind and (run.kind != "comment" or _continues(source, run)):
            run = run._replace(end=token.end)
        else:
            yield run
            run = token
    yield run


def _continues(source: str, comment: Run) -> bool:
    if BLOCK.match(source, comment.start):
        tail = source[max(comment.start + 2, comment.end - 8) : comment.end]
        return not (BLOCK_END.search(tail) and BLOCK.match(source, comment.end))
    return source[comment.end - 1 : comment.end] != "\n"
