"""The slips of fluent writers, of the kinds that documentation's own commits correct."""

import math
import random
from collections.abc import Iterator
from functools import cache

from lemminflect import getAllLemmas

from gec_lsp.engines.english.edits.classifier import lemmas
from gec_lsp.engines.english.edits.words import space_before
from gec_lsp.engines.english.lexicon.phrasal import PHRASAL
from gec_lsp.engines.english.lexicon.spelling import Dictionary
from gec_lsp.lab.training.english import confusions
from gec_lsp.lab.training.english.sites import Error, Maker, Site, drop, swap

_OPEN_CLASSES = ("NOUN", "VERB", "ADJ", "ADV")
# A word is familiar if so many documents of the training prose use it.
_FAMILIAR = 20


def _next_key(letter: str, rng: random.Random) -> str:
    row = next((x for x in ("qwertyuiop", "asdfghjkl", "zxcvbnm") if letter in x), "ae")
    at = max(0, row.find(letter))
    return rng.choice(row[max(0, at - 1) : at] + row[at + 1 : at + 2])


def misspelling(site: Site) -> Iterator[Error]:
    word = site.text()
    if word.isalpha() and word.islower() and len(word) > 3:
        at = site.rng.randrange(1, len(word) - 1)
        slips = [
            word[:at] + word[at + 1 :],
            word[:at] + word[at] + word[at:],
            word[:at] + word[at + 1] + word[at] + word[at + 2 :],
            word[:at] + _next_key(word[at], site.rng) + word[at + 1 :],
        ]
        known = site.misspellings.get(word) if site.rng.random() < 0.5 else None
        yield Error(site.rng.choice(known or slips))


@cache
def _neighbours(word: str) -> list[str]:
    """It returns the words that have a letter fewer, a letter more, or two letters swapped."""
    places = range(1, len(word))
    near = {word[:at] + word[at + 1 :] for at in places}
    near |= {word[:at] + x + word[at:] for at in [*places, len(word)] for x in "aeilnorst"}
    near |= {word[: at - 1] + word[at] + word[at - 1] + word[at + 1 :] for at in places}
    forms = {word, word + "s", word.removesuffix("s"), word.removesuffix("d")}
    return sorted(x for x in near - forms if len(x) > 2 and getAllLemmas(x))


def _real_word(site: Site) -> Iterator[Error]:
    if site.pos in _OPEN_CLASSES and site.word.isalpha() and len(site.word) > 3:
        yield from map(Error, _neighbours(site.word)[:3])


@cache
def _dictionary() -> Dictionary:
    return Dictionary()


@cache
def _within_a_key(word: str) -> dict[str, float]:
    """It returns the words that one typo makes of it, weighted by how often they are typed."""
    dictionary = _dictionary()
    return {
        x: math.sqrt(dictionary.count(x))
        for x in dictionary.slips(word)
        if len(x) > 1
        and (x[0] == word[0] or len(word) == 2)
        and dictionary.count(x) >= _FAMILIAR
        and dictionary.knows(x)
        and not lemmas(x) & lemmas(word)
    }


def _mistyped(site: Site) -> Iterator[Error]:
    """It yields a familiar word of any class, as in "from" for "form" or "fist" for "first"."""
    is_plain = site.word.isalpha() and site.text().islower() and len(site.word) > 1
    if is_plain and (near := _within_a_key(site.word)):
        yield Error(site.rng.choices([*near], [*near.values()])[0])


def _stray_s(site: Site) -> Iterator[Error]:
    """It yields an "s" on a verb after "to" or a modal, an imperative, or a modifying noun."""
    if site.pos == "VERB" and site.form == "VB":
        yield from map(Error, site.inflected("VERB", "VBZ"))
    elif site.form == "NN" and (site.relation == "compound" or site.determiners() & {"a", "an"}):
        yield from map(Error, site.inflected("NOUN", "NNS"))


def _lost_s(site: Site) -> Iterator[Error]:
    """It yields a singular where the phrase or its verb still shows the plural."""
    if site.form != "NNS":
        return
    head = site.parse.heads[site.index]
    picked = site.words[head].text.lower() in ("one", "any", "each", "list", "number", "set")
    counted = {site.words[i].text.lower() for i in site.dependents()} & confusions.PLURAL_WORDS
    if counted or (picked and site.relation == "nmod") or not site.determiners():
        yield Error(site.lemma("NOUN"))


def _lost_ending(site: Site) -> Iterator[Error]:
    if site.pos == "VERB" and site.form in ("VBN", "VBG"):
        yield Error(site.lemma("VERB"))
    elif site.pos == "ADV" and site.word.endswith("ly"):
        stems = site.word[:-2], site.word[:-1] + "e", site.word[:-4]
        yield from [Error(x) for x in stems if "ADJ" in getAllLemmas(x)][:1]


def _leftover(site: Site) -> Iterator[Error]:
    """It yields a small word that an earlier wording needed."""
    words = []
    if site.pos in ("DET", "PRON", "ADP", "AUX") or site.form in ("VB", "VBZ", "VBP"):
        words += ["the", "a"]
    if site.form in ("DT", "VB", "VBZ", "IN"):
        words += ["to", "is"]
    if site.form in ("VB", "TO"):
        words += ["be", "it"]
    if site.form == "DT":
        words += ["of", "in"]
    if site.form == "NNS" and site.starts_bare_noun_phrase():
        words += ["a", "a", "a"]
    if site.index and site.word.isalpha() and space_before(site.words, site.index):
        yield from (Error(f"{word} {site.text()}") for word in words)


def _repeated(site: Site) -> Iterator[Error]:
    """It yields the word twice in a row, or around the next word, as in "can also can"."""
    if site.word.isalpha() and site.text(1).isalpha() and site.pos != "PROPN":
        yield Error(f"{site.text()} {site.word}")
        if site.pos in ("AUX", "PART", "ADV", "PRON"):
            yield Error(f"{site.text()} {site.text(1)} {site.word}", 2)


def _joined(site: Site) -> Iterator[Error]:
    """It yields the noun "setup" for the verb "set up", and the other way round."""
    particle = site.text(1)
    if site.form in ("VB", "VBP") and (site.word, particle) in PHRASAL:
        yield Error(site.text() + particle, 2)
    if site.pos == "NOUN":
        yield from (Error(" ".join(x)) for x in PHRASAL if "".join(x) == site.word)


def _stray_apostrophe(site: Site) -> Iterator[Error]:
    if site.form in ("NNS", "VBZ") and site.word.endswith("s") and len(site.word) > 3:
        yield Error(f"{site.text()[:-1]}'s")


def _its(site: Site) -> Iterator[Error]:
    if site.word == "its":
        yield Error("it's")
    elif site.word in ("it", "let") and site.text(1) == "'s":
        yield Error(f"{site.text()}s", 2)


MAKERS: dict[str, Maker] = {
    "dropped be": drop(lambda site: site.word in ("be", "is", "are", "been") and site.index > 0),
    "dropped subject": drop(lambda site: site.word in ("you", "we", "it") and site.index > 0),
    "its": _its,
    "joined": _joined,
    "leftover": _leftover,
    "lost ending": _lost_ending,
    "lost s": _lost_s,
    "mistyped": _mistyped,
    "real word": _real_word,
    "repeated": _repeated,
    "small word": swap(confusions.SMALL_WORDS),
    "stray apostrophe": _stray_apostrophe,
    "stray s": _stray_s,
}
