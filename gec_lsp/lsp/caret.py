"""Deferring findings while the writer has not finished the word or the sentence."""

import re
from typing import NamedTuple

from gec_lsp.checking.document import Mark
from gec_lsp.core.text import HAN, Change, Span

_REACH = 80  # characters; longer than any word
_LETTER = rf"(?:(?!{HAN})[\w'’-])"
_LAST_WORD = re.compile(rf"({HAN}{{1,2}}|{_LETTER}+)[^\w\r\n]*\Z")
_REST_OF_WORD = re.compile(rf"{_LETTER}*")
_FINISHED = re.compile(r"[.?!。？！…][^\w\r\n]*\Z")
# What follows a sentence that is being written: nothing, or the sentence that it is put before.
_NOTHING = re.compile(r"[^\w\r\n.?!。？！]*(?:[\r\n]|\Z)")
# A caret that has only crossed this is still at its word: a closing bracket, or the word itself.
_NEAR = re.compile(rf"{_LETTER}*|{HAN}|[^\w\r\n]*")
_NEXT_SENTENCE = re.compile(r" *[A-Z]\w*")


class Caret(NamedTuple):
    """Where the last change ended."""

    offset: int
    typing: bool  # Whether it was just typed, or one character deleted, rather than replaced.

    @classmethod
    def after(cls, change: Change) -> "Caret":
        (start, end), text = change
        return cls(start + len(text), start == end or (not text and end == start + 1))

    def is_near(self, text: str, offset: int) -> bool:
        return bool(_NEAR.fullmatch(text, *sorted((self.offset, offset))))

    def defers(self, text: str, mark: Mark) -> bool:
        caret, found = self.offset, mark.span
        start = max(0, caret - _REACH)
        if not found.overlaps(Span(start, caret + _REACH)):
            return False
        if not (word := _LAST_WORD.search(text, start, caret)):
            return False
        rest = _REST_OF_WORD.match(text, caret)
        in_word = self.typing and word.end(1) == caret
        if in_word and rest and found.overlaps(Span(word.start(), rest.end())):
            return True
        # All that is said of an unfinished sentence's end is premature, but for spelling.
        if _FINISHED.search(text, start, caret) or mark.finding.code == "R:SPELL":
            return False
        if (nothing := _NOTHING.match(text, caret)) and mark.sentence.end <= nothing.end():
            return found.end > word.start()
        following = _NEXT_SENTENCE.match(text, caret) if self.typing else None
        return following is not None and found.overlaps(Span(word.start(), following.end()))
