"""The small copy decoder, which writes one span.

Its state is an update to the encoder's state at the subword that it would copy, and goes through
the base's own head for masked words. So it starts with the base's idea of which word belongs there.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from gec_lsp.engines.attention import MASKED, attend
from gec_lsp.engines.english.tagger.spans import LONGEST, PLACES
from gec_lsp.engines.english.tagger.subwords import END
from gec_lsp.packs.architecture import Architecture

HEADS = 4
# The base's embeddings are about an eighth of the size of its states.
EMBEDDING_GAIN = 8.0


class Decoded(NamedTuple):
    """For each span, and each position of its output."""

    states: Tensor
    attention: Tensor  # The copy distribution over the source.
    gates: Tensor  # The chances that it generates, copies, or ends the span.


class DecoderLayer(nn.Module):
    """One attention reads both the source and the output so far."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.attention_norm, self.norm = nn.LayerNorm(width), nn.LayerNorm(width)
        self.query, self.pair = nn.Linear(width, width), nn.Linear(width, 2 * width)
        self.out = nn.Linear(width, width)
        self.inward, self.outward = nn.Linear(width, 2 * width), nn.Linear(2 * width, width)
        self.scale = (width // HEADS) ** -0.5

    def forward(self, states: Tensor, source: Tensor, bias: Tensor) -> Tensor:
        own = self.attention_norm(states)
        key, value = self.pair(torch.cat([source, own], 1)).chunk(2, -1)
        states = states + self.out(attend(self.query(own) * self.scale, key, value, bias, HEADS))
        result: Tensor = states + self.outward(functional.gelu(self.inward(self.norm(states))))
        return result


class SpanDecoder(nn.Module):
    def __init__(self, sizes: Architecture) -> None:
        super().__init__()
        width, self.copies = sizes.decoder_width, sizes.copy
        self.source, self.token, self.here = (nn.Linear(sizes.width, width) for _ in range(3))
        self.places = nn.Parameter(torch.randn(PLACES, width) / 2)
        self.steps = nn.Parameter(torch.randn(LONGEST, width) / 2)
        self.source_norm, self.norm = nn.LayerNorm(width), nn.LayerNorm(width)
        self.stack = [DecoderLayer(width) for _ in range(sizes.decoder_layers)]
        self.layers = nn.ModuleList(self.stack)
        self.widen = nn.Linear(width, sizes.width, bias=False)
        nn.init.zeros_(self.widen.weight)
        self.pointer, self.gates = nn.Linear(width, width), nn.Linear(width, 3)

    def forward(
        self, embedded: Tensor, memory: Tensor, present: Tensor, aligned: Tensor, places: Tensor
    ) -> Decoded:
        count, width = embedded.shape[1], self.steps.shape[1]
        source = self.source_norm(self.source(memory) + functional.embedding(places, self.places))
        here = memory.take_along_dim(aligned[..., None], 1)
        states = self.token(embedded * EMBEDDING_GAIN) + self.here(here) + self.steps[:count]
        states = states + functional.embedding(places.gather(1, aligned), self.places)
        padding = torch.where(present, 0.0, MASKED)[:, None]
        future = torch.full((len(memory), count, count), MASKED, device=memory.device).triu(1)
        bias = torch.cat([padding.expand(-1, count, -1), future], -1)[:, None]
        for layer in self.stack:
            states = layer(states, source, bias.to(states.dtype))
        states = self.norm(states)
        attention = (self.pointer(states) @ source.mT * width**-0.5 + padding).float().softmax(-1)
        closed = torch.tensor([0.0, 0.0 if self.copies else MASKED, 0.0], device=memory.device)
        gates = (self.gates(states).float() + closed).softmax(-1)
        return Decoded(here + self.widen(states) * width**-0.5, attention, gates)

    @staticmethod
    def mix(decoded: Decoded, scores: Tensor, source: Tensor) -> Tensor:
        """It returns the distribution of equation 9, whose gate also ends the span."""
        generates, copies, ends = decoded.gates.chunk(3, -1)
        tokens = functional.pad(source, (0, 1), value=END)[:, None].expand(-1, scores.shape[1], -1)
        others = torch.cat([copies * decoded.attention, ends], -1)
        return (generates * scores.float().softmax(-1)).scatter_add(-1, tokens, others)
