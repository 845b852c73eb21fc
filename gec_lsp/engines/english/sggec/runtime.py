"""Running a built pack's graphs on onnxruntime."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import groupby, repeat
from pathlib import Path
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Prefix

from gec_lsp.engines.english.edits.words import Parse
from gec_lsp.engines.english.sggec.branches import Branches, cache_names
from gec_lsp.engines.english.sggec.cursor import cursors
from gec_lsp.engines.english.sggec.interface import Batch, Prediction, Step
from gec_lsp.engines.english.sggec.output import Chances, DecoderGraph
from gec_lsp.engines.english.sggec.parsing import best_parse, relation_numbers
from gec_lsp.engines.english.sggec.positions import arc_distances, buckets
from gec_lsp.engines.english.sggec.subwords import PAD, Reading
from gec_lsp.engines.graph import Array, Graph
from gec_lsp.packs.architecture import Architecture

# Gives the distribution after each of the tokens, from that position on. It takes the tokens that
# are asked about last.
Decode = Callable[[Sequence[int], int, Sequence[int]], Chances]
# How many outputs share a pass. Each of their positions takes 128 kB.
_BRANCHES = 8
# How many sentences share the lower layers' products. More gain little.
_PACKED = 4


class Analysis(NamedTuple):
    """What the lower layers make of a sentence."""

    parse: Parse
    suspicion: list[float]  # The detection head's log-odds for each word.
    tensors: dict[str, Array]


def _inputs(reading: Reading) -> dict[str, Array]:
    return {
        "source": np.array([reading.tokens], np.int64),
        "pooling": reading.pooling()[None],
        "buckets": buckets(0, len(reading.tokens), causal=False),
        "distances": arc_distances(len(reading.words)),
    }


class Runtime:
    """Sentences share only products that are exact, so no result depends on its batch mates."""

    def __init__(self, built: Path, sizes: Architecture) -> None:
        self._sizes = sizes
        self._lower, self._upper = Graph(built / "lower.onnx"), Graph(built / "upper.onnx")
        # In a pack of format 1, the lower graph does this one's work too, for a single sentence.
        self._words = Graph(path) if (path := built / "words.onnx").exists() else None
        self._decoder = DecoderGraph(built, sizes)

    def read(self, readings: Sequence[Reading], parses: Sequence[Parse] | None = None) -> Batch:
        analyses = list(map(self._analysis, self._read(readings), parses or repeat(None)))
        extra_tokens: list[list[int]] = [[] for _ in readings]
        decoder = cache(lambda row: self.encode(analyses[row]))
        branches = cache(
            lambda row: Branches(self._decoder, self._memory(analyses[row]), self._sizes)
        )

        def predict(row: int, step: Step) -> list[Prediction]:
            own = step.output[step.start :]
            chances, tokens, columns = decoder(row)(
                [PAD, *step.output[:-1]], step.start, own + extra_tokens[row]
            )
            places, best = np.arange(len(own)), chances.argmax(-1)
            first = tokens[best], chances[places, best], chances[places, [columns[x] for x in own]]
            chances[places, best] = 0.0
            second = tokens[chances.argmax(-1)], chances.max(-1)
            return list(map(Prediction, *(x.tolist() for x in (*first, *second))))

        def distributions(asked: Sequence[tuple[int, Step]]) -> Iterator[Array]:
            for row, group in groupby(asked, lambda x: x[0]):
                steps = [step for _, step in group]
                for first in range(0, len(steps), _BRANCHES):
                    yield branches(row)(steps[first : first + _BRANCHES], extra_tokens[row])

        return Batch(
            [analysis.parse for analysis in analyses],
            [analysis.suspicion for analysis in analyses],
            lambda steps: [predict(row, step) for row, step in steps.items()],
            distributions,
            extra_tokens,
        )

    def analyse(self, reading: Reading, parse: Parse | None = None) -> Analysis:
        return self._analysis(next(self._read([reading])), parse)

    def _read(self, readings: Sequence[Reading]) -> Iterator[dict[str, Array]]:
        """It yields the inputs and outputs of the lower layers, parser and detection head."""
        if not self._words:
            yield from (x | self._lower(x) for x in map(_inputs, readings))
            return
        for first in range(0, len(readings), _PACKED):
            pack = readings[first : first + _PACKED]
            lengths = np.array([len(reading.tokens) for reading in pack], np.int64)
            source = np.array([[x for reading in pack for x in reading.tokens]], np.int64)
            places = buckets(0, int(lengths.max()), causal=False)
            states = self._lower({"source": source, "lengths": lengths, "buckets": places})["lower"]
            for reading, lower in zip(pack, np.split(states, lengths.cumsum(), 1), strict=False):
                tensors = _inputs(reading) | {"lower": lower}
                yield tensors | self._words(tensors)

    def _analysis(self, found: dict[str, Array], parse: Parse | None) -> Analysis:
        parse = parse or best_parse(found, self._sizes)
        suspicion = (
            found["detection"][0].tolist() if self._sizes.detection else [0.0] * len(parse.heads)
        )
        tensors = found | {
            "heads": np.array([parse.heads], np.int64),
            "relations": np.array([relation_numbers(parse, self._sizes.relations)], np.int64),
        }
        return Analysis(parse, suspicion, tensors)

    def _memory(self, analysis: Analysis) -> dict[str, Array]:
        return self._upper(analysis.tensors) | {"source": analysis.tensors["source"]}

    def encode(self, analysis: Analysis) -> Decode:
        sizes, memory = self._sizes, self._memory(analysis)
        empty = np.zeros((1, sizes.heads, 0, sizes.head_width), np.float32)
        names, source = cache_names(sizes), memory["source"][0].tolist()
        pasts = dict.fromkeys(names, empty)
        cached: list[int] = []  # The tokens whose keys and values are in `pasts`.

        def decode(tokens: Sequence[int], start: int, asked: Sequence[int]) -> Chances:
            kept, end = min(start, Prefix.similarity(cached, tokens)), len(tokens)
            found, chances = self._decoder(
                {
                    **memory,
                    **{f"past.{name}": past[:, :, :kept] for name, past in pasts.items()},
                    "previous": np.array([tokens[kept:]], np.int64),
                    "buckets": buckets(kept, end, causal=True),
                    "future": np.arange(end) > np.arange(kept, end)[:, None],
                },
                asked,
                cursors(source, tokens[1:])[kept:],
            )
            cached[:] = tokens
            pasts.update({name: found[f"present.{name}"] for name in names})
            return chances._replace(rows=chances.rows[start - kept :])

        return decode
