"""Cutting a passage into sentences, with stand-ins for what is not prose in any format."""

import re
from collections.abc import Iterator

from sentencex import get_sentence_boundaries

from gec_lsp.prose.passage import Passage
from gec_lsp.text import STAND_IN

# A longer sentence is checked in pieces.
LONGEST = 400

_INVISIBLE = re.compile("[\u00ad\u200b\u2060\ufeff]+")
_SPACE = re.compile(r"\s+")
_QUOTED_CODE = re.compile(
    r"`{1,3}[^`]{1,200}`{1,3}|\{\{[^{}]{0,400}\}\}|\{%[^{}]{0,400}%\}|\[\^[^][ ]{1,40}\]"
)
_TECHNICAL = re.compile(
    r"""
    (?<![A-Za-z0-9_])(?:
        [!-~]{60,}                                     # a hash, or encoded data
      | (?:[a-z][a-z+]*://|www\.)[!#-;=?-~]*[\w/=\#]   # a URL
      | [\w.+@-]{0,40}@[\w.@-]*\w                      # an address or a handle
      | (?<![\w-])--?[A-Za-z][\w=-]*                   # a flag
      | (?<![\w.])[~.]{0,2}[/\\][\w./\\-]*[\w/]        # a path from the root, or from here
      | [\w.-]{1,40}(?:\\|/[\w.-]{1,40}/|::|/(?=[\w-]+\.\w))[\w./\\:-]*[\w/]  # a longer path
      | \w{2,40}(?:\.[a-z]\w*)+(?:\(\))?               # a file, a host or a member
      | (?<![\w.])\.[a-z]\w+                           # an extension
      | \w+\(\) | [A-Za-z0-9]*_\w* | [a-z]+[A-Z]\w*    # an identifier
      | [$\\][A-Za-z]\w*                               # a variable or a macro
    )
    """,
    re.VERBOSE | re.ASCII,
)
# A stand-in takes with it the letters that touch it, as in `Node`s.
_TOUCHING = re.compile(rf"(?:(?<![A-Za-z0-9])[A-Za-z0-9]+)?(?:{STAND_IN}[A-Za-z0-9]*)+")
# A sentence may go on after these, and does if the next letter is small.
_MAY_GO_ON = re.compile(r"(?:\b(?:etc|cf|al|approx|incl|resp|\w)\.|\.\.|[^.\s])\s*$")


def split(passage: Passage) -> Iterator[Passage]:
    passage = passage.substitute(_INVISIBLE, "").substitute(_SPACE, " ")
    for pattern in (_QUOTED_CODE, _TECHNICAL, _TOUCHING):
        passage = passage.substitute(pattern, STAND_IN)
    text, start = passage.text, 0
    for end in [*(found["end_index"] for found in get_sentence_boundaries("en", text)), len(text)]:
        if not (
            text[end : end + 1].islower() and _MAY_GO_ON.search(text, max(start, end - 12), end)
        ):
            yield from _pieces(passage, start, end)
            start = end


def _pieces(passage: Passage, start: int, end: int) -> Iterator[Passage]:
    text, long = passage.text, end - start > LONGEST
    while start < end:
        stop = end
        if end - start > LONGEST:
            middle, limit = start + LONGEST // 2, start + LONGEST
            cuts = (text.rfind(mark, middle, limit) + 1 for mark in ("; ", ", ", " "))
            stop = next(filter(None, cuts), limit)
        piece = text[start:stop]
        if any(character.isalpha() for character in piece):
            yield passage.cut(
                start + piece.startswith(" "), stop - piece.endswith(" "), fragment=long
            )
        start = stop
