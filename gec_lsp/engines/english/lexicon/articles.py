"""Choosing between "a" and "an" by the next word's first sound, where people agree on it."""

import re

from gec_lsp.core.sounds import article_by_spelling
from gec_lsp.engines.english.edits.alignment import Parsed
from gec_lsp.engines.english.edits.words import space_before
from gec_lsp.engines.english.lexicon.lists import table
from gec_lsp.engines.english.lexicon.spelling import Dictionary

# The letters whose names start with a vowel: "eff", "aitch", "ex".
_NAMED_WITH_A_VOWEL = frozenset("aefhilmnorsx")
# How a word may start, so that an acronym such as NASA or SCUBA may be said as one.
_SAYABLE = re.compile("([fhlmnrsx]|f[lr]|s[cklmnptwh]|s[cpth]r|spl|sch|squ)[aeiouy]|sql|scsi|.ram")
# No noun phrase starts with these, so an "a" before one is a letter or a variable.
_NOT_AFTER_AN_ARTICLE = frozenset(
    "a also an and are as at each else equal equals if in instead into is it its of off on only"
    " onto or otherwise our out over under unless until up upon".split()
)


def article_for(word: str, dictionary: Dictionary) -> str | None:
    """It returns "a" or "an", or None for a variable or what is said both ways, such as SQL."""
    if digits := re.match("[0-9]+", word):
        return _before_a_number(digits[0])
    if not (start := re.match("[A-Z]{2,}(?![a-z]{2})|[A-Z]?[a-z]+|[A-Z]", word)) or len(word) < 2:
        return None
    part, lower = start[0], start[0].lower()
    if (
        not part.isupper()
        and len(part) > 2
        and dictionary.knows(part)
        and set(lower) & set("aeiouy")
    ):
        # The pronouncing dictionary has the exceptions.
        return (
            (table("sounds")[lower] or None)
            if lower in table("sounds")
            else article_by_spelling(lower)
        )
    as_letters = "an" if lower[0] in _NAMED_WITH_A_VOWEL else "a"
    if not part.isupper():  # Jargon or a name, which is sure only if both readings agree.
        said = lower[0] in "flmnrs" and len(lower) > 3 and lower[1] in "aeiou"
        return "a" if said else as_letters if article_by_spelling(lower) == as_letters else None
    if len(part) > 3 and dictionary.knows(lower):
        return article_by_spelling(lower)
    if lower[0] == "u":
        return None if re.match("un.|up..|um[^l]|ul[^i]", lower) else "a"
    if lower[0] in "aeio":
        return None if re.match("eu.|one$", lower) else "an"
    spelt_out = len(part) > 1 and not _SAYABLE.match(lower)
    return as_letters if as_letters == "a" or spelt_out else None


def _before_a_number(digits: str) -> str | None:
    if digits[0] == "8" or (digits[:2] in ("11", "18") and len(digits) % 3 == 2):
        return "an"
    # "Eleven hundred" and "oh-one" are said too.
    return None if digits[0] == "0" or re.fullmatch("1[18]..", digits) else "a"


def other_article(sentence: Parsed, index: int, dictionary: Dictionary) -> str | None:
    """It returns the other of "a" and "an", if the next word's sound contradicts this one."""
    words, word = sentence.words, sentence.words[index].text
    if word not in ("a", "an", "A", "An") or not space_before(words, index + 1):
        return None
    opens = not any(x.text[0].isalnum() for x in words[:index])
    following = words[word_after_article(sentence, index)].text
    if (
        sentence.parse.pos(index) != "DET"
        or (word == "A" and not opens)
        or not (opens or space_before(words, index) or words[index - 1].text in "(\"'")
        or following.lower() in _NOT_AFTER_AN_ARTICLE
    ):
        return None
    right = article_for(following, dictionary)
    return word[0] + right[1:] if right and right != word.lower() else None


def word_after_article(sentence: Parsed, article: int) -> int:
    """It returns the index of the next word, past an opening quotation mark."""
    quoted = sentence.words[article + 1].text in ('"', "'") and article + 2 < len(sentence.words)
    return article + 1 + (quoted and not space_before(sentence.words, article + 2))
