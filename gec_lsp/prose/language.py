"""Which engine a sentence goes to, judged by its scripts."""

import re

from gec_lsp.core.languages import LANGUAGES, Language
from gec_lsp.core.text import HAN

# Not the middle dot and the long-vowel mark, which Chinese borrows for names and dashes.
_KANA_OR_HANGUL = re.compile("[ぁ-ゖァ-ヺｦ-ﾝ가-힣ᄀ-ᇿㄱ-ㆎ]")
_OTHER_WORD = re.compile(rf"(?:(?!{HAN})[^\W\d_A-Za-zÀ-ɏ]){{2,}}")
_WORD = re.compile(r"[^\W\d_]+")
_WHOLE = re.compile(r"[.?!][\"'’”»)]*$")
# They are two words in five of English prose, and few of those of any other language.
_SMALL_WORDS = frozenset(
    """a about after all an and any are as at be been before but by can do does each for from had
    has have he her his how i if in into is it its may more must my no not of on one only or our see
    she should so some than that the their then there these they this to up use very was we were
    what when which who will with would you your""".split()
)


def seems_foreign(sentence: str) -> bool:
    """Returns whether a sentence in Latin letters lacks English's small words.

    The English engine has a finer test, which needs its dictionaries. This one is only right for
    most of a document's sentences.
    """
    words = _WORD.findall(sentence.lower())
    is_telling = len(words) >= 4 and bool(_WHOLE.search(sentence))
    return is_telling and 6 * sum(x in _SMALL_WORDS for x in words) < len(words)


def language_of(sentence: str) -> Language | None:
    """The heaviest language, or the later of two, if it outweighs the words of other scripts."""
    weights = {language: x.weight(sentence) for language, x in reversed(LANGUAGES.items())}
    best = max(weights, key=weights.__getitem__)
    # One such letter outweighs all that Chinese could claim, since Japanese shares its characters.
    other = 3 * len(sentence) * bool(_KANA_OR_HANGUL.search(sentence))
    return best if weights[best] > (other or len(_OTHER_WORD.findall(sentence))) else None
