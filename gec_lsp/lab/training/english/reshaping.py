"""Giving a pack's model a short output layer, a guide or wider adapters, to train it further."""

import dataclasses
from collections import Counter
from collections.abc import Iterable, Mapping

import torch
from torch import Tensor

from gec_lsp.core.errors import CheckError
from gec_lsp.engines.english.sggec.subwords import Subwords
from gec_lsp.lab.training.english.models import Model
from gec_lsp.lab.training.english.recipe import Reshape
from gec_lsp.packs.architecture import Architecture


def reshaped(sizes: Architecture, wanted: Reshape) -> Architecture:
    if wanted == Reshape():
        return sizes
    if sizes.from_scratch:
        raise CheckError("reshape needs a pack that is built on a pretrained model")
    rank = wanted.rank or sizes.rank
    if rank < sizes.rank:
        raise CheckError(f"reshape: the pack's rank is {sizes.rank}, and cannot shrink")
    likely = min(wanted.likely_tokens or sizes.likely_tokens, sizes.vocabulary)
    guide = wanted.guide_width or sizes.guide_width
    if sizes.guide_width not in (0, guide):
        raise CheckError("reshape: the pack has a guide, which keeps its width")
    return dataclasses.replace(sizes, rank=rank, likely_tokens=likely, guide_width=guide)


def carry_over(weights: Mapping[str, Tensor], model: Model) -> None:
    """It copies in what the model shares with a pack. A wider adapter's new ranks add nothing."""
    for name, tensor in model.state_dict().items():
        if name in weights and (name != "likely" or tensor.shape == weights[name].shape):
            tensor[*map(slice, weights[name].shape)] = weights[name]


def likeliest(texts: Iterable[str], subwords: Subwords, sizes: Architecture) -> Tensor:
    """It returns the texts' commonest tokens. The base's own order, by frequency, settles ties."""
    counts = Counter(token for text in texts for token in subwords.tokens(text))
    ranked = sorted(range(sizes.vocabulary), key=lambda token: -counts[token])
    return torch.tensor(sorted(ranked[: sizes.likely_tokens]))
