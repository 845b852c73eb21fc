"""Accepted words: plain text, one word a line, with `#` before a comment."""

import re
import unicodedata
from collections.abc import Set
from pathlib import Path

from gec_lsp.config import user_files
from gec_lsp.core.edit import Edit
from gec_lsp.core.errors import CheckError
from gec_lsp.core.languages import is_unspaced
from gec_lsp.core.text import HAN, Span

DICTIONARY = "dictionary.txt"
LONGEST_CHINESE_WORD = 16

# The codes that call a word wrongly written, and those that put another word in its place.
# Agreement, number and tense are wrong whatever the dictionary says.
MISSPELT = frozenset({"R:SPELL", "R:ORTH", "R:NOUN:INFL", "R:VERB:INFL", "consistency/name"})
_RESPELLING = MISSPELT | {"R:MORPH", "R:NOUN", "R:VERB", "R:ADJ", "R:ADV", "R:OTHER"}
_COMMENT = re.compile(r"(?:^|\s)#.*")
_CHINESE_WORD = re.compile(f"{HAN}{{2,{LONGEST_CHINESE_WORD}}}")
WORD = re.compile(r"\w+(?:[-'’]\w+)*")


def read_words(path: Path) -> frozenset[str]:
    return _words(user_files.read(path))


def add_word(path: Path, word: str) -> None:
    if _words(word) != {_normal(word)} or not word.isprintable():
        raise CheckError(f"{word!r} is not a word")

    def added(text: str) -> str:
        if _normal(word) in _words(text):
            return text
        return text + ("\n" if text and not text.endswith("\n") else "") + word + "\n"

    user_files.rewrite(path, added)


def remove_word(path: Path, word: str) -> None:
    def removed(text: str) -> str:
        return "".join(x for x in text.splitlines(keepends=True) if _words(x) != {_normal(word)})

    user_files.rewrite(path, removed)


def words_to_add(code: str, text: str, found: Span, selected: Span | None = None) -> list[str]:
    """It returns the words that the user may want in a dictionary, for a finding at `found`."""
    start, end = found
    if code in MISSPELT and WORD.fullmatch(found.of(text)):
        return [found.of(text)]
    if not (is_unspaced(code) and code.endswith(("/spelling", "/selection"))):
        return []
    # Nothing marks where a Chinese word ends: take the selection, or else the nearest pairs.
    spans = [found] if end - start > 1 else [Span(start - 1, end), Span(start, end + 1)]
    if selected and selected.start <= start and end <= selected.end:
        spans = [selected] if _CHINESE_WORD.fullmatch(selected.of(text)) else spans
    return list(filter(_CHINESE_WORD.fullmatch, (span.of(text) for span in spans)))


def respells_accepted(edit: Edit, sentence: str, words: Set[str]) -> bool:
    """It returns whether the edit would change how one of the words is written."""
    if not words:
        return False
    if is_unspaced(edit.code):
        # Chinese has no spaces, so the word is any stretch that holds the edit, or its gap.
        gap = edit.start == edit.end
        return any(
            sentence[start:end] in words
            for start in range(max(0, edit.end - LONGEST_CHINESE_WORD), edit.start + 1 - gap)
            for end in range(edit.end + gap, min(start + LONGEST_CHINESE_WORD, len(sentence)) + 1)
            # A word that is doubled, or the wrong one for its place, is still worth a finding.
            if edit.code.endswith("/spelling") or (start, end) != (edit.start, edit.end)
        )
    around = (
        x[0] for x in WORD.finditer(sentence) if x.start() <= edit.start < edit.end <= x.end()
    )
    return edit.code in _RESPELLING and any(
        form in words
        for word in map(_normal, (sentence[edit.start : edit.end], *around))
        for stem in (word, word.removesuffix("'s"))
        for form in (stem, stem.lower())
    )


def _words(text: str) -> frozenset[str]:
    return frozenset(filter(None, (_normal(_COMMENT.sub("", x)) for x in text.splitlines())))


def _normal(word: str) -> str:
    return unicodedata.normalize("NFC", word.strip()).replace("’", "'")
