"""Which words exist, by Hunspell's two dictionaries and our lists, and which are near a typo."""

from collections import defaultdict
from functools import cached_property, lru_cache
from itertools import chain
from string import ascii_lowercase

import hunspell
from rapidfuzz import process
from rapidfuzz.distance import OSA, Indel

from gec_lsp.engines.english.lexicon.affixes import word_forms
from gec_lsp.engines.english.lexicon.derivation import is_derived
from gec_lsp.engines.english.lexicon.dialects import ACCEPTED, respellings
from gec_lsp.engines.english.lexicon.lists import FOLDER, look_up, table

# Shorter unknown words are mostly abbreviations.
SHORTEST = 3
# A candidate that is several edits away must keep this share of the letters.
_ALIKE = 0.75


def distance(word: str, other: str) -> int:
    return OSA.distance(word.lower(), other.lower())


def _reach(word: str) -> int:
    return 1 if len(word) <= 4 else 2 if len(word) <= 8 else 3


def is_close(word: str, other: str) -> bool:
    return distance(word, other) <= _reach(word)


class Dictionary:
    def __init__(self) -> None:
        # Of one vintage, so that they differ only by dialect. chunspell's own is older.
        self._american, self._british = (
            hunspell.Hunspell(name, str(FOLDER)) for name in ("en_US", "en_GB")
        )
        # A search takes milliseconds, and a document repeats its jargon.
        self.candidates = lru_cache(4096)(self._candidates)
        self._listed = lru_cache(16384)(self._look_up)

    def _look_up(self, word: str) -> tuple[bool, bool]:
        return bool(self._american.spell(word)), bool(self._british.spell(word))

    def knows(self, word: str) -> bool:
        return any(self._listed(word))

    def is_term(self, word: str) -> bool:
        """It returns whether the word is listed jargon or a regular derivation."""
        lower = word.lower()
        if lower in ACCEPTED or lower in table("terms"):
            return True
        if self.is_misspelling(word):
            return False
        return lower.removesuffix("s") in table("terms") or is_derived(lower, self._is_stem)

    def _is_stem(self, word: str) -> bool:
        return word in table("terms") or self.knows(word)

    def is_misspelling(self, word: str) -> bool:
        return bool(self.corrections(word))

    def corrections(self, word: str) -> list[str]:
        """It returns the words that a listed misspelling stands for."""
        listed = look_up("misspellings", word.lower())
        return listed.split(",") if listed else []

    def count(self, word: str) -> int:
        """It returns how many documents of the training prose use the word."""
        return int(table("counts").get(word, 0))

    def is_common(self, word: str) -> bool:
        return self.count(word) > 1

    def slips(self, word: str) -> list[str]:
        """It returns the lower-case words of the training prose that are one edit from it."""
        lower, found = word.lower(), set[str]()
        for head, tail in ((lower[:at], lower[at:]) for at in range(len(lower) + 1)):
            found |= {head + tail[1:], head + tail[1::-1] + tail[2:]}
            found |= {head + x + rest for x in ascii_lowercase for rest in (tail, tail[1:])}
        return sorted(x for x in found - {lower} if self.count(x))

    def are_dialects(self, word: str, other: str) -> bool:
        """It returns whether the two are the American and the British spelling of one word."""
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
        """It returns the one dialect in which the word is a mistake, and its spelling there."""
        american, british = self._listed(word.lower())
        if american == british:
            return None
        dialect, known = ("british", self._british) if american else ("american", self._american)
        for spelling in respellings(word.lower(), dialect):
            if known.spell(spelling):
                return dialect, spelling.capitalize() if word[0].isupper() else spelling
        return None

    @cached_property
    def _by_length(self) -> dict[int, bytearray]:
        """It returns the forms of each length as lines. As strings, they would take 10 MB."""
        forms = defaultdict[int, bytearray](bytearray)
        for form in chain(word_forms(FOLDER / "en_US"), table("counts")):
            forms[len(form)] += f"{form}\n".encode()
        return forms

    def _candidates(self, word: str) -> list[str]:
        """It returns the lower-case words near it. Hunspell's search takes ten times as long."""
        lower, reach = word.lower(), _reach(word)
        found = [
            form
            for length in range(len(word) - reach, len(word) + reach + 1)
            for form, edits, _ in process.extract(
                lower,
                self._by_length[length].decode().split(),
                scorer=OSA.distance,
                score_cutoff=reach,
                limit=None,
            )
            if edits == 1 or Indel.normalized_similarity(lower, form) >= _ALIKE
        ]
        # The British spelling instead, if the writer was nearer to that.
        spellings = ([form, *(self.respell(form) or ())[1:]] for form in found)
        nearer = (min(both, key=lambda form: distance(lower, form)) for both in spellings)
        return [form for form in dict.fromkeys(nearer) if form != lower]
