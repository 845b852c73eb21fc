"""How many of documentation's own fixes a checker makes, by their kind."""

import re
from collections.abc import Iterable, Iterator, Sequence

from gec_lsp.checking.findings import Finding
from gec_lsp.engines.english.lexicon.spelling import Dictionary
from gec_lsp.lab.corpora.fixes import Fix
from gec_lsp.lab.evaluation.exact_match import is_spelling, judge, summary

_WORD = re.compile("[A-Za-z'’]+")


def by_kind(pairs: Sequence[Fix], findings: Iterable[Sequence[Finding]]) -> Iterator[str]:
    dictionary = Dictionary()

    def is_no_word(fix: Fix) -> bool:
        gone = set(_WORD.findall(fix.source)) - set(_WORD.findall(fix.target))
        return is_spelling(fix) and bool(gone) and not any(map(dictionary.knows, gone))

    verdicts = [judge(*pair) for pair in zip(pairs, findings, strict=True)]
    for name, holds in {
        "all": lambda _: True,
        "spelling": is_spelling,
        "the rest": lambda fix: not is_spelling(fix),
        "typos that are no word": is_no_word,
    }.items():
        yield summary(name, [x for fix, x in zip(pairs, verdicts, strict=True) if holds(fix)])
