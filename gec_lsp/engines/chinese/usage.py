"""A pack's counts from its training text: words, character n-grams and people's typos."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from gec_lsp.core.text import Span
from gec_lsp.engines.graph import Array

# Stands before and after a text, twice.
_EDGE = "\n"
_MULTIPLIER = np.uint32(2654435761)
# How many counts' worth of trust the shorter n-gram gets, in a pair and in a triple.
_PAIR_PRIOR, _TRIPLE_PRIOR = 100.0, 12.0
_CHARACTERS = 8000
# The share of a character's uses, and of the text's length, that make it so.
_ALONE, _FUNCTION_WORD = 0.08, 4e-4


def _ngram_hashes(text: str) -> tuple[Array, Array, Array]:
    """It returns 32-bit hashes of the unigram, bigram and trigram that start at each place."""
    codes = np.frombuffer(text.encode("utf-32-le"), np.uint32)
    ones = codes * _MULTIPLIER
    ones ^= ones >> 15
    twos = (ones[:-1] * _MULTIPLIER) + ones[1:]
    return ones, twos, (twos[:-1] * _MULTIPLIER) + ones[2:]


@dataclass(frozen=True)
class TrigramModel:
    """A trigram model of characters. Triples that were seen only once are left out."""

    keys: Array  # In order.
    counts: Array
    total: int

    @classmethod
    def count(cls, texts: Iterable[str]) -> "TrigramModel":
        ones, twos, threes = _ngram_hashes(2 * _EDGE + (2 * _EDGE).join(texts) + 2 * _EDGE)
        triples, counts = np.unique(threes, return_counts=True)
        repeated = np.repeat(triples[counts > 1], counts[counts > 1])
        return cls(
            *np.unique(np.concatenate([ones, twos, repeated]), return_counts=True), len(ones)
        )

    def _counts_of(self, keys: Array) -> Array:
        places = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
        return np.where(self.keys[places] == keys, self.counts[places], 0)

    def _probabilities(self, text: str) -> Array:
        """It returns the probability of each character from the third on, given the two before."""
        ones, twos, threes = map(self._counts_of, _ngram_hashes(text))
        chances: Array = (ones[2:] + 1) / (self.total + _CHARACTERS)
        chances = (twos[1:] + _PAIR_PRIOR * chances) / (ones[1:-1] + _PAIR_PRIOR)
        chances = (threes + _TRIPLE_PRIOR * chances) / (twos[:-1] + _TRIPLE_PRIOR)
        return chances

    def scores(self, text: str, span: Span, fills: Sequence[str]) -> Array:
        """It returns the log-probability of each fill of the span with the next two characters."""
        padded = 2 * _EDGE + text + 2 * _EDGE
        before, after = padded[span.start : span.start + 2], padded[span.end + 2 : span.end + 4]
        chances = self._probabilities("".join(before + x + after for x in fills))
        sums = np.concatenate([[0.0], np.log(chances).cumsum()])
        sizes = np.array([len(x) + 4 for x in fills])
        ends = sizes.cumsum()
        result: Array = sums[ends - 2] - sums[ends - sizes]
        return result

    def surprisals(self, text: str) -> Array:
        """It returns the negative log-probability of each character, and of the end."""
        result: Array = -np.log(self._probabilities(2 * _EDGE + text + _EDGE))
        return result

    def count_of(self, character: str) -> int:
        return int(self._counts_of(_ngram_hashes(character)[0])[0])

    def gain(self, text: str, span: Span, fix: str) -> float:
        written, fixed = self.scores(text, span, [span.of(text), fix])
        return float(fixed - written)


@dataclass(frozen=True)
class Usage:
    words: dict[str, int]  # The lexicon, with how often the training text has each word.
    shapes: dict[str, str]  # The characters that look like each.
    slips: dict[str, dict[str, int]]  # By the character written, how often each other was meant.
    trigrams: TrigramModel

    def stands_alone(self, character: str) -> bool:
        """It returns whether the character is often a word by itself."""
        return self.words.get(character, 0) >= max(_ALONE * self.trigrams.count_of(character[0]), 3)

    def is_function_word(self, word: str) -> bool:
        return self.words.get(word, 0) >= _FUNCTION_WORD * self.trigrams.total

    def write(self, path: Path) -> None:
        tables = json.dumps([self.words, self.shapes, self.slips], ensure_ascii=False).encode()
        # The steps between keys are small, and with their bytes apart they compress well.
        steps = np.diff(self.trigrams.keys, prepend=np.uint32(0))
        numbers = np.stack([steps, self.trigrams.counts]).astype("<u4")
        np.savez_compressed(
            path,
            tables=np.frombuffer(tables, np.uint8),
            runs=numbers.view(np.uint8).reshape(2, -1, 4).transpose(0, 2, 1).copy(),
            total=self.trigrams.total,
        )

    @classmethod
    def read(cls, path: Path) -> "Usage":
        with np.load(path) as stored:
            words, shapes, slips = json.loads(stored["tables"].tobytes())
            steps, counts = stored["runs"].transpose(0, 2, 1).copy().view("<u4")[..., 0]
            trigrams = TrigramModel(steps.cumsum(dtype=np.uint32), counts, int(stored["total"]))
        return cls(words, shapes, slips, trigrams)
