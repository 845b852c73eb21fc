"""Several packs as one model, whose distribution is the mean of theirs."""

import math
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from gec_lsp.engines.english.sggec.interface import Batch, Choices, Distributions, Prediction, Step


class Ensemble(NamedTuple):
    """The same sentences, as each pack has read them on the same runtime. One pack will do."""

    batches: Sequence[Batch]

    def choices(self, steps: Mapping[int, Sequence[Step]], width: int) -> list[list[list[Choices]]]:
        """It returns the `width` best tokens and the output's own, by sentence, step and place."""
        asked = [(row, step) for row, several in steps.items() for step in several]
        own = (token for _, step in asked for token in step.output[step.start :])
        found: list[Choices] = []
        for parts in zip(*(batch.distributions(asked) for batch in self.batches), strict=True):
            mean = sum(parts[1:], parts[0]) / len(parts)
            found += _choices(mean, list(islice(own, len(mean))), width)
        rest = iter(found)
        return [
            [list(islice(rest, len(step.output) - step.start)) for step in several]
            for several in steps.values()
        ]

    def advance(self, steps: Mapping[int, Step]) -> list[list[Prediction]]:
        """It returns the predictions of the mean distribution, as `Batch.advance` does."""
        found = self.choices({row: [step] for row, step in steps.items()}, 1)
        return [
            [
                Prediction(*next(iter(x.items())), x[own])
                for x, own in zip(choices, step.output[step.start :], strict=True)
            ]
            for step, [choices] in zip(steps.values(), found, strict=True)
        ]

    def scores(self, outputs: Mapping[int, Sequence[list[int]]]) -> list[list[float]]:
        """It returns the log-probability of each of each sentence's outputs."""
        found = self.choices({row: [Step(x, 0) for x in xs] for row, xs in outputs.items()}, 0)
        return [
            [sum(math.log(max(p, 1e-30)) for x in output for p in x.values()) for output in several]
            for several in found
        ]


def _choices(chances: Distributions, own: list[int], width: int) -> list[Choices]:
    """It returns each row's best tokens, and spoils `chances`. Maxima beat a partial sort here."""
    rows = list(range(len(own)))
    own_chances, columns = chances[rows, own].tolist(), []
    for _ in range(min(width, chances.shape[1])):
        best = chances.argmax(-1)
        columns.append(zip(best.tolist(), chances[rows, best].tolist(), strict=True))
        chances[rows, best] = -1
    return [dict(x) for x in zip(*columns, zip(own, own_chances, strict=True), strict=True)]
