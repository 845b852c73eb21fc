"""Normalising text as a PDF, a word processor or an input method leaves it."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache

from gec_lsp.core.chinese_script import script_of
from gec_lsp.core.text import HAN, STAND_IN
from gec_lsp.prose.passage import Passage

APOSTROPHES = "\N{MODIFIER LETTER APOSTROPHE}\N{ACUTE ACCENT}"
# From each printable character of ASCII to its full-width form.
WIDE = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}

_LATIN = "A-Za-zÀ-ɏ\ufb00-\ufb06Ａ-Ｚａ-ｚ"
# Persian and emoji need their joiners. Between Latin letters, one only prevents a ligature.
_INVISIBLE = re.compile(
    f"[\u00ad\u200b\u2060\ufeff]+|(?<=[{_LATIN}])[\u200c\u200d]+|[\u200c\u200d](?=[{_LATIN}])"
)
# A PDF's fonts share glyphs between radicals and characters, and copying gives the radical.
# Unicode decomposes the Kangxi radicals, but not these, and two of its choices are old forms.
_RADICALS = str.maketrans(
    "⺠⻁⻄⻅⻆⻉⻋⻑⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻪⻬⻮⻰⾭⼾",
    "民虎西见角贝车長长门青韦页风飞食马骨鬼鱼鸟卤麦黄黾齐齿龙青户",
)
_DOOR = {"户": "戶"}
_FORM = re.compile(
    rf"""
    [\ufb00-\ufb06\u2e9f-\u2fd5\uf900-\ufad9]
  | (?<=[{_LATIN}])[{APOSTROPHES}](?=[{_LATIN}]) | (?<=[sS])[{APOSTROPHES}](?=\s)
    """,
    re.VERBOSE,
)
_WIDE_LETTER = re.compile("[Ａ-Ｚａ-ｚ]")
# Chinese has full-width marks and digits of its own, and a space for each Latin word at most.
_LATIN_STRETCH = re.compile(rf"(?:[！-～!-~\s“”‘’{STAND_IN}])++")
_WIDE_WORD = re.compile("(?<![０-９])[０-９]*+[Ａ-Ｚａ-ｚ][０-９Ａ-Ｚａ-ｚ]*+")
_WIDE_ANYTHING = re.compile("[！-～]+")
# A full-width mark holds the space that follows it.
_SPACED_MARK = re.compile("[，；：！？][Ａ-Ｚａ-ｚ]|(?<=[Ａ-Ｚａ-ｚ]{2})．[Ａ-Ｚ]")
_MIN_WORDS = 3

_BROKEN_WORD = re.compile(
    r"""(?<![A-Za-z])(?P<left>[A-Za-z]++) (?P<hyphen>[-\u2010]) [^\S\n]*+\n\s*+
    (?=(?P<right>[A-Za-z0-9]++)(?P<more>-?))""",
    re.VERBOSE,
)
_SOFT_BREAK = re.compile(r"\u00ad[^\S\n]*+\n\s*+")
_WORD = re.compile(r"[A-Za-z]+(?:['’][A-Za-z]+)?")
_VOWEL = re.compile("[AEIOUY]")
_LONGEST_ACRONYM = 4


@cache
def _speller() -> Callable[[str], bool]:
    """It returns Hunspell's test of a word, with its own dictionary. Few documents need it."""
    import hunspell

    spell: Callable[[str], bool] = hunspell.Hunspell().spell
    return spell


def is_word(word: str) -> bool:
    plain = word.replace("’", "'")
    return max(plain, default="") <= "ÿ" and _speller()(plain)  # It raises past Latin-1.


def cleaned(passage: Passage) -> Passage:
    """It returns the passage normalised and dehyphenated. It must still have its line breaks."""
    if not passage.text.isascii():
        passage = passage.substitute(_SOFT_BREAK, "").substitute(_INVISIBLE, "")
        passage = passage.rewrite(_usual_forms(passage.text))
        if _WIDE_LETTER.search(passage.text):
            passage = passage.rewrite(_narrow_forms(passage.text))
    return passage.rewrite(_dehyphenated(passage.text)) if "\n" in passage.text else passage


def folded(text: str) -> str:
    """It returns the form in which a piece of the source equals its normalised text."""
    text = _INVISIBLE.sub("", text)
    forms = ("'" if x in APOSTROPHES else _usual_form(x) for x in text)
    return "".join(_DOOR.get(form, form) for form in forms).lower()


def _usual_form(character: str) -> str:
    return unicodedata.normalize("NFKC", character.translate(_RADICALS))


def _usual_forms(text: str) -> Iterator[tuple[tuple[int, int], str]]:
    script = _DOOR if "⼾" in text and script_of(text) == "traditional" else {}
    for match in _FORM.finditer(text):
        form = "'" if match[0] in APOSTROPHES else _usual_form(match[0])
        yield match.span(), script.get(form, form)


def _narrow_forms(text: str) -> Iterator[tuple[tuple[int, int], str]]:
    has_chinese = re.search(HAN, text)
    for stretch in _LATIN_STRETCH.finditer(text):
        english = not has_chinese or len(stretch[0].split()) >= _MIN_WORDS
        english = english and bool(_WIDE_LETTER.search(stretch[0]))
        for run in (_WIDE_ANYTHING if english else _WIDE_WORD).finditer(text, *stretch.span()):
            for index in range(*run.span()):
                space = " " * bool(_SPACED_MARK.match(text, index))
                yield (index, index + 1), _usual_form(text[index]) + space


def _dehyphenated(text: str) -> Iterator[tuple[tuple[int, int], str]]:
    """It yields the changes that join hyphenated lines. The hyphen of "well-known" stays."""
    for match in _BROKEN_WORD.finditer(text):
        left, right = match["left"], match["right"]
        # In a longer compound, a line breaks at a hyphen that is there anyway.
        compound = match["more"] or text.endswith("-", 0, match.start())
        if not right.isalpha() or (right[0].isupper() and not left.isupper()):
            whole = False
        elif is_word(left + right) and not (compound and is_word(left) and is_word(right)):
            whole = True
        elif right.lower() in ("and", "nor", "or", "to") and not compound:
            continue  # As in "pre- and post-war".
        else:
            # Any word may come before "based". What is left is a typo, or a name.
            whole = not (is_word(right) and (len(right) > 3 or is_word(left)))
        if whole:
            yield (match.start("hyphen"), match.end()), ""
        else:
            yield (match.end("hyphen"), match.end()), ""


def without_all_caps(sentence: Passage) -> Passage:
    """It returns a sentence in capitals in its usual case, or an engine would see only names."""
    if not sentence.text.isupper() or re.search(HAN, sentence.text):
        return sentence
    words = list(_WORD.finditer(sentence.text))
    known = sum(len(x[0]) > 1 and is_word(x[0].lower()) for x in words)
    if len(words) < _MIN_WORDS or known * 2 < len(words):
        return sentence
    text = _WORD.sub(_usual_case, sentence.text)
    first = words[0].start()
    text = text[:first] + text[first].upper() + text[first + 1 :]
    return replace(sentence, text=text, capitals=True)


def _usual_case(match: re.Match[str]) -> str:
    word, before = match[0], match.string[: match.start()]
    stem = re.split("['’]", word)[0]
    if len(stem) == 1:
        return "a" if word == "A" else word.capitalize()
    if word == "US" and before.endswith("THE "):
        return word
    for form in (word.lower(), word.capitalize()):
        if is_word(form):
            return form
    acronym = len(stem) <= _LONGEST_ACRONYM or not _VOWEL.search(stem) or is_word(stem)
    return stem + word[len(stem) :].lower() if acronym else word.lower()
