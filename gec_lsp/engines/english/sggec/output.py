"""The decoder's graph, and which token each column of its output stands for."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gec_lsp.engines.english.sggec.cursor import offsets
from gec_lsp.engines.graph import Array, Graph
from gec_lsp.packs.architecture import Architecture
from gec_lsp.packs.slots import picked_rows


class Chances(NamedTuple):
    """A token that has no column has no chance."""

    rows: Array  # position, column
    tokens: Array  # column
    columns: Mapping[int, int]  # Of the source's tokens, and those that were asked about.

    def over(self, vocabulary: int) -> Array:
        if np.array_equal(self.tokens, np.arange(vocabulary)):
            return self.rows
        whole = np.zeros((len(self.rows), vocabulary), np.float32)
        whole[:, self.tokens] = self.rows
        return whole


class DecoderGraph:
    """A short output layer scores the likely tokens, the source's, and those asked about."""

    def __init__(self, built: Path, sizes: Architecture) -> None:
        self._graph = Graph(built / "decoder.onnx")
        short = sizes.likely_tokens
        self._likely = (
            np.load(picked_rows(built, "likely")) if short else np.arange(sizes.vocabulary)
        )
        self._column = np.full(sizes.vocabulary, -1)
        self._column[self._likely] = np.arange(len(self._likely))

    def __call__(
        self, tensors: Mapping[str, Array], asked: Iterable[int], places: Sequence[int]
    ) -> tuple[dict[str, Array], Chances]:
        """It returns the graph's outputs, and their distributions. `places` has the cursors."""
        source = tensors["source"][0].tolist()
        columns = {token: int(self._column[token]) for token in (*source, *asked)}
        others = np.array([token for token, column in columns.items() if column < 0], np.int64)
        columns |= {x: column for column, x in enumerate(others.tolist(), len(self._likely))}
        found = self._graph(
            {
                **tensors,
                "others": others,
                "columns": np.array([[columns[token] for token in source]], np.int64),
                "offsets": offsets(np.array([places], np.int64), len(source)),
            }
        )
        tokens = np.concatenate([self._likely, others])
        return found, Chances(found["probabilities"][0], tokens, columns)
