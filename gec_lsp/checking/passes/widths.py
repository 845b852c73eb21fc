"""Half-width marks in Chinese sentences. Those of Latin text, numbers and formulas stay."""

from collections.abc import Iterator
from typing import NamedTuple

from gec_lsp.checking.passes.pairs import paired
from gec_lsp.checking.passes.prose import Found, Prose
from gec_lsp.checking.passes.rules import LIKELY, SURE, pattern
from gec_lsp.core.codes import CHINESE_PUNCTUATION
from gec_lsp.core.edit import Edit
from gec_lsp.core.text import HANZI, STAND_IN, Span
from gec_lsp.prose.passage import Passage

_WIDE = dict(zip(",;:?!()", "，；：？！（）", strict=True))
# A Chinese message names the marks: quoted, they would be lost among its own.
_NAMES = """逗号,， 顿号、 分号;； 冒号:： 问号?？ 叹号!！ 句号.。． 括号()（） 引号"“”「」"""
_NAME_OF = {mark: entry[:2] for entry in _NAMES.split() for mark in entry[2:]}
_HALF_WIDTH = pattern(r"[,;:?!.()\"]")
_MARK = pattern(r"(?<![,;:?!.])[,;:?!.](?![,;:?!.])")
_CHINESE_BEFORE = pattern(r"(?:漢[)\"]?|[）”》」】]) ?$")
_CHINESE_AFTER = pattern(r" ?(?:[(\"]?漢|[（“《「【])")
_ITEM_BEFORE = pattern(r"[\w§)\]%+#] ?$")
# An emoticon, an emoji's name, an operator or an address.
_NO_MARK_AFTER = pattern(r"-?[)(](?![\w§])|[DP](?![A-Za-z\d])|[a-z_+\d]+:|[=/\\]")
_EMOJI_BEFORE = pattern(r":[a-z_+\d]+$")
_INTERVAL = pattern(r"[\[(][ -(*-\\^-~§∞]+")
_ABBREVIATION = pattern(
    r"(?:\d|\b(?:[A-Za-z]|etc|al|vs|Inc|Ltd|Co|No|Dr|Mr)|(?:^|\W)[一二三四五六七八九十]+)$"
)
_ENGLISH_BEFORE = pattern(r"[A-Za-z] [a-z]+\.?$")
_ENGLISH_AFTER = pattern(r" ?(?:[a-z]+ [a-z]|(?:19|20)\d\d|world)")
_LIST_GOES_ON = pattern(r" ?[ -+\--~§]+?(?:,(?! ?漢)|、|[和或与與及等]|以及|[。）)]|$)")
_CLAUSE_ENDS = pattern(r"(?:[为為是于於成到][ -+\--~§]+|\))$")
# In the others, inline markup is known by the spaces around it.
_SPACES_ARE_FREE = ("markdown", "mdx", "jupyter", "html", "latex", "plaintext")
_MIN_STOPS = 3


class _Change(NamedTuple):
    offset: int
    fixes: str  # A mark each, best first.
    safe: bool


def finds(prose: Prose) -> Iterator[Found]:
    texts = [x for x in prose.sentences if HANZI.search(x.text)]
    stop = _full_stop([x.text for x in texts])
    quotes = "「」" if texts and prose.script == "traditional" and "“" not in prose.source else "“”"
    starts = {x.starts[0] for x in texts}
    for sentence in texts:
        if _HALF_WIDTH.search(sentence.text) and prose.language_of(sentence) == "zh":
            for change in _changes(prose, sentence, stop, quotes):
                edit, end = _edit(prose, sentence, change), sentence.ends[-1]
                is_spaced = prose.source.startswith(" ", end) and end + 1 in starts
                is_last = edit.end == len(sentence.text) and not sentence.in_grid
                yield Found(sentence, edit, takes_space=is_last and is_spaced)


def _full_stop(texts: list[str]) -> str:
    """It returns the document's full stop, or "" if that is ".", as in mathematics."""
    stops, dots, wide_dots = (sum(x[-1] == mark for x in texts) for mark in "。.．")
    if wide_dots > stops:
        return "．"
    is_style = not stops and dots >= _MIN_STOPS and any("，" in x for x in texts)
    return "" if is_style else "。"


def _changes(prose: Prose, sentence: Passage, stop: str, quotes: str) -> Iterator[_Change]:
    text = sentence.text
    pairs, unpaired = paired(text)
    # An interval, such as `[0, 1)`.
    verbatim = [Span(*x.span()) for index in unpaired if (x := _INTERVAL.match(text, index))]
    for start, end in pairs:
        changes = list(_pair_changes(text, start, end, quotes))
        if any(prose.follows_address(sentence, x.offset) for x in changes):
            continue
        yield from changes
        inner = text[start + 1 : end]
        if not (changes or text[start] in "（【") and (
            text[start] < "~" or not HANZI.search(inner)
        ):
            verbatim.append(Span(start, end))
    for match in _MARK.finditer(text):
        index = match.start()
        if any(x.start < index < x.end for x in verbatim) or prose.follows_address(sentence, index):
            continue
        if change := _mark_change(text, index, stop, prose.is_document):
            yield change


def _pair_changes(text: str, start: int, end: int, quotes: str) -> Iterator[_Change]:
    marks, inner, head = text[start] + text[end], text[start + 1 : end], text[:start]
    if marks in ("（)", "(）"):
        index = end if marks[1] == ")" else start
        yield _Change(index, _WIDE[text[index]], True)
    elif marks == "()" and HANZI.search(inner):
        last = head.rstrip()[-1:]
        after_name = last.isascii() and last.isalnum()
        # A parameter's type, as in `eps (float, 可选)`, belongs to the Latin text before it.
        if not (after_name and inner[0].isascii() and not HANZI.search(head)):
            is_call = after_name and head[-1].islower()
            yield from (_Change(x, _WIDE[text[x]], not is_call) for x in (start, end))
    elif marks in ('""', '“"', '"”') and HANZI.search(inner):
        if set(head) & set("={[") or not HANZI.search(head + text[end:]):
            return
        # The marks may be those of a string in a program, so the writer has to look.
        wide = quotes if marks == '""' else "“”"
        sides = zip((start, end), wide, strict=True)
        yield from (_Change(index, mark, False) for index, mark in sides if text[index] == '"')


def _mark_change(text: str, index: int, stop: str, is_document: bool) -> _Change | None:
    mark, head, tail = text[index], text[:index], text[index + 1 :]
    left, right = bool(_CHINESE_BEFORE.search(head[-3:])), bool(_CHINESE_AFTER.match(tail))
    if not (left or _ITEM_BEFORE.search(head[-2:])) or tail[:1] in tuple("，。；"):
        return None
    if head[-1] == " " and tail[:1] == " " and left:
        return None  # It is being named, as in `用 , 分隔`.
    ends = not tail.strip("”）)」")
    if mark == ".":
        is_stop = (right or ends or (left and tail[0] == " ")) and not _ABBREVIATION.search(head)
        is_sure = bool(left and (ends or tail[0] == " "))
        return _Change(index, stop, is_sure) if stop and is_stop and head[-1] != " " else None
    if mark in ":;" and (_NO_MARK_AFTER.match(tail) or _EMOJI_BEFORE.search(head)):
        return None
    if mark == ":":
        return _colon_change(head, tail, left, right, is_document)
    if left or right or (ends and HANZI.search(head) and not _ENGLISH_BEFORE.search(head)):
        return _Change(index, _WIDE[mark], left or right)
    return _list_change(head, tail) if mark == "," else None


def _colon_change(
    head: str, tail: str, left: bool, right: bool, is_document: bool
) -> _Change | None:
    """It returns a colon's change, or None if it joins the parts of a value: `主机:端口`."""
    spaced, is_label = tail[:1] in " ", not HANZI.search(head)
    if is_label and not is_document:
        return None  # Tools read `fix:` in a commit, and `TODO:` in a comment.
    if left or (spaced and (right or is_label or not tail)) or (right and head[-1] == STAND_IN):
        return _Change(len(head), "：", spaced and (left or right))
    return None


def _list_change(head: str, tail: str) -> _Change | None:
    """It returns the change of a comma between two Latin words, numbers or pieces of code."""
    is_data = tail[:1] != " " and STAND_IN not in (head[-1], tail[:1])
    if is_data or _ENGLISH_BEFORE.search(head) or _ENGLISH_AFTER.match(tail):
        return None
    is_list = _LIST_GOES_ON.match(tail) or not _CLAUSE_ENDS.search(head)
    return _Change(len(head), "、，" if is_list else "，、", False)


def _edit(prose: Prose, sentence: Passage, change: _Change) -> Edit:
    """It returns the edit, which takes the spaces nearby, since a full-width mark has its own."""
    index, text = change.offset, sentence.text

    def is_spare(space: int, beyond: int) -> bool:
        if text[space : space + 1] != " " or text[index] == '"':
            return False
        if space > index and text[beyond : beyond + 1] in tuple(",;:?!.()-–—"):
            return False  # It is the next mark's.
        reach = (index, space) if prose.format in _SPACES_ARE_FREE else (index, beyond)
        return 0 <= beyond < len(text) and prose.is_verbatim(
            sentence, Span(min(reach), max(reach) + 1)
        )

    span = Span(index - is_spare(index - 1, index - 2), index + 1 + is_spare(index + 1, index + 2))
    wrong, right = text[index], change.fixes[0]
    return Edit(
        *span,
        tuple(change.fixes),
        CHINESE_PUNCTUATION,
        f"Chinese takes the full-width ‘{right}’, not ‘{wrong}’.",
        SURE if change.safe else LIKELY,
        f"这里应使用全角{_NAME_OF[right]}，而不是半角{_NAME_OF[wrong]}。",
        safe=change.safe,
    )
