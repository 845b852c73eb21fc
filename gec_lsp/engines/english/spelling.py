"""Hunspell's American and British dictionaries: which words exist, and what a typo meant."""

from functools import lru_cache
from pathlib import Path

import hunspell
from rapidfuzz.distance import OSA

from gec_lsp.engines.english.dialects import respellings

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
        # A suggestion takes milliseconds, and a document repeats its jargon.
        self.candidates = lru_cache(4096)(self._candidates)
        self._listed = lru_cache(16384)(self._look_up)

    def _look_up(self, word: str) -> tuple[bool, bool]:
        return bool(self._american.spell(word)), bool(self._british.spell(word))

    def knows(self, word: str) -> bool:
        return any(self._listed(word))

    def are_dialects(self, word: str, other: str) -> bool:
        """Whether the two are one word, as each side of the Atlantic spells it."""
        return (
            self.knows(word)
            and self.knows(other)
            and distance(word, other) <= 2
            and self._listed(word) != self._listed(other)
        ) or any(
            respelt and respelt[1] == that
            for respelt, that in ((self.respell(word), other), (self.respell(other), word))
        )

    def respell(self, word: str) -> tuple[str, str] | None:
        """The dialect in which the word is a mistake, if just one, and how that one spells it."""
        american, british = self._listed(word.lower())
        if american == british:
            return None
        dialect, known = ("british", self._british) if american else ("american", self._american)
        for spelling in respellings(word.lower(), dialect):
            if known.spell(spelling):
                return dialect, spelling.capitalize() if word[0].isupper() else spelling
        return None

    def _candidates(self, word: str) -> list[str]:
        found = (
            candidate
            for candidate in self._american.suggest(word)
            # Hunspell cuts any word in two if it can, and offers names for common words.
            if not {" ", "-"} & set(candidate)
            and (candidate[1:].islower() and candidate[0].isupper() == word[0].isupper())
        )
        # The British spelling instead, if the writer was nearer to that.
        nearer = (
            min([x, *(self.respell(x) or ())[1:]], key=lambda y: distance(word, y)) for x in found
        )
        close = [candidate for candidate in nearer if is_close(word, candidate)]
        return sorted(close, key=lambda candidate: distance(word, candidate))[:CANDIDATES]
