"""Words with their parts of speech, and clauses."""

import re
from typing import NamedTuple

import rjieba

from gec_lsp.core.text import HAN, Span

_CLAUSE = re.compile("[^，。；：？！]*[，。；：？！]+|[^，。；：？！]+")
_ALL_HAN = re.compile(f"{HAN}+")


class Word(NamedTuple):
    start: int
    end: int
    text: str
    pos: str  # jieba's tag.

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)

    @property
    def is_name(self) -> bool:
        return self.pos.startswith(("nr", "ns", "nt", "nz"))


def segment(text: str, guess: bool = True) -> list[Word]:
    """It returns the words. Without `guess`, an unknown word is split into its characters."""
    words, start = [], 0
    for word, pos in rjieba.tag(text, guess):
        words.append(Word(start, start + len(word), word, pos))
        start += len(word)
    return words


def is_word(text: str) -> bool:
    """It returns whether jieba's dictionary, which has names and some misspellings, has it."""
    return bool(rjieba.has_word(text))


def clauses(text: str) -> list[Span]:
    """It returns each clause's span, with its closing punctuation."""
    return [Span(*match.span()) for match in _CLAUSE.finditer(text)]


def is_han(text: str) -> bool:
    return bool(_ALL_HAN.fullmatch(text))
