"""Which engine a sentence goes to, judged by its scripts."""

import re

from gec_lsp.core.text import HAN, Language

_HAN = re.compile(HAN)
# Not the middle dot and the long-vowel mark, which Chinese borrows for names and dashes.
_KANA_OR_HANGUL = re.compile("[ぁ-ゖァ-ヺｦ-ﾝ가-힣ᄀ-ᇿㄱ-ㆎ]")
_LATIN_WORD = re.compile("[A-Za-zÀ-ɏ]+")
_OTHER_WORD = re.compile(rf"(?:(?!{HAN})[^\W\d_A-Za-zÀ-ɏ]){{2,}}")
_CHINESE_MARK = re.compile("[，。！？；：、]")


def language_of(sentence: str) -> Language | None:
    """English stands for any language in Latin letters: its engine has the words to tell."""
    if _KANA_OR_HANGUL.search(sentence):
        return None
    han, other = (len(x.findall(sentence)) for x in (_HAN, _OTHER_WORD))
    # A name, such as a product's, says little about the language around it.
    latin = sum(1.0 if word.islower() else 0.4 for word in _LATIN_WORD.findall(sentence))
    # Chinese borrows Latin words far more freely than English quotes Chinese, and keeps its marks.
    chinese = han * 3 if _CHINESE_MARK.search(sentence) else han / 1.5
    if other >= max(chinese, latin):
        return None
    return "zh" if chinese >= latin else "en"
