"""The whole model, and how its parts feed each other."""

from pathlib import Path
from typing import NamedTuple

import torch
from safetensors import safe_open
from torch import Tensor, nn
from torch.nn import functional

from gec_lsp.engines.adapters import Pretrained, Projection
from gec_lsp.engines.attention import MASKED
from gec_lsp.engines.english.sggec.model.detection import Detection
from gec_lsp.engines.english.sggec.model.guide import Guide
from gec_lsp.engines.english.sggec.model.heads import Copy, TreeCorrection
from gec_lsp.engines.english.sggec.model.parser import Parser
from gec_lsp.engines.english.sggec.model.syntax import SyntaxEncoder
from gec_lsp.engines.english.sggec.model.t5 import SentenceDecoder, SentenceEncoder
from gec_lsp.engines.english.sggec.subwords import PAD
from gec_lsp.packs.architecture import Architecture


class Decoded(NamedTuple):
    """For each sentence and each position of its output."""

    states: Tensor
    # What a guide adds to the copy attention and to its gate.
    bias: Tensor
    gate_bias: Tensor


class SGGEC(nn.Module):
    """Its `state_dict` holds a pack's own weights and, until `unfreeze`, nothing of the base.

    With no `base_weights`, the caller must fill the base's tensors.
    """

    likely: Tensor  # The tokens that a short output layer always scores.

    def __init__(self, sizes: Architecture, base_weights: Path | None) -> None:
        super().__init__()
        self.sizes = sizes
        self.embedding = Pretrained(["shared"], sizes.vocabulary, sizes.width)
        self.encoder = SentenceEncoder(sizes)
        self.decoder = SentenceDecoder(sizes)
        self.output = Projection(["lm_head"], sizes.width, sizes.vocabulary, rank=0)
        if sizes.likely_tokens:
            self.register_buffer("likely", torch.arange(sizes.likely_tokens))
        self.parser = Parser(sizes)
        self.syntax = SyntaxEncoder(sizes) if sizes.syntax_encoder else None
        self.copy = Copy(sizes) if sizes.copy else None
        self.tree_correction = TreeCorrection(sizes) if sizes.tree_correction else None
        self.detection = Detection(sizes).eval() if sizes.detection else None
        self.guide = Guide(sizes) if sizes.guide_width else None
        if base_weights:
            with safe_open(base_weights, "pt") as base:
                for module in self.base().values():
                    module.load(base.get_tensor)

    @property
    def device(self) -> torch.device:
        return self.embedding.weight.device

    def base(self) -> dict[str, Pretrained]:
        return {name: x for name, x in self.named_modules() if isinstance(x, Pretrained)}

    def unfreeze(self) -> None:
        for module in self.base().values():
            module.unfreeze()

    def _embed(self, tokens: Tensor) -> Tensor:
        return functional.embedding(tokens, self.embedding.weight)

    def read(self, source: Tensor, pooling: Tensor) -> tuple[Tensor, Tensor]:
        """It returns the frozen layers' subword states, and word features for the heads."""
        lower = self.encoder(self._embed(source), source != PAD, self.encoder.lower)
        own = self.parser.embedding
        return lower, pooling @ (own(source) if own else self.encoder.features(lower))

    def encode(
        self, source: Tensor, lower: Tensor, pooling: Tensor, heads: Tensor, relations: Tensor
    ) -> Tensor:
        """It returns the encoder's output O."""
        states: Tensor = self.encoder.norm(self.encoder(lower, source != PAD, self.encoder.upper))
        if self.syntax is None:
            return states
        guided: Tensor = self.syntax(states, pooling, heads, relations)
        return self.sizes.beta * states + (1 - self.sizes.beta) * guided  # Equation 8.

    def states(self, source: Tensor, memory: Tensor, previous: Tensor) -> Decoded:
        """It returns the decoder's states, which predict the token after each of `previous`."""
        embedded, present = self._embed(previous), source != PAD
        if self.guide is None:
            nothing = embedded.new_zeros(*previous.shape, 1)
            return Decoded(self.decoder(embedded, memory, present), nothing, nothing)
        located = self.guide.locate(source, previous)
        biases = self.guide.cross_biases(located, self.sizes.decoder_layers)
        states, gate_bias = self.guide(
            self.decoder(embedded, memory, present, biases), memory, located
        )
        return Decoded(states, self.guide.copy_bias(located), gate_bias)

    def decode(self, source: Tensor, memory: Tensor, previous: Tensor) -> tuple[Tensor, Tensor]:
        """It returns the decoder's states, and the distribution after each of `previous`."""
        decoded = self.states(source, memory, previous)
        return decoded.states, self.distribution(source, memory, decoded)

    def distribution(
        self, source: Tensor, memory: Tensor, decoded: Decoded, asked: Tensor | None = None
    ) -> Tensor:
        """It returns each state's distribution over the whole vocabulary."""
        chances, tokens = self.chances(source, memory, decoded, source if asked is None else asked)
        if not self.sizes.likely_tokens:
            return chances
        whole = chances.new_zeros(*chances.shape[:-1], self.sizes.vocabulary)
        return whole.index_copy(-1, tokens, chances)

    def chances(
        self, source: Tensor, memory: Tensor, decoded: Decoded, asked: Tensor
    ) -> tuple[Tensor, Tensor]:
        """It returns a distribution for each state, and the tokens that it is over, in order.

        A short output layer scores the likely tokens, and a row's own in `source` and `asked`.
        """
        states, bias, gate_bias = decoded
        if self.sizes.likely_tokens:
            shown = torch.cat([source, asked], 1)
            tokens = torch.unique(torch.cat([self.likely, shown.flatten()]))
            closed = torch.full((len(source), len(tokens)), MASKED, device=source.device)
            closed[:, torch.searchsorted(tokens, self.likely)] = 0
            closed.scatter_(1, torch.searchsorted(tokens, shown), 0)
            scores = functional.linear(states, self.output.weight[tokens]) + closed[:, None]
        else:
            tokens = torch.arange(self.sizes.vocabulary, device=source.device)
            scores = self.output(states)
        generated = scores.float().softmax(-1)
        if self.copy is None:
            return generated, tokens
        attention, eta = self.copy(states, memory, source != PAD, bias, gate_bias)
        places = torch.searchsorted(tokens, source.contiguous())[:, None].expand_as(attention)
        return (eta * generated).scatter_add(-1, places, (1 - eta) * attention), tokens  # Eq. 9.
