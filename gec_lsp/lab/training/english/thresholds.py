"""Choosing thresholds on proofread manuals, where every mistake is marked."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from gec_lsp.engines.english.score.evidence import confidence, may_be_safe
from gec_lsp.lab.corpora.proofread import Proofread
from gec_lsp.lab.evaluation.proofread import Fix, Totals, totals
from gec_lsp.lab.training.english.judging import Judged


class Goal(NamedTuple):
    precision: float  # The share of findings that must be right, in 100.
    alarm_rate: float  # The most alarms in 100 edited sentences.


GOALS = {"low": Goal(92, 0.4), "normal": Goal(83, 1.2), "high": Goal(68, 4)}
# Of the small edits that are made unseen, so many in 100 must be right, and so few may be alarms.
_SAFE_PRECISION, _SAFE_ALARMS = 90, 1.5
_STEPS = [step / 100 for step in range(20, 100)]


def _at(
    manuals: Sequence[Proofread], edits: Sequence[tuple[Judged, float]], threshold: float
) -> Totals:
    fixes: list[list[Fix]] = [[] for _ in manuals]
    for edit, chance in edits:
        if chance >= threshold and edit.fix:
            fixes[edit.sentence].append(edit.fix)
    return totals(manuals, fixes)


def choose_thresholds(
    manuals: Sequence[Proofread], edits: Sequence[Judged], weights: dict[str, float]
) -> dict[str, tuple[float, Totals]]:
    """It returns the lowest that meets each goal, with its score. A pack may earn no "safe" one."""
    every = [(x, confidence(x.evidence, weights)) for x in edits]
    small = [(x, chance) for x, chance in every if may_be_safe(x.evidence)]
    scores = [(step, _at(manuals, every, step)) for step in _STEPS]

    def meets(goal: Goal) -> Callable[[tuple[float, Totals]], bool]:
        return lambda x: x[1].precision >= goal.precision and x[1].alarm_rate <= goal.alarm_rate

    chosen = {name: next(filter(meets(goal), scores), scores[-1]) for name, goal in GOALS.items()}
    for step in (x for x in _STEPS if x >= chosen["normal"][0]):
        found = _at(manuals, small, step)
        few_alarms = 100 * found.verdicts["alarm"] <= _SAFE_ALARMS * found.verdicts.total()
        if few_alarms and found.precision >= _SAFE_PRECISION:
            return chosen | {"safe": (step, found)}
    return chosen
