"""Brackets and quotation marks that have no partner, or that face the wrong way."""

import re
from collections.abc import Iterator

from gec_lsp.checking.passes.pairs import CLOSER, FAMILY, OPENER, opens, paired
from gec_lsp.checking.passes.prose import Found, Prose
from gec_lsp.checking.passes.rules import LIKELY
from gec_lsp.core.codes import CHINESE_PUNCTUATION
from gec_lsp.core.edit import Edit
from gec_lsp.core.text import Span
from gec_lsp.prose.passage import Passage

# How far off in the source a partner may be, in characters.
_REACH = 1000
# The label of an item, as in `1)`, `b)` or `iv)`.
_LABEL = re.compile(
    r"(?:^|[^A-Za-z\d.])(?:[\d.]{1,5}|[A-Za-z]\d?|[ivx]{2,4}|[一二三四五六七八九十])$"
)
_INTERVAL = re.compile(r"[^,，]{1,24}(?:[,，;]|\.\.)[^,，]{1,24}")
# Other square brackets that stand alone are more often markup or a program's.
_SQUARE_ASIDE = re.compile(r"(?<= )\[[a-z]+ [a-z]+|(?<=[a-z]\])\](?=[ .,])")
_STOP = re.compile(r"[.?!。？！]$")

# Each in English, and in Chinese.
_UNCLOSED = ("The ‘{}’ is never closed.", "{} 缺少配对的后一半。")
_UNOPENED = ("This ‘{}’ has no partner.", "这个 {} 没有配对的另一半。")
_MISMATCHED = ("This pair needs ‘{}’ here.", "这里应当用 {} 才能配对。")


def finds(prose: Prose) -> Iterator[Found]:
    for sentence in prose.sentences:
        text, unpaired = sentence.text, paired(sentence.text).unpaired
        # More than two are a drawing, or a piece of a program.
        if not 0 < len(unpaired) <= 2 or not prose.language_of(sentence):
            continue
        alone = [x for x in unpaired if not _is_intentional(prose, sentence, x)]
        if len(unpaired) == 2 and alone:
            yield from _mismatched(prose, sentence, *unpaired)
        elif alone and (text[alone[0]] not in "[]{}" or _SQUARE_ASIDE.match(text, alone[0])):
            yield from _unpaired(prose, sentence, alone[0])


def _is_intentional(prose: Prose, sentence: Passage, index: int) -> bool:
    text = sentence.text
    if text[index] in ")）" and _LABEL.search(text[:index]):
        return True
    if text[index - 1 : index] in " " and text[index + 1 : index + 2] in " ":
        return True  # It is being named.
    if text[index] in '“”"「」' and (index == 0 or _STOP.search(text[:index])):
        return True  # A quotation of whole sentences may run for many paragraphs.
    return _has_partner(prose.source, sentence.starts[index], text[index], opens(text, index))


def _has_partner(source: str, offset: int, mark: str, forwards: bool) -> bool:
    """It returns whether the source pairs the mark, perhaps in another sentence or a stand-in."""
    ahead, behind = source[offset + 1 : offset + _REACH], source[max(0, offset - _REACH) : offset]
    text = ahead if forwards else behind[::-1]
    if mark == '"':
        return text.count(mark) % 2 == 1
    if mark in "“”":  # As LaTeX writes them.
        text = text.replace("``", "“").replace("''", "”")
    depth = 1
    for other in re.findall(f"[{re.escape(FAMILY[mark].replace(chr(34), ''))}]", text):
        depth += 1 if (other in CLOSER) == forwards else -1
        if not depth:
            return True
    return False


def _mismatched(prose: Prose, sentence: Passage, first: int, last: int) -> Iterator[Found]:
    text = sentence.text
    left, right, inner = text[first], text[last], text[first + 1 : last]
    if FAMILY[left] != FAMILY[right]:
        is_pair = opens(text, first) and not opens(text, last) and '"' not in left + right
        if not is_pair or _INTERVAL.fullmatch(inner):
            return
    elif left not in "“”「」" and (left in OPENER or text[last + 1 : last + 2].isalnum()):
        return
    opener = left if left in CLOSER else OPENER[left]
    for index, mark in ((first, opener), (last, CLOSER[opener])):
        if text[index] != mark and inner.strip():
            yield _found(prose, sentence, index, mark, "R:PUNCT", _MISMATCHED, mark)


def _unpaired(prose: Prose, sentence: Passage, index: int) -> Iterator[Found]:
    text, mark = sentence.text, sentence.text[index]
    if not opens(text, index) or text[index + 1 : index + 2] == mark:
        yield _found(prose, sentence, index, "", "U:PUNCT", _UNOPENED, mark)
    elif stop := _STOP.search(text):
        # A whole sentence, or what someone says, keeps its own mark inside.
        is_speech = stop[0] not in ".。" or text[:index].rstrip().endswith((":", "：", ","))
        inside = index == 0 or (mark in '“"「' and is_speech)
        fix = stop[0] + CLOSER[mark] if inside else CLOSER[mark] + stop[0]
        found = _found(prose, sentence, stop.start(), fix, "M:PUNCT", _UNCLOSED, mark)
        yield found._replace(related=sentence.source_span(Span(index, index + 1)))


def _found(
    prose: Prose,
    sentence: Passage,
    index: int,
    fix: str,
    code: str,
    messages: tuple[str, str],
    named: str,
) -> Found:
    english, chinese = (x.format(named) for x in messages)
    if prose.language_of(sentence) == "zh":
        edit = Edit(index, index + 1, (fix,), CHINESE_PUNCTUATION, english, LIKELY, chinese)
        return Found(sentence, edit)
    return Found(sentence, Edit(index, index + 1, (fix,), code, english, LIKELY))
