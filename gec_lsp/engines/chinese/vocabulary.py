"""BERT's tokens for single characters, and the two shapes of its input."""

import json
from pathlib import Path

from gec_lsp.core.text import Span

# What normalised text has for a run of Latin words or stand-ins, and for a number.
FOREIGN, NUMBER = "x", "5"
# A fix is written into so many blanks, and a shorter one is padded.
BLANKS, PADDING = 4, "_"


class Vocabulary:
    """The first `size` tokens, which hold all the single characters."""

    def __init__(self, tokenizer: Path, size: int) -> None:
        table: dict[str, int] = json.loads(tokenizer.read_bytes())["model"]["vocab"]
        self.characters = sorted(table, key=table.__getitem__)[:size]
        self._ids = {character: index for index, character in enumerate(self.characters)}
        self.unknown, self._open, self._close, self.mask = (
            self._ids[f"[{name}]"] for name in ("UNK", "CLS", "SEP", "MASK")
        )

    def ids(self, text: str) -> list[int]:
        return [self._ids.get(character, self.unknown) for character in text]

    def sentence(self, text: str) -> list[int]:
        """It returns the ids. Character `i` is token `i + 1`, and the last token is the end."""
        return [self._open, *self.ids(text), self._close]

    def blanked(self, text: str, span: Span, begun: str = "") -> list[int]:
        """It returns the ids with `begun` and masks for the span, whose text follows as a hint."""
        blanks = [*self.ids(begun), *[self.mask] * (BLANKS - len(begun))]
        before, hint, after = (
            self.ids(part) for part in (text[: span.start], span.of(text), text[span.end :])
        )
        return [self._open, *before, *blanks, *after, self._close, *hint, self._close]
