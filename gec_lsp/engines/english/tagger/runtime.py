"""Running a built tagger's graphs on onnxruntime."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np

from gec_lsp.engines.english.edits.words import Parse
from gec_lsp.engines.english.evidence import logistic
from gec_lsp.engines.english.sggec.parsing import best_parse, relation_numbers
from gec_lsp.engines.english.sggec.positions import arc_distances
from gec_lsp.engines.english.sggec.subwords import Reading
from gec_lsp.engines.english.tagger.interface import Tagged, TagRequest
from gec_lsp.engines.english.tagger.spans import Prefix, decoder_inputs
from gec_lsp.engines.english.tagger.subwords import FIRST_POSITION
from gec_lsp.engines.graph import Array, Graph
from gec_lsp.packs.architecture import Architecture

PARSER, HEADS, DECODER = "parser.onnx", "heads.onnx", "decoder.onnx"
# So many subwords share a stage's products. More gain little, and take more memory.
_PACKED = 400


def stages(sizes: Architecture) -> list[range]:
    """It returns the encoder's layers, cut where the parser or an exit reads them."""
    cuts = sorted({0, sizes.frozen_layers, *sizes.exits, sizes.encoder_layers})
    return [range(*ends) for ends in pairwise(cuts)]


def stage_file(layers: range) -> str:
    return f"encoder-{layers.stop}.onnx"


class TagRuntime:
    """Sentences share only products that are exact, so no result depends on its batch mates."""

    def __init__(self, built: Path, sizes: Architecture) -> None:
        self._sizes = sizes
        self._stages = {x.stop: Graph(built / stage_file(x)) for x in stages(sizes)}
        self._parser, self._heads, self._decoder = (
            Graph(built / name) for name in (PARSER, HEADS, DECODER)
        )

    def tag(self, requests: Sequence[TagRequest]) -> list[Tagged | None]:
        going = {row: self._inputs(x.reading) for row, x in enumerate(requests)}
        suspicions = [1.0] * len(requests)
        lower: dict[int, Array] = {}
        for graph in self._stages.values():
            for row, found in zip(list(going), _packed(graph, [*going.values()]), strict=True):
                going[row] = {"before": found["states"]}
                lower.setdefault(row, found["states"])  # The first stage is the frozen layers.
                if "exit" in found:  # The first and the last token have others' neighbours.
                    chance = logistic(float(found["exit"][0, 1:-1].max()))
                    suspicions[row] = min(suspicions[row], chance)
                    if chance < requests[row].gate:
                        del going[row]
        return [
            self._tagged(x, lower[row], going[row]["before"], suspicions[row])
            if row in going
            else None
            for row, x in enumerate(requests)
        ]

    def parse(self, readings: Sequence[Reading]) -> list[Parse]:
        lower = _packed(self._stages[self._sizes.frozen_layers], [*map(self._inputs, readings)])
        return [self._parse(x, y["states"]) for x, y in zip(readings, lower, strict=True)]

    def _inputs(self, reading: Reading) -> dict[str, Array]:
        places = np.arange(len(reading.tokens))[None] + FIRST_POSITION
        places = places.clip(max=self._sizes.positions - 1)
        return {"source": np.array([reading.tokens], np.int64), "positions": places}

    def _parse(self, reading: Reading, lower: Array) -> Parse:
        pooling, distances = reading.pooling()[None], arc_distances(len(reading.words))
        found = self._parser({"lower": lower, "pooling": pooling, "distances": distances})
        return best_parse(found, self._sizes)

    def _tagged(self, request: TagRequest, lower: Array, states: Array, suspicion: float) -> Tagged:
        reading = request.reading
        parse = request.parse or self._parse(reading, lower)
        found = self._heads(
            {
                "states": states,
                "pooling": reading.pooling()[None],
                "heads": np.array([parse.heads], np.int64),
                "relations": np.array([relation_numbers(parse, self._sizes.relations)], np.int64),
            }
        )
        write = partial(self._write, reading, found["memory"])
        return Tagged(parse, found["words"][0], found["gaps"][0], write, suspicion)

    def _write(self, reading: Reading, memory: Array, prefixes: Sequence[Prefix]) -> Array:
        length = len(reading.tokens)
        inputs = decoder_inputs(prefixes, length)
        count = inputs.previous.shape[1]
        future = np.triu(np.full((count, length + count), -1e9, np.float32), length + 1)
        given = {
            "source": np.array([reading.tokens], np.int64),
            "memory": memory,
            "bias": future[None, None],
            "asked": np.array([*enumerate(len(x.written) for x in prefixes)], np.int64),
        }
        return self._decoder(inputs._asdict() | given)["chances"]


def _packed(graph: Graph, sentences: Sequence[dict[str, Array]]) -> list[dict[str, Array]]:
    """It returns the graph's outputs for each sentence, from runs on several in one row."""
    results: list[dict[str, Array]] = []
    while waiting := sentences[len(results) :]:
        lengths = np.array([next(iter(x.values())).shape[1] for x in waiting], np.int64)
        lengths = lengths[: max(1, int(lengths.cumsum().searchsorted(_PACKED)))]
        pack = waiting[: len(lengths)]
        given = {name: np.concatenate([x[name] for x in pack], 1) for name in pack[0]}
        found = graph(given | {"lengths": lengths})
        parts = zip(*(np.split(x, lengths.cumsum()[:-1], 1) for x in found.values()), strict=True)
        results += (dict(zip(found, part, strict=True)) for part in parts)
    return results
