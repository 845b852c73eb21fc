"""The official measures of the CGED and SIGHAN shared tasks."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import NamedTuple

from gec_lsp.lab.corpora.cged import Answer, Answers

# What of an answer must be right, at each level.
LEVELS: dict[str, Callable[[Answer], Hashable]] = {
    "detection": lambda answer: True,
    "identification": lambda answer: answer.kind,
    "position": lambda answer: answer[:3],
}
Claims = Mapping[str, frozenset[Hashable]]  # By unit.


class Score(NamedTuple):
    accuracy: float
    precision: float
    recall: float

    def f(self, beta: float = 1.0) -> float:
        weighted = beta**2 * self.precision + self.recall
        return _share((1 + beta**2) * self.precision * self.recall, weighted)


def _share(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def claims(answers: Answers, level: str) -> Claims:
    return {name: frozenset(map(LEVELS[level], found)) for name, found in answers.items()}


def false_positive_rate(truth: Mapping[str, Iterable[object]], found: Claims) -> float:
    correct = [name for name, gold in truth.items() if not gold]
    return _share(sum(bool(found.get(name)) for name in correct), len(correct))


def by_unit(truth: Claims, found: Claims) -> Score:
    """It returns the score of CGED 2015 and SIGHAN. A wrong answer for a faulty unit is a miss."""
    pairs = [(gold, found.get(name, frozenset())) for name, gold in truth.items()]
    right = sum(bool(gold) and gold == own for gold, own in pairs)
    alarms = sum(not gold and bool(own) for gold, own in pairs)
    return Score(
        _share(sum(gold == own for gold, own in pairs), len(pairs)),
        _share(right, right + alarms),
        _share(right, sum(bool(gold) for gold, _ in pairs)),
    )


def by_error(truth: Claims, found: Claims) -> Score:
    """It returns the score of CGED from 2016 on. Accuracy is the share of right lines."""
    pairs = [(gold, found.get(name, frozenset())) for name, gold in truth.items()]
    right = sum(len(gold & own) for gold, own in pairs)
    left_alone = sum(not gold and not own for gold, own in pairs)
    return Score(
        _share(right + left_alone, sum(len(own) or 1 for _, own in pairs)),
        _share(right, sum(len(own) for _, own in pairs)),
        _share(right, sum(len(gold) for gold, _ in pairs)),
    )
