"""Running a built pack's three graphs on onnxruntime."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Prefix

from gec_lsp.edits.words import Parse
from gec_lsp.engines.english.interface import Batch, Prediction, Step
from gec_lsp.engines.english.positions import arc_distances, buckets
from gec_lsp.engines.english.subwords import PAD, Reading
from gec_lsp.engines.english.tree import best_tree
from gec_lsp.engines.graph import Array, Graph
from gec_lsp.packs.architecture import Architecture

# Gives the distribution after each of the tokens, from that position on.
Decode = Callable[[Sequence[int], int], Array]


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

    def read(self, readings: Sequence[Reading]) -> Batch:
        analyses = [self.analyse(reading) for reading in readings]
        decoder = cache(lambda row: self.encode(analyses[row]))

        def predict(row: int, step: Step) -> list[Prediction]:
            chances = decoder(row)([PAD, *step.output[:-1]], step.start)
            best, own = chances.argmax(-1).tolist(), step.output[step.start :]
            return [
                Prediction(token, float(x[token]), float(x[other]))
                for x, token, other in zip(chances, best, own, strict=True)
            ]

        return Batch(
            [analysis.parse for analysis in analyses],
            [analysis.suspicion for analysis in analyses],
            lambda steps: [predict(row, step) for row, step in steps.items()],
        )

    def analyse(self, reading: Reading) -> Analysis:
        tensors: dict[str, Array] = {
            "source": np.array([reading.tokens], np.int64),
            "pooling": reading.pooling()[None],
            "buckets": buckets(0, len(reading.tokens), causal=False),
            "distances": arc_distances(len(reading.words)),
        }
        found = self._lower(tensors)
        heads = best_tree(found["arcs"][0])
        scores = found["as_dependent"][0] @ found["as_head"][0, heads, :, None]
        relations = scores[..., 0].argmax(-1)
        parse = Parse(
            tuple(self._sizes.tags[tag] for tag in found["tags"][0].argmax(-1)),
            tuple(heads),
            tuple(self._sizes.relations[relation] for relation in relations),
        )
        suspicion = found["detection"][0].tolist() if self._sizes.detection else [0.0] * len(heads)
        tensors |= {
            "lower": found["lower"],
            "heads": np.array([heads]),
            "relations": relations[None],
        }
        return Analysis(parse, suspicion, tensors)

    def encode(self, analysis: Analysis) -> Decode:
        sizes = self._sizes
        memory = self._upper(analysis.tensors) | {"source": analysis.tensors["source"]}
        empty = np.zeros((1, sizes.heads, 0, sizes.head_width), np.float32)
        names = [f"{layer}.{x}" for layer in range(sizes.decoder_layers) for x in ("key", "value")]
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
