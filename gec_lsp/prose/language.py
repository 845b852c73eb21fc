"""Which engine a sentence goes to, judged by its scripts."""

import re

from gec_lsp.core.function_words import FOREIGN_WORDS, FUNCTION_WORDS
from gec_lsp.core.languages import LANGUAGES, Language
from gec_lsp.core.text import HAN
from gec_lsp.prose.normalisation import is_word

# Not the middle dot and the long-vowel mark, which Chinese borrows for names and dashes.
_KANA_OR_HANGUL = re.compile("[ぁ-ゖァ-ヺｦ-ﾝ가-힣ᄀ-ᇿㄱ-ㆎ]")
_OTHER_WORD = re.compile(rf"(?:(?!{HAN})[^\W\d_A-Za-zÀ-ɏ]){{2,}}")
_WORD = re.compile(r"[^\W\d_]+")
_WHOLE = re.compile(r"[.?!][\"'’”»)]*$")


def english_margin(text: str) -> int:
    """It returns by how many its English function words outnumber those of other languages."""
    words = _WORD.findall(text.lower().replace(" et al.", ""))
    return sum((len(x) > 1 and x in FUNCTION_WORDS) - (x in FOREIGN_WORDS) for x in words)


def seems_foreign(sentence: str) -> bool:
    """It returns whether it is in none of our languages, whatever its letters.

    The English engine passes over a few more, by a finer test that needs its own dictionaries.
    """
    if (language := language_of(sentence)) != "en":
        return not language
    words = [x for x in _WORD.findall(sentence) if x.islower()]
    if len(words) < 3 or not _WHOLE.search(sentence) or english_margin(sentence) > 0:
        return False
    return 2 * sum(x in FOREIGN_WORDS or not is_word(x) for x in words) > len(words)


def language_of(sentence: str) -> Language | None:
    """It returns the heaviest language, or the later of two, unless other scripts outweigh it."""
    weights = {language: x.weight(sentence) for language, x in reversed(LANGUAGES.items())}
    best = max(weights, key=weights.__getitem__)
    # One such letter outweighs all that Chinese could claim, since Japanese shares its characters.
    other = 3 * len(sentence) * bool(_KANA_OR_HANGUL.search(sentence))
    return best if weights[best] > (other or len(_OTHER_WORD.findall(sentence))) else None
