"""A word of a correct sentence, and what a writer might have put there instead."""

import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from lemminflect import getAllInflections, getAllLemmas

from gec_lsp.engines.english.edits.words import Parse, Word

# For one or two right words in small letters: what people wrote in their place, and its chance.
Habits = Mapping[tuple[str, ...], Sequence[tuple[tuple[str, ...], float]]]


@dataclass(frozen=True)
class Site:
    """A word of a parsed sentence."""

    words: Sequence[Word]
    parse: Parse
    index: int
    misspellings: Mapping[str, Sequence[str]]
    rng: random.Random
    habits: Habits = field(default_factory=dict)

    def text(self, offset: int = 0) -> str:
        index = self.index + offset
        return self.words[index].text if 0 <= index < len(self.words) else ""

    @property
    def word(self) -> str:
        return self.text().lower()

    @property
    def pos(self) -> str:
        return self.parse.pos(self.index)

    @property
    def form(self) -> str:
        return self.parse.form(self.index)

    @property
    def relation(self) -> str:
        return self.parse.relations[self.index]

    def dependents(self) -> list[int]:
        return [i for i, head in enumerate(self.parse.heads) if head == self.index != i]

    def determiners(self) -> set[str]:
        kinds = ("det", "nmod:poss", "nummod")
        return {
            self.words[i].text.lower()
            for i in self.dependents()
            if self.parse.relations[i] in kinds
        }

    def starts_bare_noun_phrase(self) -> bool:
        noun = (
            self.index
            if self.relation not in ("amod", "compound")
            else self.parse.heads[self.index]
        )
        phrase = Site(self.words, self.parse, noun, self.misspellings, self.rng)
        modifiers = [
            i for i in phrase.dependents() if self.parse.relations[i] in ("amod", "compound")
        ]
        first = min([noun, *modifiers])
        return phrase.pos in ("NOUN", "PROPN") and first == self.index and not phrase.determiners()

    def lemma(self, pos: str) -> str:
        return str(getAllLemmas(self.word, pos).get(pos, [self.word])[0])

    def inflected(self, pos: str, *forms: str, lemma: str = "") -> list[str]:
        known = getAllInflections(lemma or self.lemma(pos), pos)
        return [(known.get(form) or known["VBD"])[0] for form in forms
                if form in known or (form == "VBN" and "VBD" in known)]  # fmt: skip


class Error(NamedTuple):
    """`text` takes the place of so many words."""

    text: str
    words: int = 1


Maker = Callable[[Site], Iterator[Error]]
_DROPPED = Error("")


def swap(table: Mapping[str, Sequence[str]], *parts_of_speech: str) -> Maker:
    def maker(site: Site) -> Iterator[Error]:
        if not parts_of_speech or site.pos in parts_of_speech:
            yield from map(Error, table.get(site.word, ()))

    return maker


def drop(wanted: Callable[[Site], bool]) -> Maker:
    return lambda site: iter([_DROPPED] if wanted(site) else [])
