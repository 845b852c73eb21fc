"""A correct sentence, and the changes that would put a mistake into it."""

import random
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from gec_lsp.core.text import Span
from gec_lsp.engines.chinese.tags import Mistake
from gec_lsp.engines.chinese.words import Word, is_han
from gec_lsp.lab.training.chinese.habits import Habits

T = TypeVar("T")


class Host(NamedTuple):
    text: str
    words: Sequence[Word]
    habits: Habits
    rng: random.Random

    @property
    def plain_words(self) -> list[Word]:
        """A name can be anything, so none is ever made a mistake. jieba finds too many."""
        return [
            word
            for word in self.words
            if is_han(word.text) and (not word.is_name or self.habits.words[word.text] > 60)
        ]

    def pick(self, options: Sequence[tuple[T, float]]) -> list[T]:
        """One, by its weight, or none."""
        weights = [weight for _, weight in options]
        return [self.rng.choices(options, weights)[0][0]] if any(weights) else []


class Change(NamedTuple):
    span: Span
    text: str
    mistakes: tuple[Mistake, ...]  # Offsets are into `text`.


def replaced(start: int, right: str, wrong: str) -> Change:
    return Change(Span(start, start + len(right)), wrong, (Mistake(0, len(wrong), "S", right),))


def inserted(at: int, extra: str) -> Change:
    return Change(Span(at, at), extra, (Mistake(0, len(extra), "R", ""),))


def misspelt(start: int, right: str, wrong: str) -> Change:
    pairs = enumerate(zip(right, wrong, strict=True))
    mistakes = tuple(Mistake(i, i + 1, "C", a) for i, (a, b) in pairs if a != b)
    return Change(Span(start, start + len(right)), wrong, mistakes)
