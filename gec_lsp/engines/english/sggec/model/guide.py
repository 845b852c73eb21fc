"""Telling the decoder its place in the source. T5 needs many layers to find that by itself."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from gec_lsp.engines.english.sggec.cursor import REACH, cursors, offsets
from gec_lsp.engines.english.sggec.subwords import PAD
from gec_lsp.packs.architecture import Architecture

# The biases are stored small, so that they learn fast.
GAIN = 30.0


class Guide(nn.Module):
    """Biases by a token's distance from the cursor, and a shortcut from the token there."""

    def __init__(self, sizes: Architecture) -> None:
        super().__init__()
        here = (torch.arange(-REACH, REACH + 1) == 0) / GAIN
        self.cross = nn.Parameter(here[:, None].repeat(1, sizes.decoder_layers * sizes.heads))
        self.copy = nn.Parameter(10 * here)
        self.norm = nn.LayerNorm(sizes.width)
        self.inward = nn.Linear(2 * sizes.width, sizes.guide_width)
        self.outward = nn.Linear(sizes.guide_width, sizes.width, bias=False)
        self.gate = nn.Linear(sizes.guide_width, 1)
        for weight in (self.outward.weight, *self.gate.parameters()):
            nn.init.zeros_(weight)

    @staticmethod
    def locate(source: Tensor, previous: Tensor) -> Tensor:
        """It returns the offset of each token of the source, for each of `previous`."""
        rows = zip(source.tolist(), previous.tolist(), strict=True)
        places = [cursors([x for x in tokens if x != PAD], output[1:]) for tokens, output in rows]
        found = offsets(np.array(places, np.int64), source.shape[1])
        return torch.from_numpy(found).to(source.device)

    def cross_biases(self, located: Tensor, layers: int) -> tuple[Tensor, ...]:
        biases = functional.embedding(located, GAIN * self.cross)
        return biases.permute(0, 3, 1, 2).contiguous().chunk(layers, 1)

    def copy_bias(self, located: Tensor) -> Tensor:
        return functional.embedding(located, GAIN * self.copy[:, None])[..., 0]

    def forward(self, states: Tensor, memory: Tensor, located: Tensor) -> tuple[Tensor, Tensor]:
        """It returns the states with what lies at the cursor, and a term for the copy gate."""
        here = self.norm((located == REACH).to(memory.dtype) @ memory)
        own = functional.layer_norm(states, states.shape[-1:])
        hidden = functional.gelu(self.inward(torch.cat([own, here], -1)))
        return states + self.outward(hidden) * hidden.shape[-1] ** -0.5, self.gate(hidden)
