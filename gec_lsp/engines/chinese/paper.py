"""The paper's tagger: words and their parts of speech, its 25 templates, and O, R, M, S and D."""

from collections.abc import Iterable, Iterator, Sequence

from gec_lsp.engines.chinese.crf import Features, Marginals
from gec_lsp.engines.chinese.tags import SPANNING, Mistake, Suspect
from gec_lsp.engines.chinese.words import Word, segment
from gec_lsp.text import Span

_TERM, _POS = 0, 1
# Table 13, in its order. A template joins cells, each given by its row and its column.
TEMPLATES = (
    ((0, _TERM), (0, _POS)),
    *(
        ((0, own), *((row, column) for column in columns))
        for row in (-1, -2, 1, 2)
        for own, columns in (
            (_TERM, [_TERM]),
            (_TERM, [_POS]),
            (_POS, [_TERM]),
            (_POS, [_POS]),
            (_TERM, [_TERM, _POS]),
            (_POS, [_TERM, _POS]),
        )
    ),
)
# A neighbour belongs to a word's span if its tag is nearly as likely.
_NEARLY = 0.7


def terms(text: str) -> list[Word]:
    """With one more for the end, where a word can be missing too."""
    return [*segment(text), Word(len(text), len(text) + 1, "", "end")]


def features(words: Sequence[Word]) -> list[Features]:
    def cell(index: int, column: int) -> str:
        if not 0 <= index < len(words):
            return "_"
        return words[index].pos if column == _POS else words[index].text

    return [
        {
            f"{number}:{'/'.join(cell(index + row, column) for row, column in template)}": 1.0
            for number, template in enumerate(TEMPLATES)
        }
        for index in range(len(words))
    ]


def tags(words: Sequence[Word], mistakes: Iterable[Mistake]) -> list[str]:
    """M goes on the word after the gap."""
    marked = [(Span(x.start, max(x.end, x.start + 1)), x.kind) for x in mistakes]
    return [
        next((kind for span, kind in marked if span.overlaps(Span(word.start, word.end))), "O")
        for word in words
    ]


def suspects(words: Sequence[Word], marginals: Sequence[Marginals]) -> Iterator[Suspect]:
    for index, (word, chances) in enumerate(zip(words, marginals, strict=True)):
        if "M" in chances:
            yield Suspect(word.start, word.start, "M", chances["M"])
        for kind in (kind for kind in SPANNING if kind in chances and word.text):
            first = last = index
            while first and marginals[first - 1].get(kind, 0.0) >= _NEARLY * chances[kind]:
                first -= 1
            while words[last + 1].text and (
                marginals[last + 1].get(kind, 0.0) >= _NEARLY * chances[kind]
            ):
                last += 1
            yield Suspect(words[first].start, words[last].end, kind, chances[kind])
