"""Letters that LaTeX writes as commands, as in `G\\"odel` and `Gau\\ss`."""

import re

from gec_lsp.core.stand_ins import StandIn
from gec_lsp.prose.builder import PassageBuilder

# TeX drops the space after a command's name, so `Mart\'\i n` is one word.
_LETTER = r"\\(?:[ijloLO]|ss|ae|AE|oe|OE|aa|AA|dh|DH|th|TH|dj|DJ|ng|NG)(?![A-Za-z])(?:\{\}|\ *+)"
_ACCENTED = rf"""{_LETTER} | \\(?:['`^"~=.]|[bcdHkrtuv](?![A-Za-z]))\ *+
    (?:\{{\ *+(?:{_LETTER}|[A-Za-z]{{0,2}})\ *+\}} | {_LETTER} | [A-Za-z])"""
ACCENT = re.compile(_ACCENTED, re.VERBOSE)
_LONGEST = 24
_REST_OF_WORD = re.compile(rf"(?:{_ACCENTED}|[A-Za-z{{}}]){{1,{_LONGEST}}}+", re.VERBOSE)
_MARKS = re.compile(r"\\(?:[^A-Za-z]|[bcdHkrtuv](?![A-Za-z]))?|[{} ]")
_WORD_SO_FAR = re.compile(r"[A-Za-z]*\Z")


def read(builder: PassageBuilder, accent: re.Match[str]) -> int:
    """It returns where reading goes on. The letters around join the accent's stand-in later."""
    before = _WORD_SO_FAR.search(builder.tail(_LONGEST))
    rest = _REST_OF_WORD.match(builder.source, accent.start())
    assert before and rest
    builder.stand_in(*accent.span(), meaning=StandIn("name", before[0] + _MARKS.sub("", rest[0])))
    return accent.end()
