"""Which engine a sentence goes to, judged by its scripts."""

import re

from gec_lsp.core.languages import LANGUAGES, Language
from gec_lsp.core.text import HAN

# Not the middle dot and the long-vowel mark, which Chinese borrows for names and dashes.
_KANA_OR_HANGUL = re.compile("[ぁ-ゖァ-ヺｦ-ﾝ가-힣ᄀ-ᇿㄱ-ㆎ]")
_OTHER_WORD = re.compile(rf"(?:(?!{HAN})[^\W\d_A-Za-zÀ-ɏ]){{2,}}")


def language_of(sentence: str) -> Language | None:
    """The heaviest language, or the later of two, if it outweighs the words of other scripts."""
    weights = {language: x.weight(sentence) for language, x in reversed(LANGUAGES.items())}
    best = max(weights, key=weights.__getitem__)
    # One such letter outweighs all that Chinese could claim, since Japanese shares its characters.
    other = 3 * len(sentence) * bool(_KANA_OR_HANGUL.search(sentence))
    return best if weights[best] > (other or len(_OTHER_WORD.findall(sentence))) else None
