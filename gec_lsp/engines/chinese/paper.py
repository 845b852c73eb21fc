"""The paper's tagger: words and their parts of speech, its 25 templates, and O, R, M, S and D."""

import re
from collections.abc import Iterable, Iterator, Sequence

from gec_lsp.core.text import Span
from gec_lsp.engines.chinese.crf import Features, Marginals
from gec_lsp.engines.chinese.tags import SPANNING, Mistake, Suspect
from gec_lsp.engines.chinese.words import Word, segment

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
# Table 1's tags, by the first letter of jieba's.
_CKIP = {
    letter: tag
    for tag, letters in {
        "A": "b",
        "ADV": "dz",
        "C": "c",
        "DET": "m",
        "M": "q",
        "N": "nrst",
        "P": "p",
        "POST": "f",
        "T": "euy",
        "Vi": "ail",
        "Vt": "v",
    }.items()
    for letter in letters
}
# CKIP, which the paper used, cuts off function words that jieba leaves attached.
_ATTACHED = re.compile(
    "(.+)([了的])|([很太不没我你他她也都就])(.+)|([一这那两三每几])([个张件本次种家位条些].*)"
)
_WHOLE = frozenset(
    "为了 除了 目的 真的 别的 不了 我们 你们 他们 她们 太太 太阳 没有 不过 不但 不错 不同 不要 不管"
    " 很多".split()
)


def terms(text: str) -> list[Word]:
    """It returns the words, and one more for the end, where a word can be missing too."""
    words, at = [], 0
    for word in segment(text):
        attached = not word.is_name and word.text not in _WHOLE and _ATTACHED.fullmatch(word.text)
        for part in [y for x in attached.groups("") for y in segment(x)] if attached else [word]:
            words.append(Word(at, at + len(part.text), part.text, _CKIP.get(part.pos[0], part.pos)))
            at += len(part.text)
    return [*words, Word(at, at + 1, "", "end")]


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
    """It returns each word's tag. M goes on the word after the gap."""
    marked = [(Span(x.start, max(x.end, x.start + 1)), x.kind) for x in mistakes]
    return [
        next((kind for span, kind in marked if span.overlaps(word.span)), "O") for word in words
    ]


def suspects(words: Sequence[Word], marginals: Sequence[Marginals]) -> Iterator[Suspect]:
    """It yields each run of words whose tag is likelier inside it than on either side."""
    for first, (word, chances) in enumerate(zip(words, marginals, strict=True)):
        if "M" in chances:
            yield Suspect(word.start, word.start, "M", chances["M"])
        for kind in SPANNING:
            inside, before = 1.0, marginals[first - 1].get(kind, 0.0) if first else 0.0
            for last in range(first, len(words) - 1):
                if (inside := min(inside, marginals[last].get(kind, 0.0))) <= before:
                    break
                if (lead := inside - max(before, marginals[last + 1].get(kind, 0.0))) > 0:
                    yield Suspect(word.start, words[last].end, kind, lead)
