"""A correct sentence, and the corruptions that would put a mistake into it."""

import random
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from gec_lsp.core.text import Span
from gec_lsp.engines.chinese.tags import Mistake
from gec_lsp.engines.chinese.words import Word, is_han
from gec_lsp.lab.training.chinese.error_statistics import ErrorStatistics

T = TypeVar("T")


class CleanSentence(NamedTuple):
    text: str
    words: Sequence[Word]
    stats: ErrorStatistics
    rng: random.Random

    @property
    def plain_words(self) -> list[Word]:
        """It returns the Chinese words but for rare names, which can be spelt in any way."""
        return [
            word
            for word in self.words
            if is_han(word.text) and (not word.is_name or self.stats.words[word.text] > 60)
        ]

    def pick(self, options: Sequence[tuple[T, float]]) -> list[T]:
        """It returns one option drawn by weight, or none if all weights are 0."""
        weights = [weight for _, weight in options]
        return [self.rng.choices(options, weights)[0][0]] if any(weights) else []


class Corruption(NamedTuple):
    span: Span
    text: str
    mistakes: tuple[Mistake, ...]  # Offsets are into `text`.


def replaced(start: int, right: str, wrong: str) -> Corruption:
    return Corruption(Span(start, start + len(right)), wrong, (Mistake(0, len(wrong), "S", right),))


def inserted(at: int, extra: str) -> Corruption:
    return Corruption(Span(at, at), extra, (Mistake(0, len(extra), "R", ""),))


def misspelt(start: int, right: str, wrong: str) -> Corruption:
    pairs = enumerate(zip(right, wrong, strict=True))
    mistakes = tuple(Mistake(i, i + 1, "C", a) for i, (a, b) in pairs if a != b)
    return Corruption(Span(start, start + len(right)), wrong, mistakes)


def transposed(text: str, start: int, middle: int, end: int) -> Corruption:
    wrong = text[middle:end] + text[start:middle]
    return Corruption(Span(start, end), wrong, (Mistake(0, len(wrong), "D", text[start:end]),))
