"""Running a pack on torch, in padded batches. It is meant for a GPU."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from gec_lsp.engines.english.edits.words import Parse
from gec_lsp.engines.english.sggec.interface import Batch, Prediction, Step
from gec_lsp.engines.english.sggec.model.sggec import SGGEC, Decoded
from gec_lsp.engines.english.sggec.subwords import PAD, Reading
from gec_lsp.engines.english.sggec.tensors import arcs_of, parse_features
from gec_lsp.engines.inference import default_precision, merged, reduced
from gec_lsp.packs.architecture import Architecture

# Fused attention copies a bias whose rows are not a multiple of this long.
_ALIGNMENT = 8
# How many positions get their distribution over the vocabulary at once. Each takes 128 kB.
_POSITIONS = 2048


class TorchRuntime:
    """T5's layers multiply in `precision`. Their sums, the parser and the output stay in fp32."""

    def __init__(
        self,
        sizes: Architecture,
        base_weights: Path,
        own_weights: Path,
        device: str,
        precision: torch.dtype | None = None,
    ) -> None:
        self._device, self._precision = device, precision or default_precision(device)
        self._model = SGGEC(sizes, base_weights)
        merged(self._model, own_weights, self._precision).to(device)

    @torch.inference_mode()
    def read(self, readings: Sequence[Reading], parses: Sequence[Parse] | None = None) -> Batch:
        model, lengths = self._model, [len(reading.words) for reading in readings]
        source = self._padded([reading.tokens for reading in readings])
        matrices = np.zeros((len(readings), max(lengths), source.shape[1]), np.float32)
        for matrix, reading in zip(matrices, readings, strict=True):
            matrix[: len(reading.words), : len(reading.tokens)] = reading.pooling()
        pooling = torch.from_numpy(matrices).to(self._device)
        with reduced(self._device, self._precision):
            lower, features = model.read(source, pooling)
        words, present = features.float(), pooling.any(-1)
        parses = parses or parse_features(model, words, present)
        heads, relations = arcs_of(model, parses)
        suspicions = model.detection(words, present) if model.detection else present * 0.0

        extra_tokens: list[list[int]] = [[] for _ in readings]

        @cache
        def memory() -> Tensor:
            with reduced(self._device, self._precision):
                return model.encode(source, lower, pooling, heads, relations)

        def decode(asked: Sequence[tuple[int, Step]]) -> Iterator[tuple[Tensor, Tensor]]:
            rows = self._tensor([row for row, _ in asked])
            width = _aligned(max(len(readings[row].tokens) for row, _ in asked))
            steps = [step for _, step in asked]
            offered = self._padded([[PAD, *extra_tokens[row]] for row, _ in asked])
            return self._decode(source[rows, :width], memory()[rows, :width], steps, offered)

        @torch.inference_mode()
        def advance(steps: Mapping[int, Step]) -> list[list[Prediction]]:
            parts = []
            for chances, own in decode([*steps.items()]):
                (most, next_most), (best, second) = (x.unbind(-1) for x in chances.topk(2))
                own_chance = chances.gather(-1, own[..., None])[..., 0]
                parts.append((best, most, own_chance, second, next_most))
            columns = (torch.cat(column).tolist() for column in zip(*parts, strict=True))
            return [
                list(map(Prediction, tokens[: len(step.output) - step.start], *chances))
                for step, tokens, *chances in zip(steps.values(), *columns, strict=True)
            ]

        @torch.inference_mode()
        def distributions(asked: Sequence[tuple[int, Step]]) -> Iterator[Tensor]:
            counts = (len(step.output) - step.start for _, step in asked)
            for chances, _ in decode(asked):
                yield torch.cat([x[: next(counts)] for x in chances])

        by_word = [x[:n] for x, n in zip(suspicions.tolist(), lengths, strict=True)]
        return Batch(list(parses), by_word, advance, distributions, extra_tokens)

    def _decode(
        self, source: Tensor, memory: Tensor, steps: list[Step], offered: Tensor
    ) -> Iterator[tuple[Tensor, Tensor]]:
        """It yields the padded distributions and the outputs' own tokens, for a few steps each.

        Each pass reads the whole prefix again. A sentence takes only a few passes, and a pass's
        time goes on launching kernels. A key–value cache would add to those.
        """
        model = self._model
        previous = self._padded([[PAD, *step.output[:-1]] for step in steps])
        own = self._padded([step.output[step.start :] for step in steps])
        starts = self._tensor([[step.start] for step in steps])
        asked = (starts + torch.arange(own.shape[1], device=self._device)).clamp(
            max=previous.shape[1] - 1
        )
        with reduced(self._device, self._precision):
            whole = model.states(source, memory, previous)
        parts = [x.float().take_along_dim(asked[..., None], 1) for x in whole]
        size = max(1, _POSITIONS // own.shape[1])
        for rows in (slice(first, first + size) for first in range(0, len(steps), size)):
            decoded = Decoded(*(x[rows] for x in parts))
            shown = torch.cat([own[rows], offered[rows]], 1)
            yield model.distribution(source[rows], memory[rows], decoded, shown), own[rows]

    def _padded(self, rows: Sequence[list[int]]) -> Tensor:
        width = _aligned(max(map(len, rows)))
        return self._tensor([row + [PAD] * (width - len(row)) for row in rows])

    def _tensor(self, integers: Sequence[int] | Sequence[list[int]]) -> Tensor:
        return torch.from_numpy(np.array(integers, np.int64)).to(self._device)


def _aligned(length: int) -> int:
    return length + -length % _ALIGNMENT
