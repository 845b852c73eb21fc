"""Cutting a passage into sentences, with stand-ins for what is not prose in any format."""

import re
from collections.abc import Container, Iterable, Iterator
from dataclasses import replace

from sentencex import get_sentence_boundaries

from gec_lsp.core.text import HAN, STAND_IN
from gec_lsp.prose import normalisation
from gec_lsp.prose.continuation import with_continuations
from gec_lsp.prose.masks import masked
from gec_lsp.prose.meanings import with_meanings
from gec_lsp.prose.passage import Passage

# A longer sentence is checked in pieces.
LONGEST = 400

_SPACE = re.compile(r"\s+")
# Chinese and Japanese have no spaces, so a hard wrap stands for none.
_MARK = "[\u3001-\u3003\u3008-\u301f\uff01-\uff0f\uff1a-\uff1f]"
_UNSPACED = f"(?:{HAN}|[\u3041-\u30ff])"
_UNSPACED_WRAP = re.compile(
    rf"""
    (?<={_MARK}) [^\S\n]*+\n\s*+
  | (?<=\S) [^\S\n]*+\n\s*+ (?={_MARK})
  | (?<={_UNSPACED}) [^\S\n]*+\n\s*+ (?={_UNSPACED}|[“”‘’…—·])
  | (?<=[“”‘’…—·]) [^\S\n]*+\n\s*+ (?={_UNSPACED})
    """,
    re.VERBOSE,
)
_QUOTED_CODE = re.compile(
    r"""
    `{1,3}[^`]{1,200}`{1,3}
  | \{\{[^{}]{0,400}\}\} | \{%[^{}]{0,400}%\}          # a shortcode, or a template's tag
  | \[\^[^][ ]{1,40}\] | \[\[[^][]{1,200}\]\]          # a footnote's mark, or a wiki link
  | \[[^][]{0,200}\]\([^() ]{1,400}\)                  # a link, where the format has none
  | \[[^][]{0,200}\]\([^()]{1,200}\.[a-z]{2,4}\)       # or where a space has broken it
    """,
    re.VERBOSE,
)
# No space ends an address in a Chinese sentence. A name is part of it only if a Chinese character
# touches a separator or the extension, which tells `docs/安装.md` from `TCP/IP协议`.
_NAME = rf"(?:[\w.-]|{HAN})"
_SUFFIX = "(?:md|txt|pdf|docx?|xlsx?|pptx?|csv|html?|json|png|jpe?g|gif|svg|mp[34]|zip|py)"
_CHINESE_ADDRESS = re.compile(
    rf"""
    (?<![\w./\\~-])(?:
        (?:[a-z]{{2,12}}://|www\.)[!#-;=?-~]{{1,200}}(?<=[/=\#_:-]){HAN}
        (?:(?:[!#-+\--;=?-~]|{HAN})*(?:[\w/]|{HAN}))?
      | (?:(?<!{HAN})[/\\]|(?:~|\.\.?|[A-Z]:)[/\\]|/(?=\w+/)) (?:{_NAME}{{1,30}}[/\\]){{0,12}}
        (?:{HAN}{_NAME}{{0,30}}\.[a-z]\w*|{HAN}{{1,8}}(?!{HAN})[\w/\\.-]*(?<!\.))
      | (?:[\w.-]{{1,40}}|(?<!{HAN}){HAN}{{1,4}}(?=/{_NAME}{{0,30}}{HAN}[./]))[/\\]
        (?:[\w.-]{{1,40}}[/\\]){{0,12}} (?={HAN}|[\w-]{{1,30}}{HAN}{{1,12}}[./\\])
        (?:{_NAME}{{1,30}}[/\\]){{0,12}} {_NAME}{{1,30}}\.[a-z]\w*
      | (?<=[\s"'“‘「《(（：]) [\w-]{{0,30}} {HAN} {_NAME}{{0,12}} \.{_SUFFIX}(?!\w)
    )
    """,
    re.VERBOSE | re.ASCII,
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
      | (?:\w{2,40}|[a-z](?=\.\w\w))(?:\.[a-z]\w*)+(?:\(\))?  # a file, a host or a member
      | (?<![\w.])\*?\.[a-z]\w+                        # an extension
      | [A-Za-z][\w.-]{0,40}=[\w./:-]*\w               # a key and its value
      | [\w-]{1,40}/[\w.-]{1,60}\#\d+                  # another repository's issue
      | (?=\d*+[a-f]++\d)[0-9a-f]{7,}+(?!\w)            # a short hash
      | \w+\(\) | [A-Za-z0-9]*_\w* | [a-z]+[A-Z]\w*    # an identifier
      | [$\\][A-Za-z]\w*                               # a variable or a macro
    )
    """,
    re.VERBOSE | re.ASCII,
)
# A stand-in takes with it the letters that touch it, as in `Node`s.
_TOUCHING = re.compile(rf"(?:(?<![A-Za-z0-9])[A-Za-z0-9]+)?(?:{STAND_IN}[A-Za-z0-9]*)+")
# A sentence may go on after these, and does if the next letter is small.
_MAY_CONTINUE = re.compile(r"(?:\b(?:etc|cf|al|approx|incl|resp|\w)\.|\.\.|[^.\s])\s*$")
# A stop with what closes after it. A quoted title or remark may be the middle of a sentence.
_CHINESE_STOP = re.compile(
    r"""[。！？｡][。！？｡!?]*+(?:[”’」』）】〕)\]]++(?![，、；：。的ぁ-ゖ])|(?![”’」』）】〕)\]》〉]))"""
)
_STOPS_HIDDEN = str.maketrans("。！？｡", "，，，，")
# The splitter's time grows with the square of the unclosed quotation marks that it sees at once.
_WINDOW = 4000


def sentences_of(
    source: str, passages: Iterable[Passage], words: Container[str] = ()
) -> Iterator[Passage]:
    """It yields the passages' sentences. `words` count as prose, however technical they look."""
    for passage, continues in with_continuations(source, map(normalisation.cleaned, passages)):
        for number, sentence in enumerate(_split(passage, words)):
            sentence = with_meanings(source, masked(normalisation.without_all_caps(sentence)))
            yield replace(sentence, fragment=True) if continues and not number else sentence


def _split(passage: Passage, words: Container[str]) -> Iterator[Passage]:
    passage = passage.substitute(_UNSPACED_WRAP, "").substitute(_SPACE, " ")
    passage = without_technical_text(passage, words)
    start = 0
    for end in _ends(passage.text):
        yield from _pieces(passage, start, end)
        start = end
        if passage.room:  # Its sentences cannot all take it.
            passage = replace(passage, room=0)


def without_technical_text(passage: Passage, words: Container[str] = ()) -> Passage:
    for pattern in (_QUOTED_CODE, _CHINESE_ADDRESS, _TECHNICAL, _TOUCHING):
        spans = [x.span() for x in pattern.finditer(passage.text) if x[0] not in words]
        passage = passage.replace(spans, STAND_IN)
    return passage


def _ends(text: str) -> Iterator[int]:
    start = 0
    for stop in _CHINESE_STOP.finditer(text):
        if stop.start() < start:
            continue
        # A straight quotation mark closes only if one is open.
        end = stop.end() + (
            text.startswith('"', stop.end()) and text.count('"', start, stop.end()) % 2
        )
        yield from _western_ends(text, start, end)
        start = end
    yield from _western_ends(text, start, len(text))


def _western_ends(text: str, start: int, stop: int) -> Iterator[int]:
    while start < stop:
        limit = min(start + _WINDOW, stop)
        window = text[start:limit].translate(_STOPS_HIDDEN)
        found = [start + x["end_index"] for x in get_sentence_boundaries("en", window)]
        ends = [end for end in found if end < limit and not _continues(text, end)]
        yield from ends
        start = ends[-1] if limit < stop and ends and ends[-1] > limit - _WINDOW // 2 else limit
    yield stop


def _continues(text: str, end: int) -> bool:
    if text[end - 1] == "." and (text[end].isascii() or text[end] == STAND_IN):
        return True  # A dot inside a name.
    return text[end].islower() and bool(_MAY_CONTINUE.search(text, max(0, end - 12), end))


def _pieces(passage: Passage, start: int, end: int) -> Iterator[Passage]:
    text, long = passage.text, end - start > LONGEST
    while start < end:
        stop = end
        if end - start > LONGEST:
            middle, limit = start + LONGEST // 2, start + LONGEST
            cuts = (
                text.rfind(mark, middle, limit) + 1 for mark in ("；", "; ", "，", ", ", "、", " ")
            )
            stop = next(filter(None, cuts), limit)
        piece = text[start:stop]
        if any(character.isalpha() for character in piece):
            yield passage.cut(
                start + piece.startswith(" "), stop - piece.endswith(" "), fragment=long
            )
        start = stop
