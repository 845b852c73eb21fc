"""Choosing a Chinese pack's thresholds on development data."""

import dataclasses
import random
import re
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from gec_lsp.core.edit import SENSITIVITIES
from gec_lsp.core.progress import Report, counted
from gec_lsp.engines.chinese.engine import Chinese
from gec_lsp.engines.chinese.messages import CODES
from gec_lsp.engines.chinese.tags import Suspect
from gec_lsp.lab.corpora.cged import Answer
from gec_lsp.lab.corpora.proofread import Proofread, has_proofread, proofread_of
from gec_lsp.lab.corpora.units import Unit
from gec_lsp.lab.evaluation import proofread
from gec_lsp.lab.evaluation.chinese.cged_scores import Score, by_error, claims
from gec_lsp.lab.evaluation.chinese.native import findings_at
from gec_lsp.lab.evaluation.chinese.test_sets import (
    COMPARISON,
    GRAMMAR_TASKS,
    clean_sentences,
    found_in,
)
from gec_lsp.lab.training.shared import thresholds
from gec_lsp.packs.manifest import Calibration, write_manifest

_CLAUSE = re.compile("[^，。；：？！]{4,}")
_STEPS = [step / 100 for step in range(12, 101)]
SPELLING_SHARE, LOWEST_FOR_SPELLING = 0.5, 0.4

Suspects = list[list[Suspect]]  # For each text.


class Goal(NamedTuple):
    beta: float  # Of the F-score at the position level that the threshold maximises.
    alarms: float  # The most in 100 sentences of clean prose, in either script.
    clause_alarms: float  # The most in 100 of the clauses that learners got right.


GOALS = {
    "low": Goal(0.25, 1.0, 3.0),
    "normal": Goal(0.5, 2.5, 6.0),
    "high": Goal(1.0, 10.0, 100.0),
    # The paper's best false-positive rate, 8.2, less two standard errors of a sample of 1,000.
    COMPARISON: Goal(1.0, 100.0, 6.5),
}
# The paper's tagger is for comparison, so it aims at the false-positive rates of the paper's runs.
PAPERS_GOALS = {
    name: Goal(1.0, 100.0, rate) for name, rate in (("low", 8.2), ("normal", 9.6), ("high", 13.2))
}
# For a pack with a judge, on proofread manuals. The passes' findings are not counted. The
# development set is small, so each has a floor, which the judge's calibration justifies.
JUDGES_GOALS = {
    "low": thresholds.Goal(70, 0.25, 0.75),
    "normal": thresholds.Goal(70, 0.75, 0.5),
    "high": thresholds.Goal(55, 3, 0.2),
    "safe": thresholds.Goal(98, 1, 0.85),
}


class Outcome(NamedTuple):
    threshold: float
    score: Score
    alarms: dict[str, float]  # By script.
    clause_alarms: float

    def __str__(self) -> str:
        rates = self.alarms | {"learners' clauses": self.clause_alarms}
        return (
            f"P {self.score.precision:.3f}, R {self.score.recall:.3f}, F1 {self.score.f():.3f};"
            f" false alarms in 100: {', '.join(f'{kind} {x:.1f}' for kind, x in rates.items())}"
        )

    def meets(self, goal: Goal) -> bool:
        return max(self.alarms.values()) <= goal.alarms and self.clause_alarms <= goal.clause_alarms


def _correct_clauses(unit: Unit, gold: Sequence[Answer]) -> Iterator[str]:
    """It yields the unit's clauses that have no mistake. They resemble the units of 2015."""
    for match in _CLAUSE.finditer(unit.text):
        if not any(x.start <= match.end() + 1 and match.start() < x.end for x in gold):
            yield match[0]


def _rate(texts: Suspects, grammar: float, spelling: float) -> float:
    """It returns how many texts in 100 get a finding at these thresholds."""
    flagged = sum(
        any(x.confidence >= (spelling if x.kind == "C" else grammar) for x in found)
        for found in texts
    )
    return 100 * flagged / max(1, len(texts))


def _spelling_threshold(clean: Collection[Suspects], goal: Goal) -> float:
    """It returns the lowest threshold that keeps to spelling's share of the false alarms."""
    lowest, most = LOWEST_FOR_SPELLING, SPELLING_SHARE * goal.alarms
    quiet = (x for x in _STEPS if x >= lowest and all(_rate(y, 2.0, x) <= most for y in clean))
    return next(quiet, 1.0)


def _for_a_judge(
    engine: Chinese, folders: Sequence[Path], sample: int, report: Report
) -> tuple[dict[str, float], list[str]]:
    """It returns the thresholds and a report.

    Without proofread manuals, only the false alarms in clean prose decide.
    """
    goals = JUDGES_GOALS
    if has_proofread(folders):
        manuals = proofread_of(folders, "development")
    else:
        clean = clean_sentences(folders, "development", sample).values()
        manuals = [Proofread(x, [[]], "edited") for texts in clean for x in texts]
        goals = {name: goals[name]._replace(precision=0) for name in SENSITIVITIES}
    lowest = Calibration({}, dict.fromkeys(JUDGES_GOALS, 0.0))
    engine.tagger.manifest = dataclasses.replace(engine.tagger.manifest, calibration=lowest)
    scored = [
        thresholds.ScoredFix(index, proofread.first_fixes([x])[0], x.confidence, x.safe)
        for index, sentence in enumerate(counted(manuals, "Checking manuals", report))
        for x in findings_at(engine, sentence.text, ["high"])["high"]
    ]
    chosen = thresholds.choose_thresholds(manuals, scored, goals).items()
    lines = [f"{name}: threshold {step:.2f}; {totals}" for name, (step, totals) in chosen]
    return {name: step for name, (step, _) in chosen}, lines


def _suspects(
    engine: Chinese, texts: Sequence[str], label: str, report: Report, *, grammar_only: bool = False
) -> Suspects:
    return [
        [x.suspect for x in found_in(engine, text, grammar_only=grammar_only)]
        for text in counted(texts, label, report)
    ]


def calibrate_chinese_pack(
    pack: Path, folders: Sequence[Path], sample: int, report: Report
) -> list[str]:
    """It writes the pack's thresholds, and returns the lines of a report.

    `sample` is also how many units are drawn from each of the 2016 tests.
    """
    engine = Chinese(pack, report)
    choose = _for_a_judge if engine.tagger.manifest.tagging.judged_from else _for_learners
    chosen, lines = choose(engine, folders, sample, report)
    calibration = Calibration({}, chosen)
    write_manifest(pack, dataclasses.replace(engine.tagger.manifest, calibration=calibration))
    return lines


def _for_learners(
    engine: Chinese, folders: Sequence[Path], sample: int, report: Report
) -> tuple[dict[str, float], list[str]]:
    clean = {
        script: _suspects(engine, sentences, f"Checking {script} prose", report)
        for script, sentences in clean_sentences(folders, "development", sample).items()
    }
    rng = random.Random(0)
    texts, truth, clauses = {}, {}, list[str]()
    for task in GRAMMAR_TASKS["development"]:
        units, answers = task.read(folders)
        for unit in rng.sample(units, min(sample, len(units))):
            texts[unit.id], truth[unit.id] = unit.text, answers.get(unit.id, [])
            clauses += _correct_clauses(unit, truth[unit.id])
    clauses = rng.sample(clauses, min(sample, len(clauses)))
    of_clauses = _suspects(engine, clauses, "Checking clauses", report, grammar_only=True)
    found = {
        name: [
            (x.answer, x.suspect.confidence)
            for x in found_in(engine, texts[name], grammar_only=True)
        ]
        for name in counted(list(texts), "Checking essays", report)
    }
    scores = {}
    for threshold in _STEPS:
        shown = {name: [x for x, chance in found[name] if chance >= threshold] for name in found}
        scores[threshold] = by_error(claims(truth, "position"), claims(shown, "position"))
    chosen, lines = dict[str, float](), []
    for name, goal in (GOALS if engine.tagger.manifest.base else PAPERS_GOALS).items():
        spelling = _spelling_threshold(clean.values(), goal)
        options = (
            Outcome(
                threshold,
                score,
                {script: _rate(clean[script], threshold, spelling) for script in clean},
                _rate(of_clauses, threshold, spelling),
            )
            for threshold, score in scores.items()
        )
        best = max(options, key=lambda x: (x.meets(goal), x.score.f(goal.beta)))
        chosen |= {name: best.threshold, f"{name} {CODES['C']}": spelling}
        lines.append(f"{name}: threshold {best.threshold:.2f}, for spelling {spelling:.2f}; {best}")
    return chosen, lines
