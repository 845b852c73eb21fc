"""English words, cut as ERRANT's corpora and the treebanks cut them."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from gec_lsp.core.text import STAND_IN, Span

_LETTER = r"[\w\u0300-\u036f]"
_CLITIC = rf"(?:n['’]t|['’](?:s|m|d|re|ve|ll))(?!{_LETTER})"
_WORD = re.compile(
    rf"""
    (?:[a-z]\.){{2,}}(?!{_LETTER})                       # e.g., U.S.
    | (?:mrs?|ms|dr|prof|vs)\.(?!{_LETTER})
    | (?<={_LETTER}|{STAND_IN}){_CLITIC}
    | \d+(?:[.,:/]\d+)+\w*                               # 1,000.5 and 12:30
    | (?:(?!n['’]t(?!{_LETTER})){_LETTER}|(?<={_LETTER})(?!{_CLITIC})['’](?={_LETTER}))+
    | \.{{2,}} | -{{2,}}
    | \S
    """,
    re.VERBOSE | re.IGNORECASE,
)


class Word(NamedTuple):
    text: str
    start: int
    end: int

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


class Parse(NamedTuple):
    """Universal Dependencies, with one entry for each word. The root is its own head."""

    tags: tuple[str, ...]  # "UPOS XPOS"
    heads: tuple[int, ...]
    relations: tuple[str, ...]

    def pos(self, index: int) -> str:
        return self.tags[index].partition(" ")[0]

    def form(self, index: int) -> str:
        """It returns the word's Penn Treebank tag."""
        return self.tags[index].partition(" ")[2]


def split_words(text: str) -> list[Word]:
    """It returns the words, which hold every character that is not white space."""
    return [Word(match[0], *match.span()) for match in _WORD.finditer(text)]


def join_words(pieces: Iterable[tuple[str, bool]]) -> tuple[str, list[Word]]:
    """It returns the text made of (word, has a space before it) pairs, and its words."""
    text, words = "", []
    for piece, spaced in pieces:
        text += " " * (spaced and bool(text)) + piece
        words.append(Word(piece, len(text) - len(piece), len(text)))
    return text, words


def space_before(words: Sequence[Word], index: int) -> bool:
    return 0 < index < len(words) and words[index - 1].end < words[index].start
