"""Hunspell's American and British dictionaries: which words exist, and what a typo meant."""

from pathlib import Path

import hunspell
from rapidfuzz.distance import OSA

# Of one vintage, so that they differ only by dialect. chunspell's own is older, and in Latin-1.
_DICTIONARIES = Path(__file__).with_name("dictionaries")
CANDIDATES = 4
# Shorter unknown words are mostly abbreviations.
SHORTEST = 3


def distance(word: str, other: str) -> int:
    return OSA.distance(word.lower(), other.lower())


def is_close(word: str, other: str) -> bool:
    return distance(word, other) <= (1 if len(word) <= 4 else 2 if len(word) <= 7 else 3)


class Dictionary:
    def __init__(self) -> None:
        self._american, self._british = (
            hunspell.Hunspell(name, str(_DICTIONARIES)) for name in ("en_US", "en_GB")
        )

    def knows(self, word: str) -> bool:
        return bool(self._american.spell(word) or self._british.spell(word))

    def are_dialects(self, word: str, other: str) -> bool:
        """Whether the two are one word, as each side of the Atlantic spells it."""
        return (
            self.knows(word)
            and self.knows(other)
            and distance(word, other) <= 2
            and any(x.spell(word) != x.spell(other) for x in (self._american, self._british))
        )

    def candidates(self, word: str) -> list[str]:
        found = (
            candidate
            for candidate in self._american.suggest(word)
            # Hunspell cuts any word in two if it can, and offers names for common words.
            if not {" ", "-"} & set(candidate)
            and (candidate[1:].islower() and candidate[0].isupper() == word[0].isupper())
        )
        close = [candidate for candidate in found if is_close(word, candidate)]
        return sorted(close, key=lambda candidate: distance(word, candidate))[:CANDIDATES]
