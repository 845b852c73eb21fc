"""A sentence as RoBERTa reads it. Each word has subwords of its own, and so has each stand-in."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from tokenizers import Tokenizer

from gec_lsp.core.stand_ins import StandIn, undescribed
from gec_lsp.core.text import STAND_IN, Span
from gec_lsp.engines.english.edits.words import Word, join_words, space_before, split_words
from gec_lsp.engines.english.sggec.subwords import Reading, plain_marks

# RoBERTa's special tokens. A batch is padded with the first.
START, END = 0, 2
# The row of RoBERTa's position table that a sentence's first token takes.
FIRST_POSITION = 2
# A word is cut short after so many subwords, and a stand-in's text after so many.
_LONGEST_WORD, _LONGEST_STAND_IN = 7, 4
_UNDESCRIBED = StandIn("code", "x")
# What a stand-in of each kind is shown between, and what is shown if it has no text.
_SHOWN = {
    "code": ("`", "x", "`"),
    "formula": ("$", "x", "$"),
    "reference": ("[", "1", "]"),
    "name": ("", "Orion", ""),
}


class WordSubwords:
    def __init__(self, path: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(path))
        self._tokenizer.encode_special_tokens = True  # A writer's "<s>" is only text.
        self.tokens = lru_cache(maxsize=20_000)(self._tokens)

    def _tokens(self, text: str) -> tuple[int, ...]:
        return tuple(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def read(self, sentence: str) -> Reading:
        """It returns the reading of a sentence, which its stand-ins' descriptions may follow."""
        text, stand_ins = undescribed(sentence)
        return self.read_words(split_words(text), stand_ins)

    def read_words(self, words: Sequence[Word], stand_ins: Sequence[StandIn] = ()) -> Reading:
        text, shown = join_words(
            (plain_marks(word.text), space_before(words, i)) for i, word in enumerate(words)
        )
        tokens, pieces, described = [START], [], iter(stand_ins)
        for index, word in enumerate(shown):
            space = " " * (index == 0 or space_before(shown, index))
            if word.text == STAND_IN:
                own = self._stand_in(space, next(described, _UNDESCRIBED))
            elif word.text == "n't" and not space:  # RoBERTa knows "don" and "'t".
                own = self.tokens("'t")
            else:
                negated = text.startswith("n't", word.end) and index + 1 < len(shown)
                own = self.tokens(space + word.text + "n" * negated)[:_LONGEST_WORD]
            pieces.append(Span(len(tokens), len(tokens) + len(own)))
            tokens += own
        return Reading(text, shown, [*tokens, END], pieces, stand_ins)

    def _stand_in(self, space: str, stand_in: StandIn) -> tuple[int, ...]:
        opening, blank, closing = _SHOWN[stand_in.kind]
        text = blank if stand_in.kind == "reference" else stand_in.text or blank
        inside = self.tokens(text if opening else space + text)[:_LONGEST_STAND_IN]
        return (*self.tokens(opening and space + opening), *inside, *self.tokens(closing))

    def write(self, tokens: Sequence[int]) -> str:
        text: str = self._tokenizer.decode(list(tokens))
        return text
