"""The small network that turns a proposed fix's evidence into the chance that it is right."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gec_lsp.engines.chinese.evidence import Evidence
from gec_lsp.engines.graph import Array


def table(rows: Sequence[Evidence], names: Sequence[str]) -> Array:
    """It returns the rows as a matrix, with 0 for a feature that a row lacks."""
    return np.array([[row.get(name, 0.0) for name in names] for row in rows], np.float32)


class Judge(NamedTuple):
    """A network with one hidden layer, beside a linear term."""

    names: Array
    mean: Array
    scale: Array
    hidden: Array
    hidden_bias: Array
    output: Array  # For the evidence, and then for the hidden units.
    bias: Array

    def chances(self, rows: Sequence[Evidence]) -> list[float]:
        return [self._chance(row) for row in table(rows, self.names.tolist())]

    def _chance(self, row: Array) -> float:
        inputs = (row - self.mean) / self.scale
        units = np.maximum(inputs @ self.hidden + self.hidden_bias, 0)
        odds = np.concatenate([inputs, units]) @ self.output + self.bias
        return float(np.exp(-np.logaddexp(0, -odds)))

    def write(self, path: Path) -> None:
        np.savez(path, **self._asdict())

    @classmethod
    def read(cls, path: Path) -> "Judge":
        with np.load(path) as stored:
            return cls(**stored)
