"""Padded batches of sentences, and the parses of a batch."""

import random
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeVar

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from gec_lsp.engines.english.edits.words import Parse
from gec_lsp.engines.english.sggec.model.sggec import SGGEC
from gec_lsp.engines.english.sggec.subwords import PAD, Reading
from gec_lsp.engines.english.sggec.tree import best_tree

T = TypeVar("T")

# The label that `cross_entropy` skips.
IGNORED = -100


def pad(rows: Iterable[Sequence[float]], value: int) -> Tensor:
    return pad_sequence([torch.tensor(row) for row in rows], True, value)


def by_length(
    items: Iterable[T], length: Callable[[T], int], size: int, rng: random.Random
) -> list[list[T]]:
    """Shuffled batches of items of similar length, each of about `size` in padded length."""
    batches: list[list[T]] = []
    for item in sorted(items, key=lambda item: (length(item), rng.random())):
        if not batches or (len(batches[-1]) + 1) * length(item) > size:
            batches.append([])
        batches[-1].append(item)
    rng.shuffle(batches)
    return batches


class Sentences(NamedTuple):
    tokens: Tensor  # batch, subword
    pooling: Tensor  # batch, word, subword

    @classmethod
    def of(cls, readings: Sequence[Reading]) -> "Sentences":
        tokens = pad((reading.tokens for reading in readings), PAD)
        pooling = torch.zeros(len(tokens), max(len(x.words) for x in readings), tokens.shape[1])
        for row, reading in zip(pooling, readings, strict=True):
            row[: len(reading.words), : len(reading.tokens)] = torch.from_numpy(reading.pooling())
        return cls(tokens, pooling)

    def to(self, device: torch.device) -> "Sentences":
        return Sentences(self.tokens.to(device), self.pooling.to(device))

    @property
    def words_present(self) -> Tensor:
        return self.pooling.any(-1)


@torch.no_grad()
def parse_features(model: SGGEC, words: Tensor, present: Tensor) -> list[Parse]:
    with torch.autocast(words.device.type, enabled=False):
        scores = model.parser(words.float(), present)
        arcs, lengths = scores.arcs.numpy(force=True), present.sum(1).tolist()
        trees = [best_tree(x[:n, :n]) for x, n in zip(arcs, lengths, strict=True)]
        relations = scores.relations(pad(trees, 0).to(words.device)).argmax(-1).cpu()
    tags = scores.tags.argmax(-1).cpu()
    return [
        Parse(
            tuple(model.sizes.tags[tag] for tag in tags[row, : len(tree)].tolist()),
            tuple(tree),
            tuple(model.sizes.relations[label] for label in relations[row, : len(tree)].tolist()),
        )
        for row, tree in enumerate(trees)
    ]
