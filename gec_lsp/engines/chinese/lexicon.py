"""The dictionary's data: characters' pinyin, and the classifiers that each noun takes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

from gec_lsp.engines.chinese.vocabulary import NUMBER
from gec_lsp.engines.chinese.words import Word

_COUNTS = f"一二两三四五六七八九十百千万几半这那哪每某{NUMBER}"
# Pairs that many accents do not tell apart.
_FUZZY_PAIRS = ((r"^([zcs])h", r"\1"), ("ng$", "n"), ("^n", "l"))
_LONGEST_PHRASE = 12


class ClassifierUse(NamedTuple):
    """A classifier after a numeral or a demonstrative, with those that its noun takes."""

    at: int
    noun: Word | None
    classifiers: str


@cache
def fuzzy_pinyin(syllable: str) -> str:
    for pattern, replacement in _FUZZY_PAIRS:
        syllable = re.sub(pattern, replacement, syllable)
    return syllable


@dataclass(frozen=True)
class Lexicon:
    syllables: dict[str, str]  # The characters that are read so, by pinyin without the tone.
    classifiers: dict[str, str]  # By noun.

    @cached_property
    def readings(self) -> dict[str, list[str]]:
        readings: dict[str, list[str]] = {}
        for syllable, characters in self.syllables.items():
            for character in characters:
                readings.setdefault(character, []).append(syllable)
        return readings

    @cached_property
    def all_classifiers(self) -> frozenset[str]:
        return frozenset("".join(self.classifiers.values()))

    @cached_property
    def _by_fuzzy_pinyin(self) -> dict[str, str]:
        table: dict[str, str] = {}
        for syllable, characters in self.syllables.items():
            table[fuzzy_pinyin(syllable)] = table.get(fuzzy_pinyin(syllable), "") + characters
        return table

    def sound_alikes(self, character: str) -> tuple[str, str]:
        """It returns the characters that sound the same, and those that sound at least near."""
        readings = self.readings.get(character, ())
        same = "".join(self.syllables[syllable] for syllable in readings)
        return same, "".join(self._by_fuzzy_pinyin[fuzzy_pinyin(syllable)] for syllable in readings)

    def likeness(self, one: str, other: str) -> str:
        same, near = self.sound_alikes(one)
        return "same" if other in same else "near" if other in near else "different"

    def classifier_uses(self, text: str, words: Sequence[Word]) -> Iterator[ClassifierUse]:
        for index, word in enumerate(words):
            for at in range(max(word.start, 1), word.end):
                # jieba can take a classifier and its noun for one word, as in 本书.
                rest = text[at + 1 : word.end]
                counts = text[at - 1] in _COUNTS and text[at] in self.all_classifiers
                if not counts or (rest and rest not in self.classifiers):
                    continue
                joined = [Word(at + 1, word.end, rest, "n")] if rest else []
                noun = _head([*joined, *words[index + 1 : index + _LONGEST_PHRASE]])
                # A compound takes the classifiers of its last part.
                name = noun.text if noun else ""
                known = (self.classifiers.get(name[start:]) for start in range(len(name)))
                yield ClassifierUse(at, noun, next(filter(None, known), ""))


def _head(phrase: Sequence[Word]) -> Word | None:
    """It returns the first noun that neither another noun nor 的 follows."""
    for word, following in zip(phrase, [*phrase[1:], None], strict=False):
        if word.pos == "x":
            break
        if word.pos.startswith("n") and not (
            following and (following.text == "的" or following.pos.startswith("n"))
        ):
            return word
    return None
