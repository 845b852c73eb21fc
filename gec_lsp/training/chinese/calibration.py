"""Choosing a Chinese pack's three thresholds on development data."""

import dataclasses
import random
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from gec_lsp.corpora.cged import Answer
from gec_lsp.corpora.units import Unit
from gec_lsp.engines.chinese.engine import Chinese
from gec_lsp.evaluation.cged_scores import Score, by_error, claims
from gec_lsp.evaluation.chinese_tests import GRAMMAR_TASKS, clean_sentences, found_in
from gec_lsp.packs.manifest import Calibration, write_manifest
from gec_lsp.progress import Report, counted

_CLAUSE = re.compile("[^，。；：？！]{4,}")


class Goal(NamedTuple):
    beta: float  # Of the F-score at the position level that the threshold maximises.
    alarms: float  # The most in 100 sentences of clean prose, in either script.
    clause_alarms: float  # The most in 100 of the clauses that learners got right.


GOALS = {"low": Goal(0.25, 1.0, 3.0), "normal": Goal(0.5, 2.5, 6.0), "high": Goal(1.0, 10.0, 100.0)}
# The paper's tagger is for comparison, so it aims at the false-positive rates of the paper's runs.
PAPERS_GOALS = {
    name: Goal(1.0, 100.0, rate) for name, rate in (("low", 8.2), ("normal", 9.6), ("high", 13.2))
}


class Outcome(NamedTuple):
    threshold: float
    score: Score
    alarms: dict[str, float]  # By script.
    clause_alarms: float

    def meets(self, goal: Goal) -> bool:
        return max(self.alarms.values()) <= goal.alarms and self.clause_alarms <= goal.clause_alarms


def _correct_clauses(unit: Unit, gold: Sequence[Answer]) -> Iterator[str]:
    """They stand alone, as the units of 2015 do."""
    for match in _CLAUSE.finditer(unit.text):
        if not any(x.start <= match.end() + 1 and match.start() < x.end for x in gold):
            yield match[0]


def _rate(peaks: Sequence[float], threshold: float) -> float:
    return 100 * sum(peak >= threshold for peak in peaks) / max(1, len(peaks))


def calibrate_chinese_pack(
    pack: Path, folders: Sequence[Path], sample: int, report: Report
) -> list[str]:
    """`sample` is also how many units are drawn from each of the 2016 tests."""
    engine, rng = Chinese(pack, report), random.Random(0)
    texts, truth, clauses = {}, {}, list[str]()
    for task in GRAMMAR_TASKS["development"]:
        units, answers = task.read(folders)
        for unit in rng.sample(units, min(sample, len(units))):
            texts[unit.id], truth[unit.id] = unit.text, answers.get(unit.id, [])
            clauses += _correct_clauses(unit, truth[unit.id])

    def peaks(texts: Sequence[str], label: str, *, grammar_only: bool = False) -> list[float]:
        each = (
            found_in(engine, x, grammar_only=grammar_only) for x in counted(texts, label, report)
        )
        return [max((x.suspect.confidence for x in found), default=0.0) for found in each]

    clean = {
        script: peaks(sentences, f"Checking {script} prose")
        for script, sentences in clean_sentences(folders, "development", sample).items()
    }
    clauses = rng.sample(clauses, min(2 * sample, len(clauses)))
    of_clauses = peaks(clauses, "Checking clauses", grammar_only=True)
    found = {
        name: [
            (x.answer, x.suspect.confidence)
            for x in found_in(engine, texts[name], grammar_only=True)
        ]
        for name in counted(list(texts), "Checking essays", report)
    }
    options = []
    for threshold in (step / 100 for step in range(15, 101)):
        shown = {name: [x for x, chance in found[name] if chance >= threshold] for name in found}
        score = by_error(claims(truth, "position"), claims(shown, "position"))
        alarms = {script: _rate(clean[script], threshold) for script in clean}
        options.append(Outcome(threshold, score, alarms, _rate(of_clauses, threshold)))
    chosen = {
        name: max(options, key=lambda x: (x.meets(goal), x.score.f(goal.beta)))
        for name, goal in (GOALS if engine.tagger.encoder else PAPERS_GOALS).items()
    }
    calibration = Calibration({}, {name: outcome.threshold for name, outcome in chosen.items()})
    write_manifest(pack, dataclasses.replace(engine.tagger.manifest, calibration=calibration))
    return [
        f"{name}: threshold {threshold:.2f}, P {score.precision:.3f}, R {score.recall:.3f},"
        f" F1 {score.f():.3f}; false alarms in 100: "
        + ", ".join(f"{kind} {x:.1f}" for kind, x in (rates | {"learners' clauses": rate}).items())
        for name, (threshold, score, rates, rate) in chosen.items()
    ]
