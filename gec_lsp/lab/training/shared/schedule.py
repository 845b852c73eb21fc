"""How long a stage of training lasts, and its learning rate, in either language."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field

# In a run's folder: where it resumes from.
CHECKPOINT = "checkpoint.safetensors"


@dataclass(frozen=True)
class Schedule:
    name: str
    sentences: int
    share: float  # Of the time budget.
    rate: tuple[float, float]  # At the start and at the end.


@dataclass
class Position:
    """How far a run has come."""

    stage: int = 0
    progress: float = 0.0  # Through the stage, from 0 to 1.
    sentences: dict[str, int] = field(default_factory=dict)  # How many each stage has seen.


class Clock:
    """It moves a position through the first of the stages that remain.

    The progress follows the sentences or the time, whichever runs out faster, so the learning rate
    always completes its decay.
    """

    def __init__(self, stages: Sequence[Schedule], position: Position, deadline: float) -> None:
        self._stage, self._position, self._before = stages[0], position, position.progress
        self._started, self._seen = time.monotonic(), 0
        left = stages[0].share * (1 - position.progress)
        share = left / max(left + sum(later.share for later in stages[1:]), 1e-9)
        self._seconds = max(share * (deadline - self._started), 1e-3)

    def rate(self) -> float:
        first, last = self._stage.rate
        return first + (last - first) * self._position.progress

    def elapsed(self) -> float:
        """It returns the share of the stage that the time so far is worth."""
        return (1 - self._before) * (time.monotonic() - self._started) / self._seconds

    def advance(self, sentences: int, elapsed: float) -> None:
        position, stage = self._position, self._stage
        self._seen += sentences
        position.sentences[stage.name] = position.sentences.get(stage.name, 0) + sentences
        position.progress = min(1.0, self._before + max(elapsed, self._seen / stage.sentences))
