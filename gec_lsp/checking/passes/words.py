"""The passes' word lists, and their word boundaries in English and Chinese."""

import re
from functools import cache
from itertools import accumulate
from pathlib import Path

from gec_lsp.core.text import STAND_IN, Span

# Before a bracket, one of these is more often called than remarked on.
FUNCTIONS = frozenset(
    "print require import open read write call assert map filter range list set type size".split()
)

_WORD = rf"[A-Za-z\d]+|{STAND_IN}"
_LAST, _FIRST = re.compile(rf"({_WORD}) ?$"), re.compile(rf" ?({_WORD})")
_LONGEST = 40  # characters
_QUOTATION = re.compile(
    r"""“[^“”]*”|"[^"]*"|「[^「」]*」|《[^《》]*》|(?<!\w)['‘][^'‘’]*['’](?!\w)"""
)


def word_before(text: str) -> str:
    """It returns the word or the stand-in that ends the text, or "" if a mark does."""
    return found[1] if (found := _LAST.search(text[-_LONGEST:])) else ""


def word_after(text: str) -> str:
    """It returns the word or the stand-in that starts the text, or "" if a mark does."""
    return found[1] if (found := _FIRST.match(text)) else ""


def is_quoted(text: str, index: int) -> bool:
    return any(x.start() < index < x.end() - 1 for x in _QUOTATION.finditer(text))


@cache
def word_list(name: str) -> list[str]:
    """It returns the entries of a file in `lists/`. Spaces part them, and `#` starts a comment."""
    text = (Path(__file__).with_name("lists") / f"{name}.txt").read_text("utf-8")
    return re.sub("#.*", "", text).split()


def cuts_a_word(sentence: str, span: Span) -> bool:
    """It returns whether the span cuts a Chinese word, as 内存 does 国内 in 国内存在.

    One that holds all of it, as 内存条 does, is a compound of it.
    """
    import rjieba  # It takes 30 MB, and few documents get this far.

    ends = [0, *accumulate(map(len, rjieba.cut(sentence, False)))]
    is_divided = any(span.start < end < span.end for end in ends)
    return is_divided and not (span.start in ends and span.end in ends)
