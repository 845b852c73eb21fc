"""A sentence as the model reads it: plain words, and the subwords that spell them."""

import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from gec_lsp.core.stand_ins import StandIn
from gec_lsp.core.text import Span
from gec_lsp.engines.english.edits.words import Word, join_words, space_before, split_words

# T5's special tokens. The decoder starts from PAD.
PAD, END = 0, 1
# What the model sees for a stand-in, or a word it cannot spell: one token that reads as a noun.
PLACEHOLDER = "Z"

_PLAIN = str.maketrans("‘’‚“”„‐‑", "'''\"\"\"--")


def plain_marks(word: str) -> str:
    """It returns the word with straight quotation marks and plain hyphens."""
    return word.translate(_PLAIN)


class Reading(NamedTuple):
    """Word k of `words` stands for word k of the sentence."""

    text: str
    words: list[Word]
    tokens: list[int]  # ends with END
    pieces: list[Span]  # for each word, its range in `tokens`
    stand_ins: Sequence[StandIn] = ()  # For a model that sees what they stand for.

    def pooling(self) -> NDArray[np.float32]:
        """It returns the matrix that averages subwords into words."""
        matrix = np.zeros((len(self.words), len(self.tokens)), np.float32)
        for row, (start, end) in zip(matrix, self.pieces, strict=True):
            row[start:end] = 1 / (end - start)
        return matrix


class Subwords:
    def __init__(self, path: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(path))
        self._alphabet = {piece for piece in self._tokenizer.get_vocab() if len(piece) == 1} - {"▁"}

    def _shown(self, word: str) -> str:
        plain = plain_marks(word)
        if self._alphabet.issuperset(plain):
            return plain
        bare = "".join(
            x for x in unicodedata.normalize("NFKD", plain) if not unicodedata.combining(x)
        )
        return bare if bare and self._alphabet.issuperset(bare) else PLACEHOLDER

    def read(self, sentence: str) -> Reading:
        return self.read_words(split_words(sentence))

    def read_words(self, words: Sequence[Word]) -> Reading:
        text, shown = join_words(
            (self._shown(word.text), space_before(words, index)) for index, word in enumerate(words)
        )
        encoding = self._tokenizer.encode(text, add_special_tokens=False)
        # A lone "▁" belongs to the word after it, whichever offsets the tokenizer gives it.
        starts = [start + (text[start] == " ") for start, _ in encoding.offsets]
        ends = [
            max(end, start + 1) for start, (_, end) in zip(starts, encoding.offsets, strict=True)
        ]
        pieces = [
            Span(bisect_right(ends, word.start), bisect_left(starts, word.end)) for word in shown
        ]
        return Reading(text, shown, [*encoding.ids, END], pieces)

    def tokens(self, text: str) -> list[int]:
        """It returns the tokens of a text that is plain already, sooner than `read` does."""
        return [*self._tokenizer.encode(text, add_special_tokens=False).ids, END]

    def write(self, tokens: Sequence[int]) -> str:
        text: str = self._tokenizer.decode(list(tokens))
        return text
