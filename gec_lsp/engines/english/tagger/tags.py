"""What each tag does to a word, or to the gap before one.

| A word's tag | It writes |
| delete, space | Nothing, or a space in place of a hyphen |
| swap | The word after the next |
| case:title, case:lower, case:upper | The same letters |
| form:base, form:s, form:ing, form:participle, form:past | Another inflection |
| ending:OLD>NEW | Another ending |
| split:, split:- | The two words that it is made of, with a space or a hyphen |
| word:TEXT | That word or mark |

| A gap's tag | It writes |
| insert:TEXT | Those words or marks |
| opener:TEXT | The same, before a first word, which loses its capital |
| hyphen, join | A hyphen in place of the space, or nothing |

`rewrite` leaves a word or a gap to the decoder, whose output becomes a tag `text:TEXT`.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from gec_lsp.core.text import STAND_IN
from gec_lsp.engines.english.edits.words import Word, join_words, space_before
from gec_lsp.engines.english.lexicon.inflection import inflect
from gec_lsp.engines.english.lexicon.spelling import Dictionary

REWRITE = "rewrite"
CASES = ("case:title", "case:lower", "case:upper")
FORMS = ("form:base", "form:s", "form:ing", "form:participle", "form:past")
SPLITS = ("split:", "split:-")
_ATTACHED = (*",.;:?!)]'", "n't")


class Slot(NamedTuple):
    """A word, or the gap before it. Slots sort in the order of the text."""

    index: int  # type: ignore[assignment]
    is_word: bool


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def respelt(tag: str, word: str, dictionary: Dictionary) -> str | None:
    """It returns what the tag writes for the word, or None if it does not apply to that word."""
    kind, _, argument = tag.partition(":")
    lower, found = word.lower(), None
    if kind == "case":
        found = {"title": capitalised(word), "lower": lower, "upper": word.upper()}[argument]
        return found if found != word else None
    if kind == "form" and word.isalpha():
        found = inflect(lower, argument)
    elif kind == "ending":
        old, new = argument.split(">")
        found = lower.removesuffix(old) + new if lower.endswith(old) and word.isalpha() else None
    elif kind == "split":
        found = _split(lower, argument or " ", dictionary)
    elif kind == "word":
        return None if argument.lower() == lower else _like(argument, word)
    if not found or found == lower:
        return None
    # An ending leaves the capitals before it, as in "APIs".
    shared = next((i for i, x in enumerate(lower) if found[i : i + 1] != x), len(lower))
    return word[:shared] + found[shared:] if shared else _like(found, word)


def _like(text: str, word: str) -> str:
    return capitalised(text) if word[0].isupper() and word != "I" else text


def _split(word: str, joint: str, dictionary: Dictionary) -> str | None:
    """It returns the word cut in two common words, where the rarer of them is commonest."""
    cuts = [(word[:at], word[at:]) for at in range(1 + (word[0] != "a"), len(word) - 1)]
    best = max(cuts, key=lambda cut: min(map(dictionary.count, cut)), default=None)
    return joint.join(best) if best and all(map(dictionary.is_common, best)) else None


def corrected(words: Sequence[Word], tags: Mapping[Slot, str], dictionary: Dictionary) -> str:
    """It returns the sentence with the tags applied. Spaces and capitals follow from them."""
    texts = [word.text for word in words]
    spaced = [space_before(words, index) for index in range(len(words))] + [False]
    pieces: list[tuple[str, bool]] = []
    starts_sentence = texts[0][0].isupper() or texts[0] == STAND_IN

    def write(text: str, has_space: bool) -> None:
        nonlocal starts_sentence
        pieces.append((capitalised(text) if starts_sentence else text, has_space))
        starts_sentence = False

    for index in range(len(words)):
        kind, _, argument = tags.get(Slot(index, False), "").partition(":")
        if kind in ("hyphen", "join"):
            pieces.append(("-" * (kind == "hyphen"), False))
            spaced[index] = False
        elif argument.strip():
            closes = texts[index].startswith(_ATTACHED)
            is_attached = argument.strip().startswith(_ATTACHED)
            write(argument.strip(), not is_attached and (spaced[index] or closes))
            spaced[index] = not closes and not argument.endswith("-")
            texts[index] = texts[index].lower() if kind == "opener" else texts[index]

        tag, text = tags.get(Slot(index, True), ""), texts[index]
        kind, _, argument = tag.partition(":")
        if kind == "swap" and index + 1 < len(words):
            is_plain = index == 0 and text != "I" and text[1:] == text[1:].lower()
            text, texts[index + 1] = texts[index + 1], text.lower() if is_plain else text
        if kind in ("delete", "space") or tag == "text:":
            is_mark = not _is_word(text) and kind != "text"
            both = spaced[index : index + 2]
            spaced[index + 1] = kind == "space" or (any(both) if is_mark else all(both))
            spaced[index + 1] |= kind == "text" and both[1]
            starts_sentence &= index + 1 < len(words) and texts[index + 1].islower()
            continue
        new = argument.strip() if kind == "text" else respelt(tag, text, dictionary) or text
        if _is_word(new) != _is_word(text) or new.startswith("'") != text.startswith("'"):
            spaced[index] = not new.startswith(_ATTACHED) and text != "'s"
        starts_sentence &= kind != "case"
        write(new, spaced[index])
        starts_sentence = tag == "word:." and text in ",;"
    return join_words(piece for piece in pieces if piece[0])[0]


def _is_word(text: str) -> bool:
    return text[0].isalnum() or text[0] == STAND_IN
