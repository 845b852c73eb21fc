"""Choosing thresholds on proofread manuals, where every mistake is marked, in either language."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from gec_lsp.lab.corpora.proofread import Proofread
from gec_lsp.lab.evaluation.proofread import Fix, Totals, totals

_STEPS = [step / 100 for step in range(20, 100)]


class ScoredFix(NamedTuple):
    sentence: int  # Its index among the proofread sentences.
    fix: Fix
    confidence: float
    may_be_safe: bool


class Goal(NamedTuple):
    precision: float  # The share of findings that must be right, in 100.
    alarms: float  # The most in 100 edited sentences; for safe fixes, in 100 of those fixes.
    least: float = 0.0  # The lowest threshold that may be chosen.


def _totals(manuals: Sequence[Proofread], scored: Sequence[ScoredFix], threshold: float) -> Totals:
    fixes: list[list[Fix]] = [[] for _ in manuals]
    for x in scored:
        if x.confidence >= threshold:
            fixes[x.sentence].append(x.fix)
    return totals(manuals, fixes)


def choose_thresholds(
    manuals: Sequence[Proofread], scored: Sequence[ScoredFix], goals: Mapping[str, Goal]
) -> dict[str, tuple[float, Totals]]:
    """It returns the lowest threshold that meets each goal, with the totals at that threshold.

    A sensitivity whose goal is never met gets the highest threshold. The goal "safe" counts only
    the fixes that may be safe, from the threshold of "normal" up, and is left out if never met.
    """
    options = [(step, _totals(manuals, scored, step)) for step in _STEPS]
    chosen = {}
    for name, (precision, alarms, least) in goals.items():
        if name != "safe":
            allowed = (x for x in options if x[0] >= least)
            met = (x for x in allowed if x[1].precision >= precision and x[1].alarm_rate <= alarms)
            chosen[name] = next(met, options[-1])
    if safe := goals.get("safe"):
        candidates = [x for x in scored if x.may_be_safe]
        for step in (x for x in _STEPS if x >= max(chosen["normal"][0], safe.least)):
            found = _totals(manuals, candidates, step)
            few_alarms = 100 * found.verdicts["alarm"] <= safe.alarms * found.verdicts.total()
            if few_alarms and found.precision >= safe.precision:
                return chosen | {"safe": (step, found)}
    return chosen
