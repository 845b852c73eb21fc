"""Running a built pack's three graphs on onnxruntime."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Prefix

from gec_lsp.engines.english.edits.words import Parse
from gec_lsp.engines.english.sggec.branches import Branches, cache_names
from gec_lsp.engines.english.sggec.interface import Batch, Prediction, Step
from gec_lsp.engines.english.sggec.parsing import relation_numbers
from gec_lsp.engines.english.sggec.positions import arc_distances, buckets
from gec_lsp.engines.english.sggec.subwords import PAD, Reading
from gec_lsp.engines.english.sggec.tree import best_tree
from gec_lsp.engines.graph import Array, Graph
from gec_lsp.packs.architecture import Architecture

# Gives the distribution after each of the tokens, from that position on.
Decode = Callable[[Sequence[int], int], Array]
# How many outputs share a pass. Each of their positions takes 128 kB.
_BRANCHES = 8


class Analysis(NamedTuple):
    """What the lower layers make of a sentence."""

    parse: Parse
    suspicion: list[float]  # The detection head's log-odds for each word.
    tensors: dict[str, Array]


class Runtime:
    """It takes a batch's sentences one by one, so a result never depends on its batch mates."""

    def __init__(self, built: Path, sizes: Architecture) -> None:
        self._sizes = sizes
        self._lower, self._upper, self._decoder = (
            Graph(built / f"{name}.onnx") for name in ("lower", "upper", "decoder")
        )

    def read(self, readings: Sequence[Reading], parses: Sequence[Parse] | None = None) -> Batch:
        analyses = [self.analyse(x, parses[i] if parses else None) for i, x in enumerate(readings)]
        decoder = cache(lambda row: self.encode(analyses[row]))
        branches = cache(
            lambda row: Branches(self._decoder, self._memory(analyses[row]), self._sizes)
        )

        def predict(row: int, step: Step) -> list[Prediction]:
            chances = decoder(row)([PAD, *step.output[:-1]], step.start)
            best, own = chances.argmax(-1).tolist(), step.output[step.start :]
            return [
                Prediction(token, float(x[token]), float(x[other]))
                for x, token, other in zip(chances, best, own, strict=True)
            ]

        def distributions(asked: Sequence[tuple[int, Step]]) -> Iterator[Array]:
            for row, group in groupby(asked, lambda x: x[0]):
                steps = [step for _, step in group]
                for first in range(0, len(steps), _BRANCHES):
                    yield branches(row)(steps[first : first + _BRANCHES])

        return Batch(
            [analysis.parse for analysis in analyses],
            [analysis.suspicion for analysis in analyses],
            lambda steps: [predict(row, step) for row, step in steps.items()],
            distributions,
        )

    def analyse(self, reading: Reading, parse: Parse | None = None) -> Analysis:
        tensors: dict[str, Array] = {
            "source": np.array([reading.tokens], np.int64),
            "pooling": reading.pooling()[None],
            "buckets": buckets(0, len(reading.tokens), causal=False),
            "distances": arc_distances(len(reading.words)),
        }
        found = self._lower(tensors)
        parse = parse or self._parse(found)
        suspicion = (
            found["detection"][0].tolist() if self._sizes.detection else [0.0] * len(parse.heads)
        )
        tensors |= {
            "lower": found["lower"],
            "heads": np.array([parse.heads], np.int64),
            "relations": np.array([relation_numbers(parse, self._sizes.relations)], np.int64),
        }
        return Analysis(parse, suspicion, tensors)

    def _parse(self, found: dict[str, Array]) -> Parse:
        heads = best_tree(found["arcs"][0])
        scores = found["as_dependent"][0] @ found["as_head"][0, heads, :, None]
        return Parse(
            tuple(self._sizes.tags[tag] for tag in found["tags"][0].argmax(-1)),
            tuple(heads),
            tuple(self._sizes.relations[relation] for relation in scores[..., 0].argmax(-1)),
        )

    def _memory(self, analysis: Analysis) -> dict[str, Array]:
        return self._upper(analysis.tensors) | {"source": analysis.tensors["source"]}

    def encode(self, analysis: Analysis) -> Decode:
        sizes, memory = self._sizes, self._memory(analysis)
        empty = np.zeros((1, sizes.heads, 0, sizes.head_width), np.float32)
        names = cache_names(sizes)
        pasts = dict.fromkeys(names, empty)
        cached: list[int] = []  # The tokens whose keys and values are in `pasts`.

        def decode(tokens: Sequence[int], start: int) -> Array:
            kept, end = min(start, Prefix.similarity(cached, tokens)), len(tokens)
            found = self._decoder(
                {
                    **memory,
                    **{f"past.{name}": past[:, :, :kept] for name, past in pasts.items()},
                    "previous": np.array([tokens[kept:]], np.int64),
                    "buckets": buckets(kept, end, causal=True),
                    "future": np.arange(end) > np.arange(kept, end)[:, None],
                }
            )
            cached[:] = tokens
            pasts.update({name: found[f"present.{name}"] for name in names})
            probabilities: Array = found["probabilities"][0, start - kept :]
            return probabilities

        return decode
