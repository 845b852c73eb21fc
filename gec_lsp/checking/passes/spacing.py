"""The space between Chinese and Latin letters or digits, by the setting or by the document."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from gec_lsp.checking.passes.prose import Found, Prose
from gec_lsp.checking.passes.rules import LIKELY, pattern
from gec_lsp.checking.passes.usage import is_clear_majority
from gec_lsp.checking.passes.words import is_quoted
from gec_lsp.core.codes import CONSISTENCY
from gec_lsp.core.edit import Edit
from gec_lsp.core.text import HANZI, Span
from gec_lsp.prose.passage import Passage

_LATIN = pattern(r"[A-Za-z\d]+(?:[-.][A-Za-z\d]+)*")
_BEFORE, _AFTER = pattern("漢( ?)$"), pattern("( ?)漢")
# Many who space all else close up a date or an ordinal, and a word such as U盘.
_CLOSED = pattern(r"第 ?\d+|\d+ ?[年月日号號时時点點]|(?<![A-Za-z])[A-Z] ?[盘盤恤光股站端]")
_LABEL = pattern(r"(?:^|[图圖表例章节節]|步骤) ?[\d.-]+ $")

# By whether the space is wanted, and whether the setting says so. In English, and in Chinese.
_MESSAGES = {
    (True, False): ("This document mostly puts a space", "本文在中文与{}之间多加空格。"),
    (False, False): ("This document mostly puts no space", "本文在中文与{}之间多不加空格。"),
    (True, True): ("This project puts a space", "本项目在中文与{}之间加空格。"),
    (False, True): ("This project puts no space", "本项目在中文与{}之间不加空格。"),
}


class _Gap(NamedTuple):
    sentence: Passage
    word: Span  # The Latin one, or the number.
    space: Span  # It is empty if there is none.

    @property
    def is_spaced(self) -> bool:
        return self.space.start < self.space.end

    @property
    def is_number(self) -> bool:
        return self.sentence.text[self.word.start].isdigit()

    @property
    def in_source(self) -> Span:
        return self.sentence.source_span(Span(self.space.start - 1, self.space.end + 1))


def finds(prose: Prose) -> Iterator[Found]:
    """It yields the gaps that break the rule. Numbers and Latin words are counted apart."""
    setting = prose.settings.chinese_spacing
    gaps = [
        gap for x in prose.unquoted_sentences if HANZI.search(x.text) for gap in _gaps(prose, x)
    ]
    kinds: dict[tuple[bool, bool], list[_Gap]] = defaultdict(list)
    for gap in gaps:
        if setting != "consistent" or not _is_exempt(gap):
            kinds[gap.is_number, gap.is_spaced].append(gap)
    for (is_number, is_spaced), wrong in kinds.items():
        right = kinds.get((is_number, not is_spaced), [])
        if setting == "consistent":
            # A word has two gaps, so both forms count about twice.
            if is_clear_majority(len(right) // 2, (len(wrong) + 1) // 2):
                yield from _findings(prose, wrong, right[0].in_source)
        elif is_spaced == (setting == "never"):
            yield from _findings(prose, wrong, None)


def _gaps(prose: Prose, sentence: Passage) -> Iterator[_Gap]:
    """It yields the gaps between Chinese and Latin text that hold no markup or line break."""
    text = sentence.text
    for match in _LATIN.finditer(text):
        start, end = word = Span(*match.span())
        for side in _BEFORE.search(text, max(0, start - 2), start), _AFTER.match(text, end):
            if side and _is_plain(prose, sentence, space := Span(*side.span(1))):
                yield _Gap(sentence, word, space)


def _is_plain(prose: Prose, sentence: Passage, space: Span) -> bool:
    between = prose.source[sentence.ends[space.start - 1] : sentence.starts[space.end]]
    return between == space.of(sentence.text)


def _is_exempt(gap: _Gap) -> bool:
    text, (start, end) = gap.sentence.text, gap.word
    is_label = gap.is_number and gap.space.start == end and _LABEL.search(text[: end + 1])
    return bool(is_label or _CLOSED.search(text, max(0, start - 2), end + 2))


def _findings(prose: Prose, gaps: list[_Gap], example: Span | None) -> Iterator[Found]:
    """It yields one finding for both sides of a word."""
    for _, sides in groupby(gaps, key=lambda gap: (id(gap.sentence), gap.word)):
        first, *_, last = [*sides] * 2
        sentence, word = first.sentence, first.word
        if is_quoted(sentence.text, word.start) or prose.language_of(sentence) != "zh":
            continue
        space = " " * (not first.is_spaced)
        left, right = first.space.end == word.start, last.space.start == word.end
        span = Span(min(word.start, first.space.start), max(word.end, last.space.end))
        english, chinese = _MESSAGES[bool(space), not example]
        english += f" between Chinese and {'digits' if first.is_number else 'Latin letters'}."
        chinese = chinese.format("数字" if first.is_number else "西文")
        fix = space * left + word.of(sentence.text) + space * right
        edit = Edit(*span, (fix,), CONSISTENCY + "spacing", english, LIKELY, chinese)
        yield Found(sentence, edit, example)
