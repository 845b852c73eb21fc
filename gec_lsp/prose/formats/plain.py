"""Plain text: paragraphs between blank lines, and lists as people type them."""

import re

from gec_lsp.core.text import HAN, HANZI
from gec_lsp.prose.builder import PassageBuilder
from gec_lsp.prose.directives import SWITCH, is_bare
from gec_lsp.prose.formats import not_prose
from gec_lsp.prose.passage import Passage
from gec_lsp.prose.scanning import ends_mid_sentence, indent_of, lines

_NUMBER = r"(?:\d{1,3}|[一二三四五六七八九十]{1,3})"
_ITEM = (
    rf"(?:[-*+•#]+|\d{{1,3}}[.)])\s+|(?:{_NUMBER}[、）]|（{_NUMBER}）|\d{{1,3}}[.．](?={HAN}))\s*"
)
_MARKER = re.compile(rf"\s*(?:>\s*)*(?P<item>{_ITEM})?")
# Plain text has no comments, so a switch is a line that holds no other word.
_SWITCH_LINE = re.compile(rf"\W*{SWITCH.pattern}\W*", SWITCH.flags)
# A line this short that is followed by a capital is a title or a greeting, not a hard wrap.
_SHORT_LINE = 40
_SENTENCE = re.compile(rf"""(?:[\w)][.!?]["'”’)]*|[。！？，；：”]|{HAN})\s*$""")
_SIGN_OF_CODE = re.compile(r"""[]=(){}[<>$_"]|:\s*$|^\s*(?:import|from|pip|npm|git|SELECT)\b""")
_STRING = re.compile(r"""(?:\w\(|= ?)["']""")


def passages(source: str) -> list[Passage]:
    builder, previous = PassageBuilder(source), ""
    code: int | None = None  # The indent of the line of code that the present lines are under.
    for start, end in lines(source):
        marker = _MARKER.match(source, start, end)
        assert marker  # Every part of the pattern is optional.
        line = source[marker.end() : end]
        if switch := _SWITCH_LINE.fullmatch(line):
            builder.switch(start, end)
            if not is_bare(switch):
                continue
        prose = not switch and any(character.isalnum() for character in line)
        indent = indent_of(source[start:end])
        if prose and (code is None or indent <= code):
            wrapped = not builder.is_empty and not marker["item"] and _is_wrapped(previous)
            code = indent if not wrapped and _is_code(line) else None
        prose = prose and code is None
        indented = marker[0].startswith("\N{IDEOGRAPHIC SPACE}")
        if not prose or marker["item"] or indented or _is_title(previous, line):
            builder.end(fragment=bool(marker["item"]))
        if prose:
            builder.copy_line(marker.end(), end)
        previous = line
    return builder.finish()


def _is_code(line: str) -> bool:
    """It returns whether a line is code, which takes more evidence here than in a comment."""
    hinted = _SIGN_OF_CODE.search(line) and not _SENTENCE.search(line[-40:])
    return bool(hinted or _STRING.search(line)) and not_prose.is_code(line.strip())


def _is_wrapped(line: str) -> bool:
    return ends_mid_sentence(line) or (len(line) >= _SHORT_LINE and line.rstrip()[-1:].isalpha())


def _is_title(line: str, following: str) -> bool:
    if HANZI.match(line[-1:]):
        # Chinese has no capitals, but a wrap would have filled this line from the next.
        short = len(line) < _SHORT_LINE // 2 and len(following) > 2 * len(line) + 4
        return short and not ends_mid_sentence(line) and not {*"，。；"} & {*line}
    if line.endswith("-") or (line.isupper() and following.isupper()):
        return False
    return len(line) < _SHORT_LINE and following[:1].isupper() and not _ends_in_short_word(line)


def _ends_in_short_word(line: str) -> bool:
    """It returns whether the line ends in a short word, as no title does."""
    last = line.rstrip().rpartition(" ")[2]
    return last.isalpha() and last.islower() and len(last) <= 4
