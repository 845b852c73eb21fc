"""How long a stage of training lasts, in either language."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

# In a run's folder: where it resumes from.
CHECKPOINT = "checkpoint.safetensors"


@dataclass(frozen=True)
class Schedule:
    name: str
    sentences: int
    share: float  # Of the time budget.
    rate: tuple[float, float]  # At the start and at the end.


def seconds_left(stages: Sequence[Schedule], progress: float, deadline: float) -> float:
    """For the first of the stages that remain, of which `progress` is done."""
    left = stages[0].share * (1 - progress)
    share = left / max(left + sum(later.share for later in stages[1:]), 1e-9)
    return max(share * (deadline - time.monotonic()), 1e-3)
