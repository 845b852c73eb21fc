"""The sentence encoder (section 3.2) and decoder (section 3.5): T5, with low-rank adapters."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from gec_lsp.engines.adapters import Pretrained, Projection
from gec_lsp.engines.attention import MASKED, attend, padding_bias
from gec_lsp.engines.english.sggec.positions import BUCKETS, buckets
from gec_lsp.packs.architecture import Architecture

NORM_EPSILON = 1e-6


class Norm(Pretrained):
    def __init__(self, key: str, width: int) -> None:
        super().__init__([key], width)

    def forward(self, states: Tensor) -> Tensor:
        return functional.rms_norm(states.float(), self.weight.shape, self.weight, NORM_EPSILON)


class Residual(nn.Module):
    def __init__(self, dropout: float) -> None:
        super().__init__()
        self._dropout = dropout

    def add(self, states: Tensor, update: Tensor) -> Tensor:
        return states + functional.dropout(update, self._dropout, self.training)


class SelfAttention(Residual):
    def __init__(self, key: str, sizes: Architecture, rank: int, dropout: float) -> None:
        super().__init__(dropout)
        inner = sizes.heads * sizes.head_width
        self.heads = sizes.heads
        self.norm = Norm(f"{key}.layer_norm", sizes.width)
        self.qkv = Projection([f"{key}.SelfAttention.{x}" for x in "qkv"], sizes.width, inner, rank)
        self.out = Projection([f"{key}.SelfAttention.o"], inner, sizes.width, rank)

    def forward(self, states: Tensor, bias: Tensor) -> Tensor:
        query, key, value = self.qkv(self.norm(states)).chunk(3, -1)
        return self.add(states, self.out(attend(query, key, value, bias, self.heads)))


class CrossAttention(Residual):
    def __init__(self, key: str, sizes: Architecture) -> None:
        super().__init__(sizes.dropout)
        inner, rank = sizes.heads * sizes.head_width, sizes.rank
        self.heads = sizes.heads
        self.norm = Norm(f"{key}.layer_norm", sizes.width)
        self.q = Projection([f"{key}.EncDecAttention.q"], sizes.width, inner, rank)
        self.kv = Projection([f"{key}.EncDecAttention.{x}" for x in "kv"], sizes.width, inner, rank)
        self.out = Projection([f"{key}.EncDecAttention.o"], inner, sizes.width, rank)

    def forward(self, states: Tensor, memory: Tensor, bias: Tensor) -> Tensor:
        key, value = self.kv(memory).chunk(2, -1)
        mixed = attend(self.q(self.norm(states)), key, value, bias, self.heads)
        return self.add(states, self.out(mixed))


class FeedForward(Residual):
    def __init__(self, key: str, sizes: Architecture, rank: int, dropout: float) -> None:
        super().__init__(dropout)
        self.norm = Norm(f"{key}.layer_norm", sizes.width)
        inward = [f"{key}.DenseReluDense.wi_{half}" for half in (0, 1)]
        self.inward = Projection(inward, sizes.width, sizes.feed_forward, rank)
        self.out = Projection([f"{key}.DenseReluDense.wo"], sizes.feed_forward, sizes.width, rank)

    def forward(self, states: Tensor) -> Tensor:
        gate, value = self.inward(self.norm(states)).chunk(2, -1)
        return self.add(states, self.out(functional.gelu(gate, approximate="tanh") * value))


class PositionBias(Pretrained):
    def __init__(self, stack: str, heads: int) -> None:
        key = f"{stack}.block.0.layer.0.SelfAttention.relative_attention_bias"
        super().__init__([key], BUCKETS, heads)

    def forward(self, length: int, *, causal: bool) -> Tensor:
        index = torch.as_tensor(buckets(0, length, causal=causal), device=self.weight.device)
        bias = self.weight[index].permute(2, 0, 1)[None].contiguous()
        return bias + torch.full_like(bias, MASKED).triu(1) if causal else bias


class EncoderLayer(nn.Module):
    def __init__(self, index: int, sizes: Architecture) -> None:
        super().__init__()
        rank, dropout = (sizes.rank, sizes.dropout) if index >= sizes.frozen_layers else (0, 0.0)
        self.attention = SelfAttention(f"encoder.block.{index}.layer.0", sizes, rank, dropout)
        self.feed_forward = FeedForward(f"encoder.block.{index}.layer.1", sizes, rank, dropout)


class DecoderLayer(nn.Module):
    def __init__(self, index: int, sizes: Architecture) -> None:
        super().__init__()
        rank, dropout = sizes.rank, sizes.dropout
        self.attention = SelfAttention(f"decoder.block.{index}.layer.0", sizes, rank, dropout)
        self.cross = CrossAttention(f"decoder.block.{index}.layer.1", sizes)
        self.feed_forward = FeedForward(f"decoder.block.{index}.layer.2", sizes, rank, dropout)


class SentenceEncoder(nn.Module):
    def __init__(self, sizes: Architecture) -> None:
        super().__init__()
        layers = [EncoderLayer(index, sizes) for index in range(sizes.encoder_layers)]
        self.layers = nn.ModuleList(layers)
        self.lower, self.upper = layers[: sizes.frozen_layers], layers[sizes.frozen_layers :]
        self.positions = PositionBias("encoder", sizes.heads)
        self.norm = Norm("encoder.final_layer_norm", sizes.width)

    def forward(self, states: Tensor, present: Tensor, layers: list[EncoderLayer]) -> Tensor:
        bias = self.positions(states.shape[1], causal=False) + padding_bias(present)
        for layer in layers:
            states = layer.feed_forward(layer.attention(states, bias))
        return states

    def features(self, lower: Tensor) -> Tensor:
        """It returns the lower states through the next layer's norm, which tames huge channels."""
        return functional.layer_norm(self.upper[0].attention.norm(lower), lower.shape[-1:])


class SentenceDecoder(nn.Module):
    def __init__(self, sizes: Architecture) -> None:
        super().__init__()
        blocks = sizes.decoder_blocks or range(sizes.decoder_layers)
        self.stack = [DecoderLayer(index, sizes) for index in blocks]
        self.layers = nn.ModuleList(self.stack)
        self.positions = PositionBias("decoder", sizes.heads)
        self.norm = Norm("decoder.final_layer_norm", sizes.width)

    def forward(
        self, states: Tensor, memory: Tensor, present: Tensor, guides: Sequence[Tensor] = ()
    ) -> Tensor:
        """It returns the last states. `guides` has a bias for each layer's cross-attention."""
        bias, padding = self.positions(states.shape[1], causal=True), padding_bias(present)
        for index, layer in enumerate(self.stack):
            memory_bias = padding + guides[index] if guides else padding
            states = layer.cross(layer.attention(states, bias), memory, memory_bias)
            states = layer.feed_forward(states)
        normed: Tensor = self.norm(states)
        return normed
