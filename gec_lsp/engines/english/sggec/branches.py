"""Many outputs of one sentence in one pass of the ONNX decoder.

They form a tree of tokens, laid out in one row, in which the mask lets a token see its ancestors
alone. Unlike a batch, that needs no padding, and what the outputs share is computed and kept once.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from gec_lsp.engines.english.sggec.cursor import cursors
from gec_lsp.engines.english.sggec.interface import Step
from gec_lsp.engines.english.sggec.output import DecoderGraph
from gec_lsp.engines.english.sggec.positions import buckets
from gec_lsp.engines.english.sggec.subwords import PAD
from gec_lsp.engines.graph import Array
from gec_lsp.packs.architecture import Architecture

# Past this many tokens, the cache starts afresh. Each takes 74 kB in a model of the base size.
_CACHED = 1500


def cache_names(sizes: Architecture) -> list[str]:
    return [f"{layer}.{x}" for layer in range(sizes.decoder_layers) for x in ("key", "value")]


class Branches:
    """A node of the tree is known by the tokens from the root to it."""

    def __init__(
        self, decoder: DecoderGraph, memory: Mapping[str, Array], sizes: Architecture
    ) -> None:
        self._decoder, self._memory, self._names = decoder, memory, cache_names(sizes)
        self._vocabulary = sizes.vocabulary
        self._empty = np.zeros((len(self._names), sizes.heads, 0, sizes.head_width), np.float32)
        self._cache: dict[tuple[int, ...], Array] = {}  # A node's keys and values in every layer.

    def __call__(self, steps: Sequence[Step], extra_tokens: Sequence[int] = ()) -> Array:
        """It returns the distribution at each position that the steps ask for, in their order."""
        if len(self._cache) > _CACHED:
            self._cache.clear()
        paths = [[(PAD, *x.output[:depth]) for depth in range(len(x.output))] for x in steps]
        asked = [node for path, x in zip(paths, steps, strict=True) for node in path[x.start :]]
        nodes = dict.fromkeys(node for path in paths for node in path)
        usable = self._cache.keys() - asked
        old, new = [x for x in nodes if x in usable], [x for x in nodes if x not in usable]
        place = {node: index for index, node in enumerate(old + new)}
        visible = np.eye(len(place), dtype=bool)
        for node in nodes:
            if parent := node[:-1]:
                visible[place[node]] |= visible[place[parent]]
        source, at = self._memory["source"][0].tolist(), dict[tuple[int, ...], int]()
        for path in paths:
            at.update(zip(path, cursors(source, path[-1][1:]), strict=True))
        depths = np.array([len(node) - 1 for node in place])
        pasts = np.concatenate([self._empty, *(self._cache[node] for node in old)], 2)
        found, chances = self._decoder(
            {
                **self._memory,
                **{f"past.{name}": x[None] for name, x in zip(self._names, pasts, strict=True)},
                "previous": np.array([[node[-1] for node in new]], np.int64),
                "buckets": buckets(0, depths.max() + 1, causal=True)[depths[len(old) :]][:, depths],
                "future": ~visible[len(old) :],
            },
            [*extra_tokens, *(token for x in steps for token in x.output[x.start :])],
            [at[node] for node in new],
        )
        fresh = np.concatenate([found[f"present.{x}"][:, :, len(old) :] for x in self._names])
        self._cache.update(zip(new, np.split(fresh, len(new), 2), strict=True))
        rows = chances.rows[[place[x] - len(old) for x in asked]]
        return chances._replace(rows=rows).over(self._vocabulary)
