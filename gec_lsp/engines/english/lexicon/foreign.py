"""Telling English from other languages in Latin letters, in as little as two or three words."""

import re
import unicodedata
from collections.abc import Sequence

from gec_lsp.core.text import HAN
from gec_lsp.engines.english.edits.words import Word
from gec_lsp.engines.english.lexicon.spelling import Dictionary

# Common in English, and not in the languages below.
_ENGLISH = frozenset(
    "the and that this these those with from for have has had are were been not it they their there"
    " which what who when how would should could can your his my our she you to of by does did if"
    " but very".split()
)
# Common words of German, Dutch, French, Spanish, Italian, Portuguese and pinyin, in that order. The
# English dictionary has many of them, but as rare words or abbreviations.
_FOREIGN = frozenset(
    """
    der die das dem des ein eine einen ich du er sie es wir ihr ist sind bist und nicht mit von zu
    auf im wie wer wo mir mich dir sehr gut danke bitte kein keine habe
    de het een ik je jij hij zij wij ze en niet zijn heb heeft dat dit naar voor wat waar op te
    le la les un une et est il elle nous vous ils ce cette que qui pas au aux sur dans avec tu
    ne se suis mon sont mais bien merci oui
    el los las una y del por para con como muy yo mi su esta este hay soy pero gracias hola donde
    di che non gli lo della sono io ho ti si questo molto grazie da
    o os uma um na em com eu ele ela meu minha muito bom dos isso tem
    ni shi hao bu zai hen ta zhe xie qu shuo jiao xiang
    """.split()
)
_HAN = re.compile(HAN)


def _without_accents(word: str) -> str:
    """It returns the word as the dictionary has a borrowing: "naive" for "naïve"."""
    return "".join(x for x in unicodedata.normalize("NFD", word) if not unicodedata.combining(x))


def is_english(words: Sequence[Word], dictionary: Dictionary) -> bool:
    """It returns whether the words are English. Capitalised and Chinese words do not count."""
    voters = [word.text for word in words if word.text.isalpha() and not _HAN.search(word.text)]
    voters[1:] = [word for word in voters[1:] if not word[0].isupper()]
    english = sum(word.lower() in _ENGLISH for word in voters)
    unknown = [word for word in voters if not dictionary.knows(_without_accents(word))]
    foreign = sum(
        word.lower() in _FOREIGN and not word[1:].isupper() and (len(word) > 1 or bool(unknown))
        for word in voters
    ) + sum(not word.isascii() for word in unknown)
    known = len(voters) - len(unknown)
    # One foreign word is a borrowing, as in "a de facto standard", unless the sentence is short.
    if foreign > english and 4 * foreign >= len(voters):
        return False
    if english >= max(foreign, 1):  # Unknown words are then misspellings or jargon.
        return known >= len(unknown)
    return known > 2 * len(unknown) or known >= len(unknown) == 1
