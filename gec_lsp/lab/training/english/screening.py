"""Choosing the correct sentences that the detection head mistakes for wrong ones."""

import random
from collections.abc import Sequence
from concurrent.futures import Executor

import torch

from gec_lsp.engines.english.sggec.model.sggec import SGGEC
from gec_lsp.engines.english.sggec.subwords import Reading
from gec_lsp.engines.english.sggec.tensors import Sentences, by_length
from gec_lsp.lab.training.english.models import Model
from gec_lsp.lab.training.shared.precision import arithmetic

# Prose is not proofread: this share of it, the most suspect, is likely to be wrong indeed.
MISLABELLED = 0.02


def hard_negatives(
    model: Model, readings: Sequence[Reading], count: int, threads: Executor
) -> list[int]:
    """It returns the indices of the `count` readings that the detection head suspects most."""

    @torch.no_grad()
    def suspicions(places: list[int]) -> list[tuple[float, int]]:
        assert isinstance(model, SGGEC) and model.detection
        batch = Sentences.of([readings[x] for x in places]).to(model.device)
        with arithmetic(model):
            scores = model.detection(model.read(*batch)[1], batch.words_present)
        peaks = scores.masked_fill(~batch.words_present, -torch.inf).amax(-1)
        return list(zip(peaks.tolist(), places, strict=True))

    worded = (place for place, x in enumerate(readings) if x.words)
    batches = by_length(worded, lambda x: len(readings[x].tokens), 400, random.Random(0))
    ranked = sorted((x for batch in threads.map(suspicions, batches) for x in batch), reverse=True)
    return [place for _, place in ranked[int(MISLABELLED * len(ranked)) :][:count]]
