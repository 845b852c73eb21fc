"""The whole model, and how its parts feed each other."""

from pathlib import Path

import torch
from safetensors import safe_open
from torch import Tensor, nn
from torch.nn import functional

from gec_lsp.engines.adapters import Pretrained, Projection
from gec_lsp.engines.english.sggec.model.detection import Detection
from gec_lsp.engines.english.sggec.model.heads import Copy, TreeCorrection
from gec_lsp.engines.english.sggec.model.parser import Parser
from gec_lsp.engines.english.sggec.model.syntax import SyntaxEncoder
from gec_lsp.engines.english.sggec.model.t5 import (
    SentenceDecoder,
    SentenceEncoder,
)
from gec_lsp.engines.english.sggec.subwords import PAD
from gec_lsp.packs.architecture import Architecture


class SGGEC(nn.Module):
    """Its `state_dict` holds a pack's own weights and, until `unfreeze`, nothing of the base.

    With no `base_weights`, the caller must fill the base's tensors.
    """

    def __init__(self, sizes: Architecture, base_weights: Path | None) -> None:
        super().__init__()
        self.sizes = sizes
        self.embedding = Pretrained(["shared"], sizes.vocabulary, sizes.width)
        self.encoder = SentenceEncoder(sizes)
        self.decoder = SentenceDecoder(sizes)
        self.output = Projection(["lm_head"], sizes.width, sizes.vocabulary, rank=0)
        self.parser = Parser(sizes)
        self.syntax = SyntaxEncoder(sizes) if sizes.syntax_encoder else None
        self.copy = Copy(sizes) if sizes.copy else None
        self.tree_correction = TreeCorrection(sizes) if sizes.tree_correction else None
        self.detection = Detection(sizes).eval() if sizes.detection else None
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
        """The frozen lower layers: subword states, and word features for parsing and detection."""
        lower = self.encoder(self._embed(source), source != PAD, self.encoder.lower)
        own = self.parser.embedding
        return lower, pooling @ (own(source) if own else self.encoder.features(lower))

    def encode(
        self, source: Tensor, lower: Tensor, pooling: Tensor, heads: Tensor, relations: Tensor
    ) -> Tensor:
        """The encoder's output O."""
        states: Tensor = self.encoder.norm(self.encoder(lower, source != PAD, self.encoder.upper))
        if self.syntax is None:
            return states
        guided: Tensor = self.syntax(states, pooling, heads, relations)
        return self.sizes.beta * states + (1 - self.sizes.beta) * guided  # Equation 8.

    def decode(self, source: Tensor, memory: Tensor, previous: Tensor) -> tuple[Tensor, Tensor]:
        """The decoder's states, and the distribution of the token after each of `previous`."""
        states = self.decoder(self._embed(previous), memory, source != PAD)
        return states, self.distribution(source, memory, states)

    def distribution(self, source: Tensor, memory: Tensor, states: Tensor) -> Tensor:
        generated: Tensor = self.output(states).float().softmax(-1)
        if self.copy is None:
            return generated
        attention, eta = self.copy(states, memory, source != PAD)
        tokens = source[:, None].expand_as(attention)
        mixed: Tensor = (eta * generated).scatter_add(-1, tokens, (1 - eta) * attention)  # Eq. 9.
        return mixed
