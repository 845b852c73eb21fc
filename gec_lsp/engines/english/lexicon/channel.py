"""A noisy channel: whether an unknown word is a typo or a term, and which word it would stand for.

It is one log-linear choice between each candidate and the word as it stands.
`lab/training/english/channel.py` fits its weights.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from gec_lsp.engines.english.edits.classifier import is_misinflected
from gec_lsp.engines.english.edits.words import Word, space_before
from gec_lsp.engines.english.lexicon.lists import look_up, table
from gec_lsp.engines.english.lexicon.spelling import SHORTEST, Dictionary, distance

Features = dict[str, float]

_VOWELS = frozenset("aeiouy")
_KEYS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_SOUND_ALIKE = ("sc", "sz", "ck", "mn", "td", "bp", "fv", "gj", "gq", "st")
_SMALL = frozenset(
    "a an and are as at be by can for from if in is it not of on or that the this to we when which"
    " will with you your".split()
)
_PLAIN_WORD = re.compile("[A-Za-z][a-z]*(?:'[a-z]+)?")
# What a place on the list of misspellings adds to a candidate's log-odds. It cannot be fitted,
# since the prose was filtered by that list.
_LISTED = 6.0


class Guess(NamedTuple):
    odds: float  # The log-odds that the word is a typo.
    options: dict[str, float]  # The score of each word that it may stand for, best first.


def is_unknown(word: str, dictionary: Dictionary) -> bool:
    """It returns whether the word may be a typo. Acronyms and `camelCase` names never are."""
    return (
        len(word) >= SHORTEST
        and bool(_PLAIN_WORD.fullmatch(word))
        and not dictionary.knows(word)
        and (dictionary.is_misspelling(word) or not dictionary.knows(word.capitalize()))
        and not dictionary.is_term(word)
    )


def guess(words: Sequence[Word], index: int, dictionary: Dictionary) -> Guess | None:
    word = words[index].text.replace("’", "'").lower()
    listed = dictionary.corrections(word)
    scores = {
        option: option_score(word, option, dictionary) + _LISTED * (option in listed)
        for option in dict.fromkeys([*listed, *options(word, dictionary)])
    }
    if not scores:
        return None
    odds = math.log(sum(map(math.exp, scores.values()))) - _score(as_term(words, index, dictionary))
    return Guess(odds, dict(sorted(scores.items(), key=lambda pair: -pair[1])))


def option_score(word: str, option: str, dictionary: Dictionary) -> float:
    return _score(as_typo(word, option, dictionary))


def _score(features: Features) -> float:
    return sum(float(table("channel").get(name, 0)) * x for name, x in features.items())


def options(word: str, dictionary: Dictionary) -> list[str]:
    """It returns the words near it, and the word cut in two where one half is a small word."""
    halves = ((word[:at], word[at:]) for at in range(1, len(word)))
    return dictionary.candidates(word) + [
        " ".join(pair)
        for pair in halves
        if _SMALL.intersection(pair) and all(x in _SMALL or _is_part(x, dictionary) for x in pair)
    ]


def _is_part(word: str, dictionary: Dictionary) -> bool:
    return len(word) > 2 and dictionary.is_common(word)


def as_typo(word: str, option: str, dictionary: Dictionary) -> Features:
    """It returns the features of `word` as a typo for `option`."""
    count = min(map(dictionary.count, option.replace("n't", "").split() or [option]))
    found = {"count": math.log1p(count), "unused": not count}
    found["for a term"] = not all(map(dictionary.knows, option.split()))
    if " " in option:
        first, _, rest = option.partition(" ")
        return found | {"split": 1, "split after": first in _SMALL, "split 1": len(rest) == 1}
    if is_misinflected(word, option):
        return found | {"regular ending": 1}
    edits = distance(word, option)
    return (
        found
        | Counter(_slips(word, option))
        | {"first letter": word[0] != option[0], "last letter": word[-1] != option[-1]}
        | {"several": edits - 1, "share changed": edits / len(word)}
        | {"same letters": set(word) == set(option)}
        | {"longer at the end": word.startswith(option), "cut short": option.startswith(word)}
    )


def _slips(word: str, option: str) -> Iterator[str]:
    for at in range(len(word) - 1):  # Levenshtein's alignment has no swap.
        swapped = word[:at] + word[at + 1] + word[at] + word[at + 2 :]
        if Levenshtein.distance(swapped, option) <= Levenshtein.distance(word, option) - 2:
            yield "swapped"
            word = swapped
    for edit in Levenshtein.editops(word, option):
        tag, here, there = edit.tag, edit.src_pos, edit.dest_pos
        if tag == "replace":
            pair = {word[here], option[there]}
            if pair <= _VOWELS:
                yield "other vowel"
            elif any(pair == set(x) for x in _SOUND_ALIKE):
                yield "like sound"
            else:
                yield "next key" if _are_near(*pair) else "other letter"
            continue
        name, text, at = ("extra", word, here) if tag == "delete" else ("lost", option, there)
        letter, beside = text[at], text[max(0, at - 1) : at] + text[at + 1 : at + 2]
        if letter in beside:
            yield f"{name} double"
        elif letter == "'":
            yield f"{name} apostrophe"
        elif name == "extra" and any(_are_near(letter, x) for x in beside):
            yield "extra next key"
        else:
            yield f"{name} {'vowel' if letter in _VOWELS else 'consonant'}"


def _are_near(letter: str, other: str) -> bool:
    places = [(y, row.index(x)) for x in (letter, other) for y, row in enumerate(_KEYS) if x in row]
    return len(places) == 2 and all(abs(a - b) <= 1 for a, b in zip(*places, strict=True))


def as_term(words: Sequence[Word], index: int, dictionary: Dictionary) -> Features:
    """It returns the features of the word as a term that is meant as it stands."""
    text, word = words[index].text, words[index].text.lower()
    before, after = (words[x].text if 0 <= x < len(words) else "" for x in (index - 1, index + 1))
    capital = text[0].isupper()
    opens = not any(x.text[0].isalnum() for x in words[:index])
    stems = {re.sub("(e?s|e?d|ing|ly)$", end, word) for end in ("", "e")} - {word}
    halves = ((word[:at], word[at:]) for at in range(3, len(word) - 2))
    return {
        "term": 1,
        f"length {min(len(word), 9)}": 1,
        "rare word": look_up("rare", word) is not None,
        "compound": any(all(map(dictionary.is_common, pair)) for pair in halves),
        "prefixed": word[:2] in ("re", "de", "co", "un", "up") and _is_part(word[2:], dictionary),
        "inflected term": any(x in table("terms") for x in stems),
        "inflected word": any(_is_part(x, dictionary) for x in stems),
        "no vowel": _VOWELS.isdisjoint(word),
        "opening capital": capital and opens,
        "capital": capital and not opens,
        "beside a capital": capital and (after.istitle() or (index > 1 and before.istitle())),
        "beside a name": capital
        and any(x.istitle() and not dictionary.knows(x.lower()) for x in (before, after)),
        "in a title": capital and all(x.text[0].isupper() or len(x.text) < 5 for x in words),
        "hyphenated": "-" in _joined(words, index),
        "quoted": bool(before) and before in "\"'“‘(",
        "beside a symbol": bool(set(_joined(words, index)) & set("/\\=<>@#$%&*+[]{}|~")),
    }


def _joined(words: Sequence[Word], index: int) -> list[str]:
    """It returns the word's neighbours that no space parts from it."""
    sides = ((index - 1, index), (index + 1, index + 1))
    return [
        words[x].text for x, gap in sides if 0 <= x < len(words) and not space_before(words, gap)
    ]
