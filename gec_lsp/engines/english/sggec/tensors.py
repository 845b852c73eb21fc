"""Padded batches of sentences, and the parses of a batch."""

import random
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, Protocol, TypeVar

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from gec_lsp.engines.english.edits.words import Parse
from gec_lsp.engines.english.sggec.model.parser import Parser
from gec_lsp.engines.english.sggec.parsing import relation_numbers
from gec_lsp.engines.english.sggec.subwords import PAD, Reading
from gec_lsp.engines.english.sggec.tree import best_tree
from gec_lsp.packs.architecture import Architecture

T = TypeVar("T")

# The label that `cross_entropy` skips.
IGNORED = -100


class Parsing(Protocol):
    """A model of either design."""

    sizes: Architecture
    parser: Parser

    @property
    def device(self) -> torch.device: ...


def pad(rows: Iterable[Sequence[float]], value: int) -> Tensor:
    return pad_sequence([torch.tensor(row) for row in rows], True, value)


def by_length(
    items: Iterable[T], length: Callable[[T], int], size: int, rng: random.Random
) -> list[list[T]]:
    """It returns shuffled batches of items of like length, each of about `size` when padded."""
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
def parse_features(model: Parsing, words: Tensor, present: Tensor) -> list[Parse]:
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


def arcs_of(model: Parsing, parses: Sequence[Parse]) -> tuple[Tensor, Tensor]:
    """It returns each word's head and relation. Padding is its own head."""
    size = max(len(x.heads) for x in parses)
    heads = torch.tensor([[*x.heads, *range(len(x.heads), size)] for x in parses])
    relations = pad((relation_numbers(x, model.sizes.relations) for x in parses), 0)
    return heads.to(model.device), relations.to(model.device)
