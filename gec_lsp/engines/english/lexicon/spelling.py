"""Hunspell's American and British dictionaries: which words exist, and what a typo meant."""

from collections import defaultdict
from functools import cached_property, lru_cache
from pathlib import Path

import hunspell
from rapidfuzz import process
from rapidfuzz.distance import OSA, Indel, JaroWinkler

from gec_lsp.engines.english.lexicon.affixes import word_forms
from gec_lsp.engines.english.lexicon.dialects import respellings

# Of one vintage, so that they differ only by dialect. chunspell's own is older, and in Latin-1.
_DICTIONARIES = Path(__file__).with_name("dictionaries")
CANDIDATES = 4
# Shorter unknown words are mostly abbreviations.
SHORTEST = 3
# A candidate that is several edits away must keep this share of the letters.
_ALIKE = 0.8


def distance(word: str, other: str) -> int:
    return OSA.distance(word.lower(), other.lower())


def _reach(word: str) -> int:
    return 1 if len(word) <= 4 else 2 if len(word) <= 7 else 3


def is_close(word: str, other: str) -> bool:
    return distance(word, other) <= _reach(word)


class Dictionary:
    def __init__(self) -> None:
        self._american, self._british = (
            hunspell.Hunspell(name, str(_DICTIONARIES)) for name in ("en_US", "en_GB")
        )
        self._jargon = frozenset((_DICTIONARIES / "jargon.txt").read_text("utf-8").split())
        # A suggestion takes milliseconds, and a document repeats its jargon.
        self.candidates = lru_cache(4096)(self._candidates)
        self._listed = lru_cache(16384)(self._look_up)

    def _look_up(self, word: str) -> tuple[bool, bool]:
        return bool(self._american.spell(word)), bool(self._british.spell(word))

    def knows(self, word: str) -> bool:
        return any(self._listed(word))

    def is_jargon(self, word: str) -> bool:
        """Edited prose uses it, so it is no typo. But no fix may bring it in."""
        return word.lower() in self._jargon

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

    @cached_property
    def _by_length(self) -> dict[int, list[str]]:
        forms = defaultdict(list)
        for form in dict.fromkeys(word_forms(_DICTIONARIES / "en_US")):
            forms[len(form)].append(form)
        return forms

    def _candidates(self, word: str) -> list[str]:
        """The closest words first. Hunspell's own search takes ten times as long for no more."""
        lower, reach = word.lower(), _reach(word)
        found = [
            form
            for length in range(len(word) - reach, len(word) + reach + 1)
            for form, edits, _ in process.extract(
                lower, self._by_length[length], scorer=OSA.distance, score_cutoff=reach, limit=None
            )
            if edits == 1 or Indel.normalized_similarity(lower, form) >= _ALIKE
        ]

        def rank(form: str) -> tuple[int, bool, float]:
            # Swapped and doubled letters, the commonest slips, keep the set of letters.
            other_letters = set(lower) != set(form)
            return distance(lower, form), other_letters, JaroWinkler.distance(lower, form)

        # The British spelling instead, if the writer was nearer to that.
        nearer = (min([form, *(self.respell(form) or ())[1:]], key=rank) for form in found)
        best = sorted(dict.fromkeys(nearer), key=rank)[:CANDIDATES]
        return [form.capitalize() if word[0].isupper() else form for form in best]
