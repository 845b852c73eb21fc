"""Scoring findings against a copy editor's marks, in any language, as the corpus's README does."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from rapidfuzz.distance import Postfix, Prefix

from gec_lsp.checking.document import DocumentCheck
from gec_lsp.checking.findings import Finding
from gec_lsp.checking.workers import CachedWorker, Workers
from gec_lsp.core.text import Span, replace
from gec_lsp.lab.corpora.fixes import FORMAT
from gec_lsp.lab.corpora.proofread import Mark, Proofread

# A finding that is neither right nor an alarm is near a mistake, but mends it otherwise.
Verdict = Literal["right", "other", "alarm"]
_LETTER = re.compile("[A-Za-z'’]")


class Fix(NamedTuple):
    span: Span
    new: str | None  # None for a finding that has no fix.


class Scored(NamedTuple):
    verdicts: list[Verdict]  # For each fix.
    mistakes: list[tuple[Mark, bool]]  # Each with whether it is mended.


def checked(
    workers: CachedWorker | Workers, sentence: Proofread, model: bool = True
) -> DocumentCheck:
    """It returns the finished check of a sentence, made as that of a user's document is."""
    check = DocumentCheck(workers, sentence.text, FORMAT, only=lambda span: model)
    return check.finish(lambda *_: None)


def first_fixes(findings: Iterable[Finding]) -> list[Fix]:
    kept = (x for x in findings if not x.code.startswith("consistency/"))
    return [Fix(Span(x.start, x.end), next(iter(x.replacements), None)) for x in kept]


def _trimmed(text: str, fix: Fix) -> Fix:
    """It returns the fix cut down to the words that it changes."""
    if fix.new is None:
        return fix
    old, new = fix.span.of(text), fix.new

    def inside_a_word(before: int, after: int) -> bool:
        return any(len(_LETTER.findall(x[before : after or None])) == 2 for x in (old, new))

    head = Prefix.similarity(old, new)
    while head and inside_a_word(head - 1, head + 1):
        head -= 1
    tail = Postfix.similarity(old[head:], new[head:])
    while tail and inside_a_word(-tail - 1, -tail + 1):
        tail -= 1
    return Fix(Span(fix.span.start + head, fix.span.end - tail), new[head : len(new) - tail])


def _are_near(this: Span, that: Span) -> bool:
    return max(this.start, that.start) - min(this.end, that.end) <= 1


def score(sentence: Proofread, fixes: Sequence[Fix]) -> Scored:
    text, (first, *others) = sentence.text, sentence.readings
    fixes = [_trimmed(text, fix) for fix in fixes]

    def result(made: Iterable[Fix | Mark]) -> str:
        return replace(text, [(x.span, x.new) for x in made if x.new is not None]).replace("’", "'")

    def correcting(mark: Mark) -> set[Fix]:
        near, wanted = [x for x in fixes if _are_near(x.span, mark.span)], result([mark])
        alone = {x for x in fixes if result([x]) == wanted}
        return alone or (set(near) if result(near) == wanted else set())

    marks = [mark for reading in sentence.readings for mark in reading]
    right = {fix for mark in marks for fix in correcting(mark)}
    near = {fix for fix in fixes if any(_are_near(fix.span, mark.span) for mark in marks)}
    mistakes = []
    for mark in (x for x in first if x.sure):
        seconds = [x for x in (others or [first])[0] if x.sure and _are_near(x.span, mark.span)]
        if seconds:
            mistakes.append((mark, any(map(correcting, [mark, *seconds]))))
    return Scored(
        ["right" if x in right else "other" if x in near else "alarm" for x in fixes], mistakes
    )


class Totals(NamedTuple):
    verdicts: Counter[Verdict]
    mistakes: Counter[str]  # By kind.
    mended: Counter[str]
    alarm_rate: float  # In 100 edited sentences.

    @property
    def recall(self) -> float:
        return 100 * self.mended.total() / max(1, self.mistakes.total())

    @property
    def precision(self) -> float:
        return 100 * self.verdicts["right"] / max(1, self.verdicts.total())

    def __str__(self) -> str:
        return (
            f"{self.recall:.1f}% of {self.mistakes.total()} mended;"
            f" {self.precision:.1f}% of {self.verdicts.total()} findings right, and"
            f" {self.verdicts['alarm']} alarms; {self.alarm_rate:.2f} in 100 edited sentences"
        )


def totals(sentences: Sequence[Proofread], fixes: Iterable[Sequence[Fix]]) -> Totals:
    scores = [score(*pair) for pair in zip(sentences, fixes, strict=True)]
    edited = [x for x, y in zip(scores, sentences, strict=True) if y.register == "edited"]
    return Totals(
        Counter(verdict for x in scores for verdict in x.verdicts),
        Counter(mark.kind for x in scores for mark, _ in x.mistakes),
        Counter(mark.kind for x in scores for mark, is_mended in x.mistakes if is_mended),
        100 * sum(x.verdicts.count("alarm") for x in edited) / max(1, len(edited)),
    )


def by_kind(sentences: Sequence[Proofread], findings: Sequence[Sequence[Finding]]) -> Iterator[str]:
    found = totals(sentences, map(first_fixes, findings))
    yield f"  all: {found}"
    for kind, count in found.mistakes.most_common():
        yield f"  {kind}: {100 * found.mended[kind] / count:.1f}% of {count} mended"
