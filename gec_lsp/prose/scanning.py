"""Reading a source in linear time, whatever it leaves unclosed.

The formats scan with these, and keep their own stacks, because the parsing libraries for LaTeX,
reStructuredText and HTML recurse, or take quadratic time over unclosed delimiters.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from gec_lsp.core.text import Span

BLANK_LINE = r"\n[ \t]*+\n"

_MID_SENTENCE = re.compile(
    r"""(?:[,(、很] | [a-z][-\u2010\u00ad]
    | (?<=.{4})[的和与與及或在把被对對从從是]  # Not a title like 目的.
    |\b(?:an?|the|of|to|in|on|at|by|for|from|with|and|or|but|if|is|are|was|were|be|as
    |that|than|which|not|when|its|into|we|will|can|has|have))$""",
    re.VERBOSE | re.IGNORECASE,
)


class Lookahead:
    """Searches that only move forward, so that none reads the same stretch twice."""

    def __init__(self, source: str) -> None:
        self._source = source
        self._found: dict[str, re.Match[str] | None] = {}

    def find(self, pattern: str, start: int) -> re.Match[str] | None:
        found = self._found.get(pattern)
        if pattern not in self._found or (found and found.start() < start):
            found = self._found[pattern] = re.compile(pattern).search(self._source, start)
        return found

    def in_paragraph(self, pattern: str, start: int) -> re.Match[str] | None:
        found, blank = self.find(pattern, start), self.find(BLANK_LINE, start)
        return None if found and blank and blank.start() < found.start() else found


def lines(source: str, start: int = 0, end: int | None = None) -> Iterator[Span]:
    end = len(source) if end is None else end
    while (stop := source.find("\n", start, end)) >= 0:
        yield Span(start, stop)
        start = stop + 1
    yield Span(start, end)


def blank(text: str) -> str:
    """It returns the text with a space for every character but the line breaks."""
    return re.sub(".", " ", text)


def blanked(source: str, spans: Iterable[Span]) -> str:
    characters = list(source)
    for span in spans:
        characters[span.start : span.end] = blank(span.of(source))
    return "".join(characters)


def indent_of(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip())].expandtabs())


def ends_mid_sentence(line: str) -> bool:
    """It returns whether a line ends in a comma, a hyphen or a function word, and so must go on."""
    return bool(_MID_SENTENCE.search(unicodedata.normalize("NFKC", line.rstrip()[-12:])))
