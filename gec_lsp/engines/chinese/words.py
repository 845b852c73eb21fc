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
    def is_name(self) -> bool:
        return self.pos.startswith(("nr", "ns", "nt", "nz"))


def segment(text: str, guess: bool = True) -> list[Word]:
    """Unless it may `guess`, a word that jieba's dictionary lacks falls into its characters."""
    words, start = [], 0
    for word, pos in rjieba.tag(text, guess):
        words.append(Word(start, start + len(word), word, pos))
        start += len(word)
    return words


def is_word(text: str) -> bool:
    """To jieba, whose dictionary is wide, and has many names and some misspellings."""
    return bool(rjieba.has_word(text))


def clauses(text: str) -> list[Span]:
    """Each with its closing mark."""
    return [Span(*match.span()) for match in _CLAUSE.finditer(text)]


def is_han(text: str) -> bool:
    return bool(_ALL_HAN.fullmatch(text))
