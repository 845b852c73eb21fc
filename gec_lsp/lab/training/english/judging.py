"""A pack's edits on development data, each judged right or wrong."""

import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from gec_lsp.core.progress import Report, counted
from gec_lsp.core.text import replace
from gec_lsp.engines.english.edits.words import split_words
from gec_lsp.engines.english.engine import English
from gec_lsp.engines.english.evidence import SMALL, Evidence
from gec_lsp.engines.english.propose.typos import TYPO, guesses
from gec_lsp.lab.corpora.fixes import FORMAT, Fix
from gec_lsp.lab.corpora.m2 import Annotated, detokenise
from gec_lsp.lab.corpora.proofread import Proofread
from gec_lsp.lab.corpora.prose import with_stand_ins
from gec_lsp.lab.evaluation import proofread
from gec_lsp.lab.evaluation.english import clean_prose
from gec_lsp.lab.evaluation.english.errant_scores import (
    annotate,
    first_fixes,
    tally,
)
from gec_lsp.lab.evaluation.english.explained import Found, explained
from gec_lsp.lab.evaluation.exact_match import touching
from gec_lsp.lab.training.english.synthetic import corrupt


class Judged(NamedTuple):
    """An edit, and how many right and wrong corrections it makes when it alone is applied."""

    evidence: Evidence
    right: int
    wrong: int
    corpus: str  # "essays", "proofread", "fixes", "planted", or a kind of clean prose.
    sentence: int
    suspicion: float = 1.0  # The sentence's, which the gate goes by.
    fix: proofread.Fix | None = None


def _proposed(engine: English, text: str, format: str) -> list[Found]:
    return explained(engine, text, format)[0]


def in_proofread(engine: English, manuals: Sequence[Proofread], report: Report) -> Iterator[Judged]:
    """It yields the judged edits. A small one at a real mistake is right, as "a" for "the"."""
    for number, sentence in enumerate(counted(manuals, "Checking manuals", report)):
        found = _proposed(engine, sentence.text, FORMAT)
        fixes = proofread.first_fixes(x.finding for x in found)
        verdicts = proofread.score(sentence, fixes).verdicts
        for (_, evidence, suspicion), fix, verdict in zip(found, fixes, verdicts, strict=True):
            right = verdict == "right" or (verdict == "other" and SMALL in evidence)
            yield Judged(evidence, right, not right, "proofread", number, suspicion, fix)


def in_essays(engine: English, essays: Sequence[Annotated], report: Report) -> Iterator[Judged]:
    for number, essay in enumerate(counted(essays, "Checking essays", report)):
        text = detokenise(essay.tokens)[0]
        for finding, evidence, suspicion in _proposed(engine, text, "plaintext"):
            counts = tally(essay, annotate(essay, first_fixes([finding])))
            outcomes = Counter(outcome for _, outcome in counts.elements())
            yield Judged(
                evidence, outcomes["right"], outcomes["wrong"], "essays", number, suspicion
            )


def in_fixes(engine: English, fixes: Sequence[Fix], report: Report) -> Iterator[Judged]:
    """It yields the judged edits at each mistake. The authors may have missed those elsewhere."""
    for number, fix in enumerate(counted(fixes, "Checking fixes", report)):
        source, target = (x.replace("’", "'") for x in (fix.source, fix.target))
        for finding, evidence, suspicion in _proposed(engine, source, FORMAT):
            if touching(fix, [finding]):
                made = replace(source, first_fixes([finding]))
                detour = Levenshtein.distance(source, made) + Levenshtein.distance(made, target)
                right = made != source and detour == Levenshtein.distance(source, target)
                yield Judged(evidence, right, not right, "fixes", number, suspicion)


def in_clean(engine: English, clean: dict[str, list[str]], report: Report) -> Iterator[Judged]:
    for kind, texts in clean.items():
        for number, text in enumerate(counted(texts, f"Checking {kind} prose", report)):
            for _, evidence, suspicion in _proposed(engine, text, clean_prose.FORMAT):
                yield Judged(evidence, 0, 1, kind, number, suspicion)


def in_terms(engine: English, texts: Sequence[str], report: Report) -> Iterator[Judged]:
    """It returns the edits of unknown words in clean prose, of which a sample has too few."""

    def has_guess(text: str) -> bool:
        return any(guesses(split_words(with_stand_ins(text)), engine.dictionary))

    found = in_clean(engine, {"terms": [*filter(has_guess, texts)]}, report)
    return (edit for edit in found if TYPO in edit.evidence)


def in_planted(
    engine: English, texts: Sequence[str], mix: Mapping[str, float], report: Report
) -> Iterator[Judged]:
    """It yields the judged edits of the texts, after one synthetic error is put into each."""
    rng = random.Random(0)
    for number, sentence in enumerate(counted(texts, "Checking planted errors", report)):
        text = with_stand_ins(sentence)
        spoilt = corrupt(text, split_words(text), engine.parse(text).parse, 1, mix, {}, rng)
        for finding, evidence, suspicion in _proposed(engine, spoilt, "plaintext"):
            right = replace(spoilt, first_fixes([finding])) == text
            yield Judged(evidence, right, not right, "planted", number, suspicion)
