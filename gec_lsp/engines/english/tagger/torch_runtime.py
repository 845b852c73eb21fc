"""Running a tagger on torch, in padded batches. It is meant for a GPU."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import torch
from torch import Tensor

from gec_lsp.engines.english.edits.words import Parse
from gec_lsp.engines.english.sggec.subwords import Reading
from gec_lsp.engines.english.sggec.tensors import Sentences, arcs_of, parse_features
from gec_lsp.engines.english.tagger.interface import Tagged, TagRequest
from gec_lsp.engines.english.tagger.model import Tagger
from gec_lsp.engines.english.tagger.spans import Prefix, decoder_inputs
from gec_lsp.engines.graph import Array
from gec_lsp.engines.inference import default_precision, merged, reduced
from gec_lsp.packs.architecture import Architecture


class TorchTagRuntime:
    """A whole batch goes through every layer. The exits decide only which sentences go on."""

    def __init__(
        self,
        sizes: Architecture,
        base_weights: Path,
        own_weights: Path,
        device: str,
        precision: torch.dtype | None = None,
    ) -> None:
        self._device, self._precision = device, precision or default_precision(device)
        self._model = Tagger(sizes, base_weights)
        merged(self._model, own_weights, self._precision).to(device)

    @torch.inference_mode()
    def tag(self, requests: Sequence[TagRequest]) -> list[Tagged | None]:
        model, readings = self._model, [x.reading for x in requests]
        source = Sentences.of(readings).to(model.device)
        with reduced(self._device, self._precision):
            lower, words = model.read(*source)
            states, exits = model.upper(source.tokens, lower)
        own = parse_features(model, words, source.words_present)
        parses = [x.parse or parse for x, parse in zip(requests, own, strict=True)]
        memory = model.memory(states.float(), source.pooling, *arcs_of(model, parses))
        scores = [x.numpy(force=True) for x in model.tag(memory, source.pooling)]
        outside = ~source.pooling.any(1)
        peaks = [x.float().masked_fill(outside, -torch.inf).amax(1).sigmoid() for x in exits]
        suspicions = torch.stack([torch.ones_like(memory[:, 0, 0]), *peaks]).amin(0).tolist()
        results: list[Tagged | None] = []
        for row, (reading, gate, _) in enumerate(requests):
            count, length = len(reading.words), len(reading.tokens)
            write = partial(self._write, source.tokens[row, :length], memory[row, :length])
            by_word, by_gap = (x[row, :count] for x in scores)
            tagged = Tagged(parses[row], by_word, by_gap, write, suspicions[row])
            results.append(tagged if tagged.suspicion >= gate else None)
        return results

    @torch.inference_mode()
    def parse(self, readings: Sequence[Reading]) -> list[Parse]:
        source = Sentences.of(readings).to(self._model.device)
        with reduced(self._device, self._precision):
            words = self._model.read(*source)[1]
        return parse_features(self._model, words, source.words_present)

    @torch.inference_mode()
    def _write(self, source: Tensor, memory: Tensor, prefixes: Sequence[Prefix]) -> Array:
        count, inputs = len(prefixes), decoder_inputs(prefixes, len(source))
        given = (torch.from_numpy(x).to(self._device) for x in inputs)
        with reduced(self._device, self._precision):
            found = self._model.write(
                source.expand(count, -1), memory.expand(count, -1, -1), *given
            )
        return found[1][range(count), [len(x.written) for x in prefixes]].numpy(force=True)
