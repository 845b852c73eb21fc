"""Fitting a pack's confidences, and its three thresholds, on development data."""

import dataclasses
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gec_lsp.core.progress import Report
from gec_lsp.engines.english.engine import English
from gec_lsp.engines.english.evidence import CONTENT, OPTIONAL_COMMA, PRIOR, RISKY
from gec_lsp.engines.english.gates import GATE, LOCAL
from gec_lsp.engines.english.score.confidence import confidence, may_be_safe
from gec_lsp.lab.corpora.fixes import fixes_of, has_fixes
from gec_lsp.lab.corpora.proofread import Proofread, has_proofread, proofread_of
from gec_lsp.lab.evaluation.english import clean_prose
from gec_lsp.lab.evaluation.english.errant_scores import (
    Score,
    learner_sentences,
    tally,
)
from gec_lsp.lab.training.english.judging import (
    Judged,
    in_clean,
    in_essays,
    in_fixes,
    in_planted,
    in_proofread,
    in_terms,
)
from gec_lsp.lab.training.english.recipe import read_recipe
from gec_lsp.lab.training.shared.recipe_files import find_recipe
from gec_lsp.lab.training.shared.thresholds import Goal, ScoredFix, choose_thresholds
from gec_lsp.packs.manifest import Calibration, read_manifest, write_manifest

GOALS_ON_MANUALS = {
    "low": Goal(92, 0.4),
    "normal": Goal(83, 1.2),
    "high": Goal(68, 4),
    # The manuals yield under 200 safe fixes, too few to vouch for a lower threshold.
    "safe": Goal(90, 1.0, least=0.94),
}
# For each sensitivity: the β of the F-score that its threshold maximises, and the most false alarms
# that it may raise in 100 sentences of either kind of clean prose.
GOALS = {"low": (0.25, 0.5), "normal": (0.5, 2.0), "high": (0.5, 10.0)}
# Documentation has few mistakes, so most of what is flagged in it at those rates would be wrong.
GOALS_WITHOUT_ESSAYS = {"low": (0.25, 0.6), "normal": (0.5, 2.0), "high": (1.0, 10.0)}
# The standard errors by which a rate on the sample must be inside its goal, so that it holds on
# other text too: 95%, one-sided.
MARGIN = 1.645
# Keeps the weight of a rare error type near 0.
RIDGE = 2.0
# A wrong edit of a content word counts as so many false alarms.
HARMFUL_WEIGHT = 4.0
# The F0.5 that the gate may cost here. On text that it was not set on, it costs a little more.
GATE_COST = 0.35
# Most sentences of documentation are right, so there the gate saves more.
GATE_COST_WITHOUT_ESSAYS = 0.8
# On proofread manuals, it may lose this share of the right findings at normal sensitivity.
GATE_LOSS = 0.01
# At high sensitivity it may cost so many times that, or faint findings would slow every check.
HIGH_COST = 3
# At most so many sentences of each kind of clean prose get a planted error.
PLANTED = 400
# Unknown words are looked for in so many times the sample.
TERMS_FROM = 10


def fit(edits: Sequence[Judged]) -> dict[str, float]:
    """It returns the weights of a logistic regression, in which a harmful edit counts more."""
    names = sorted({name for edit in edits for name in edit.evidence} - {PRIOR, RISKY})
    priors = np.array([edit.evidence.get(PRIOR, 0.0) for edit in edits])
    rows = [[edit.evidence.get(name, 0.0) for name in names] for edit in edits]
    features = np.array(rows).reshape(len(edits), len(names))
    truth, weights = np.array([x.right > x.wrong for x in edits], bool), np.zeros(len(names))
    harmful = np.array([CONTENT in edit.evidence for edit in edits], bool) & ~truth
    counts = np.where(harmful, HARMFUL_WEIGHT, 1.0)
    for step in range(40):
        chance = 1 / (1 + np.exp(-priors - features @ weights))
        counted = features.T * counts
        curvature = (counted * chance * (1 - chance)) @ features + RIDGE * np.eye(len(names))
        move = np.linalg.solve(curvature, counted @ (chance - truth) + RIDGE * weights)
        # From a confident prior, a full step overshoots.
        weights -= move * min(1.0, (step + 1) / 10)
    return {name: round(float(weight), 4) for name, weight in zip(names, weights, strict=True)}


class Outcome(NamedTuple):
    threshold: float
    score: Score
    alarms: dict[str, float]  # In 100 sentences of each kind.
    ceiling: float  # The highest of those rates, with its margin.


def outcomes(
    edits: Sequence[Judged], weights: dict[str, float], errors: int, clean: dict[str, int]
) -> Iterator[Outcome]:
    """It yields what each threshold would give, with `errors` to find and so many `clean` rows."""
    chances = [confidence(edit.evidence, weights) for edit in edits]
    for threshold in (step / 100 for step in range(5, 101)):
        shown = [edit for edit, chance in zip(edits, chances, strict=True) if chance >= threshold]
        right = sum(edit.right for edit in shown)
        wrong = sum(edit.wrong for edit in shown if edit.corpus not in clean)
        flagged = Counter(corpus for corpus, _ in {(edit.corpus, edit.sentence) for edit in shown})
        alarms = {kind: 100 * flagged[kind] / max(1, count) for kind, count in clean.items()}
        ceiling = max(x + MARGIN * x / math.sqrt(flagged[kind] or 1) for kind, x in alarms.items())
        yield Outcome(threshold, Score(right, wrong, errors - right), alarms, ceiling)


def choose(options: Sequence[Outcome], beta: float, most_alarms: float) -> Outcome:
    return max(options, key=lambda x: (x.ceiling <= most_alarms, x.score.f(beta)))


def highest_gate(
    edits: Sequence[Judged], calibration: Calibration, errors: int, cost: float = GATE_COST
) -> float:
    """It returns the last gate before one that costs more than it may at any sensitivity."""
    chances = [confidence(edit.evidence, calibration.weights) for edit in edits]

    def score(gate: float, threshold: float) -> float:
        shown = [
            edit
            for edit, chance in zip(edits, chances, strict=True)
            if chance >= threshold and edit.suspicion >= gate
        ]
        right = sum(edit.right for edit in shown)
        return Score(right, sum(edit.wrong for edit in shown), errors - right).f()

    least = {
        x: score(0, x) - cost * (HIGH_COST if name == "high" else 1)
        for name, x in calibration.thresholds.items()
    }
    # Past one half, the head itself says that a word is wrong, however few edits would be lost.
    for step in range(100):
        if any(score((step + 1) / 200, threshold) < f for threshold, f in least.items()):
            return step / 200
    return 0.5


def calibration_for(
    edits: Sequence[Judged], errors: dict[str, int], clean: dict[str, int]
) -> tuple[Calibration, dict[str, Outcome]]:
    """It returns the fit, and its outcomes on the first corpus that `errors` counts."""
    weights, scored = fit(edits), next(iter(errors))
    for_essays, chosen = scored == "essays", {}
    for name, goal in (GOALS if for_essays else GOALS_WITHOUT_ESSAYS).items():
        shows_commas = for_essays or name == "high"
        shown = [
            x
            for x in edits
            if (x.corpus == scored or x.corpus in clean)
            and (shows_commas or OPTIONAL_COMMA not in x.evidence)
        ]
        chosen[name] = choose(list(outcomes(shown, weights, errors[scored], clean)), *goal)
    thresholds = {name: outcome.threshold for name, outcome in chosen.items()}
    # Essays have several errors in a sentence, so they alone would hide what the gate misses.
    ungated = Calibration(weights, thresholds)
    cost = GATE_COST if for_essays else GATE_COST_WITHOUT_ESSAYS
    gate = min(
        highest_gate([x for x in edits if x.corpus == corpus], ungated, count, cost)
        for corpus, count in errors.items()
    )
    thresholds[GATE] = gate
    if not for_essays:
        thresholds |= {OPTIONAL_COMMA: round(thresholds["normal"] - 0.01, 2), LOCAL: gate / 2}
    return Calibration(weights, thresholds), chosen


def judge_pack(
    engine: English, folders: Sequence[Path], sample: int, report: Report, *, use_essays: bool
) -> tuple[list[Judged], dict[str, int], dict[str, int]]:
    """It returns the judged edits, each corpus's errors, and each kind's clean sentences."""
    edits, errors = list[Judged](), {}
    clean = clean_prose.clean_sentences(folders, "development", sample)
    if use_essays:
        essays = learner_sentences(folders, "development")
        errors["essays"] = sum(tally(x, []).total() for x in essays)
        edits += in_essays(engine, essays, report)
    elif has_fixes(folders):
        fixes = fixes_of(folders, "development")
        errors["fixes"] = sum(len(x.kinds) for x in fixes)
        edits += in_fixes(engine, fixes, report)
    hosts = [text for texts in clean.values() for text in texts[:PLANTED]]
    errors["planted"] = len(hosts)
    mix = read_recipe(find_recipe(None, "en")).errors
    edits += [*in_planted(engine, hosts, mix, report), *in_clean(engine, clean, report)]
    prose = clean_prose.clean_sentences(folders, "development", TERMS_FROM * sample)
    unseen = [x for kind, texts in prose.items() for x in sorted({*texts} - {*clean[kind]})]
    edits += in_terms(engine, unseen, report)
    return edits, errors, {kind: len(texts) for kind, texts in clean.items()}


def judge_on_manuals(
    engine: English, folders: Sequence[Path], sample: int, report: Report
) -> list[Judged]:
    """It returns the judged edits of the manuals, and of fixes and terms, which those lack."""
    edits = list(in_proofread(engine, proofread_of(folders, "development"), report))
    if has_fixes(folders):
        edits += in_fixes(engine, fixes_of(folders, "development"), report)
    prose = clean_prose.clean_sentences(folders, "development", TERMS_FROM * sample)
    return [*edits, *in_terms(engine, [x for texts in prose.values() for x in texts], report)]


def calibration_on_manuals(
    edits: Sequence[Judged], manuals: Sequence[Proofread]
) -> tuple[Calibration, list[str]]:
    weights, own = fit(edits), [x for x in edits if x.corpus == "proofread"]
    scored = [
        ScoredFix(x.sentence, x.fix, confidence(x.evidence, weights), may_be_safe(x.evidence))
        for x in own
        if x.fix
    ]
    chosen = choose_thresholds(manuals, scored, GOALS_ON_MANUALS)
    thresholds = {name: threshold for name, (threshold, _) in chosen.items()}
    shown = (x for x in own if confidence(x.evidence, weights) >= thresholds["normal"])
    suspicions = [x.suspicion for x in shown if x.right] or [0.0]
    thresholds[GATE] = round(min(0.5, float(np.quantile(suspicions, GATE_LOSS))), 3)
    lines = [f"{name}: threshold {x:.2f}, {score}" for name, (x, score) in chosen.items()]
    return Calibration(weights, thresholds), lines


def calibrate_pack(
    pack: Path, folders: Sequence[Path], sample: int, report: Report, *, use_essays: bool
) -> list[str]:
    """It writes the calibration into the manifest, and returns a line for each threshold."""
    engine = English(pack, report)
    if has_proofread(folders) and not use_essays:
        edits = judge_on_manuals(engine, folders, sample, report)
        calibration, lines = calibration_on_manuals(edits, proofread_of(folders, "development"))
    else:
        judged = judge_pack(engine, folders, sample, report, use_essays=use_essays)
        calibration, chosen = calibration_for(*judged)
        lines = [
            f"{name}: threshold {threshold:.2f}, P {score.precision:.1f}, R {score.recall:.1f},"
            f" F0.5 {score.f():.1f}; false alarms in 100: "
            + ", ".join(f"{kind} {rate:.1f}" for kind, rate in rates.items())
            for name, (threshold, score, rates, _) in chosen.items()
        ]
    write_manifest(pack, dataclasses.replace(read_manifest(pack), calibration=calibration))
    gate = calibration.thresholds[GATE]
    return [*lines, f"gate: a sentence skips the upper layers below a suspicion of {gate:.3f}"]
