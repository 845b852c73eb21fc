"""Fitting a pack's confidences, and its three thresholds, on development data."""

import dataclasses
import math
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gec_lsp.checking.findings import Finding, place
from gec_lsp.core.progress import Report, counted
from gec_lsp.core.text import replace
from gec_lsp.engines.english.edits.words import split_words
from gec_lsp.engines.english.engine import GATE, English
from gec_lsp.engines.english.score.evidence import Evidence, confidence
from gec_lsp.lab.corpora.m2 import Annotated, detokenise
from gec_lsp.lab.corpora.prose import with_stand_ins
from gec_lsp.lab.evaluation.english import clean_prose
from gec_lsp.lab.evaluation.english.errant_scores import (
    Score,
    annotate,
    first_fixes,
    learner_sentences,
    tally,
)
from gec_lsp.lab.training.english.recipe import DEFAULT_RECIPE, read_recipe
from gec_lsp.lab.training.english.synthetic import corrupt
from gec_lsp.packs.manifest import Calibration, read_manifest, write_manifest
from gec_lsp.prose.formats.table import sentences

# For each sensitivity: the β of the F-score that its threshold maximises, and the most false alarms
# that it may raise in 100 sentences of either kind of clean prose.
GOALS = {"low": (0.25, 0.5), "normal": (0.5, 2.0), "high": (0.5, 10.0)}
# The standard errors by which a rate on the sample must be inside its goal, so that it holds on
# other text too: 95%, one-sided.
MARGIN = 1.645
# Keeps the weight of a rare error type near 0.
RIDGE = 2.0
# The F0.5 that the gate may cost here: half of what we allow it on text that it was not set on.
GATE_COST = 0.25


class Judged(NamedTuple):
    """An edit, and how many right and wrong corrections it makes when it alone is applied."""

    evidence: Evidence
    right: int
    wrong: int
    corpus: str  # "essays", "planted", or a kind of clean prose.
    sentence: int
    suspicion: float = 1.0  # The sentence's, which the gate goes by.


def _proposed(engine: English, text: str, format: str) -> Iterator[tuple[Finding, Evidence, float]]:
    for sentence in sentences(text, format):
        suspicion, edits = engine.explain(sentence.text)
        for edit, evidence in edits:
            yield from ((finding, evidence, suspicion) for finding in place(text, sentence, [edit]))


def _in_essays(engine: English, essays: Sequence[Annotated], report: Report) -> Iterator[Judged]:
    for number, essay in enumerate(counted(essays, "Checking essays", report)):
        text = detokenise(essay.tokens)[0]
        for finding, evidence, suspicion in _proposed(engine, text, "plaintext"):
            counts = tally(essay, annotate(essay, first_fixes([finding])))
            outcomes = Counter(outcome for _, outcome in counts.elements())
            yield Judged(
                evidence, outcomes["right"], outcomes["wrong"], "essays", number, suspicion
            )


def _in_clean(engine: English, clean: dict[str, list[str]], report: Report) -> Iterator[Judged]:
    for kind, texts in clean.items():
        for number, text in enumerate(counted(texts, f"Checking {kind} prose", report)):
            for _, evidence, suspicion in _proposed(engine, text, clean_prose.FORMAT):
                yield Judged(evidence, 0, 1, kind, number, suspicion)


def _in_planted(engine: English, texts: Sequence[str], report: Report) -> Iterator[Judged]:
    """With one synthetic error in each. Without these, the fit learns that fluent text is right."""
    mix, rng = read_recipe(DEFAULT_RECIPE).errors, random.Random(0)
    for number, sentence in enumerate(counted(texts, "Checking planted errors", report)):
        text = with_stand_ins(sentence)
        spoilt = corrupt(text, split_words(text), engine.parse(text).parse, 1, mix, {}, rng)
        for finding, evidence, suspicion in _proposed(engine, spoilt, "plaintext"):
            right = replace(spoilt, first_fixes([finding])) == text
            yield Judged(evidence, right, not right, "planted", number, suspicion)


def fit(edits: Sequence[Judged]) -> dict[str, float]:
    """Logistic regression, by Newton's method."""
    names = sorted({name for edit in edits for name in edit.evidence})
    rows = [[edit.evidence.get(name, 0.0) for name in names] for edit in edits]
    features = np.array(rows).reshape(len(edits), len(names))
    truth, weights = np.array([edit.right > edit.wrong for edit in edits]), np.zeros(len(names))
    for _ in range(25):
        chance = 1 / (1 + np.exp(-features @ weights))
        curvature = (features.T * chance * (1 - chance)) @ features + RIDGE * np.eye(len(names))
        weights -= np.linalg.solve(curvature, features.T @ (chance - truth) + RIDGE * weights)
    return {name: round(float(weight), 4) for name, weight in zip(names, weights, strict=True)}


class Outcome(NamedTuple):
    threshold: float
    score: Score
    alarms: dict[str, float]  # In 100 sentences of each kind.
    ceiling: float  # The highest of those rates, with its margin.


def outcomes(
    edits: Sequence[Judged], weights: dict[str, float], errors: int, clean: dict[str, int]
) -> Iterator[Outcome]:
    """What each threshold would give, with `errors` to find and so many `clean` sentences."""
    chances = [confidence(edit.evidence, weights) for edit in edits]
    for threshold in (step / 100 for step in range(20, 101)):
        shown = [edit for edit, chance in zip(edits, chances, strict=True) if chance >= threshold]
        right = sum(edit.right for edit in shown)
        wrong = sum(edit.wrong for edit in shown if edit.corpus not in clean)
        flagged = Counter(corpus for corpus, _ in {(edit.corpus, edit.sentence) for edit in shown})
        alarms = {kind: 100 * flagged[kind] / max(1, count) for kind, count in clean.items()}
        ceiling = max(x + MARGIN * x / math.sqrt(flagged[kind] or 1) for kind, x in alarms.items())
        yield Outcome(threshold, Score(right, wrong, errors - right), alarms, ceiling)


def choose(options: Sequence[Outcome], beta: float, most_alarms: float) -> Outcome:
    return max(options, key=lambda x: (x.ceiling <= most_alarms, x.score.f(beta)))


def highest_gate(edits: Sequence[Judged], calibration: Calibration, errors: int) -> float:
    """The last gate before one costs more than `GATE_COST` at any sensitivity."""
    chances = [confidence(edit.evidence, calibration.weights) for edit in edits]

    def score(gate: float, threshold: float) -> float:
        shown = [
            edit
            for edit, chance in zip(edits, chances, strict=True)
            if chance >= threshold and edit.suspicion >= gate
        ]
        right = sum(edit.right for edit in shown)
        return Score(right, sum(edit.wrong for edit in shown), errors - right).f()

    least = {x: score(0, x) - GATE_COST for x in calibration.thresholds.values()}
    # Past one half, the head itself says that a word is wrong, however few edits would be lost.
    for step in range(100):
        if any(score((step + 1) / 200, threshold) < f for threshold, f in least.items()):
            return step / 200
    return 0.5


def calibrate_pack(
    pack: Path, folders: Sequence[Path], sample: int, report: Report, *, use_essays: bool
) -> list[str]:
    """Thresholds are scored on the essays or, without them, on the planted errors."""
    essays = learner_sentences(folders, "development") if use_essays else []
    clean = clean_prose.clean_sentences(folders, "development", sample)
    engine, hosts = English(pack, report), [text for texts in clean.values() for text in texts[::2]]
    alarms, planted = (
        list(_in_clean(engine, clean, report)),
        list(_in_planted(engine, hosts, report)),
    )
    real = list(_in_essays(engine, essays, report))
    weights = fit(alarms + planted + real)
    scored, errors = (
        (real, sum(tally(x, []).total() for x in essays)) if essays else (planted, len(hosts))
    )
    options = list(
        outcomes(alarms + scored, weights, errors, {k: len(x) for k, x in clean.items()})
    )
    chosen = {name: choose(options, *goal) for name, goal in GOALS.items()}
    thresholds = {name: outcome.threshold for name, outcome in chosen.items()}
    # Essays have several errors in a sentence, so they alone would hide what the gate misses.
    gate = min(
        highest_gate(edits, Calibration(weights, thresholds), count)
        for edits, count in ((scored, errors), (planted, len(hosts)))
    )
    calibration = Calibration(weights, thresholds | {GATE: gate})
    write_manifest(pack, dataclasses.replace(read_manifest(pack), calibration=calibration))
    return [
        f"{name}: threshold {threshold:.2f}, P {score.precision:.1f}, R {score.recall:.1f},"
        f" F0.5 {score.f():.1f}; false alarms in 100: "
        + ", ".join(f"{kind} {rate:.1f}" for kind, rate in rates.items())
        for name, (threshold, score, rates, _) in chosen.items()
    ] + [f"gate: a sentence skips the decoder below a suspicion of {gate:.3f}"]
