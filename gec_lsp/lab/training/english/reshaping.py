"""Giving a pack's model a cheaper decoder, or wider adapters, before it is trained further."""

import dataclasses
from collections import Counter
from collections.abc import Iterable, Mapping

import torch
from torch import Tensor

from gec_lsp.core.errors import CheckError
from gec_lsp.engines.english.sggec.model.sggec import SGGEC
from gec_lsp.engines.english.sggec.subwords import Subwords
from gec_lsp.lab.training.english.recipe import Reshape
from gec_lsp.packs.architecture import Architecture

_LAYERS = "decoder.layers."


def reshaped(sizes: Architecture, wanted: Reshape) -> Architecture:
    if wanted == Reshape():
        return sizes
    if sizes.from_scratch:
        raise CheckError("reshape needs a pack that is built on a pretrained model")
    blocks, rank = wanted.decoder_blocks or sizes.blocks, wanted.rank or sizes.rank
    if missing := sorted(set(blocks) - set(sizes.blocks)):
        raise CheckError(f"reshape: the pack's decoder has no block {missing[0]}")
    if rank < sizes.rank:
        raise CheckError(f"reshape: the pack's rank is {sizes.rank}, and cannot shrink")
    likely = min(wanted.likely_tokens or sizes.likely_tokens, sizes.vocabulary)
    guide = wanted.guide_width or sizes.guide_width
    if sizes.guide_width and (guide, blocks) != (sizes.guide_width, sizes.blocks):
        raise CheckError("reshape: the pack has a guide, so its decoder keeps its shape")
    return dataclasses.replace(
        sizes,
        decoder_layers=len(blocks),
        decoder_blocks=blocks,
        rank=rank,
        likely_tokens=likely,
        guide_width=guide,
    )


def carry_over(weights: Mapping[str, Tensor], sizes: Architecture, model: SGGEC) -> None:
    """From a pack of those sizes. A wider adapter's new ranks add nothing at first."""
    for name, tensor in model.state_dict().items():
        if name.startswith("guide.") and not sizes.guide_width:
            continue
        if name.startswith(_LAYERS):
            place, _, rest = name.removeprefix(_LAYERS).partition(".")
            name = f"{_LAYERS}{sizes.blocks.index(model.sizes.blocks[int(place)])}.{rest}"
        if name != "likely" or sizes.likely_tokens == model.sizes.likely_tokens:
            tensor[*map(slice, weights[name].shape)] = weights[name]


def likeliest(texts: Iterable[str], subwords: Subwords, sizes: Architecture) -> Tensor:
    """The texts' commonest tokens. The base's own order, by frequency, settles ties."""
    counts = Counter(token for text in texts for token in subwords.tokens(text))
    ranked = sorted(range(sizes.vocabulary), key=lambda token: -counts[token])
    return torch.tensor(sorted(ranked[: sizes.likely_tokens]))
