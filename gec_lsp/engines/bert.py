"""BERT or RoBERTa in torch, with low-rank adapters and its own head for masked words."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from gec_lsp.engines.adapters import Pretrained, Projection
from gec_lsp.engines.attention import attend, padding_bias

Read = Callable[[str], Tensor]


class Family(NamedTuple):
    """How a base model names its tensors, and the few ways in which it differs from the other."""

    body: str
    head: str
    head_dense: str
    head_norm: str
    gain: str
    shift: str
    epsilon: float
    first_position: int


BERT = Family(
    "bert", "cls.predictions", "transform.dense", "transform.LayerNorm", "gamma", "beta", 1e-12, 0
)


class Shape(NamedTuple):
    vocabulary: int
    positions: int
    width: int
    heads: int
    feed_forward: int
    layers: int
    frozen_layers: int  # The lowest so many have no adapters, which makes a step cheaper.
    rank: int


class Dense(nn.Module):
    """Biases are few, so they are trained whole, as are the norms."""

    def __init__(self, keys: list[str], inputs: int, outputs: int, rank: int, read: Read) -> None:
        super().__init__()
        self.projection = Projection(keys, inputs, outputs, rank)
        self.projection.load(read)
        if rank:
            self.projection.gain.fill_(1.0)  # Unlike T5's, BERT's matrices are all of a size.
        self.bias = nn.Parameter(torch.cat([read(f"{key}.bias") for key in keys]))

    def forward(self, states: Tensor) -> Tensor:
        product: Tensor = self.projection(states)
        return product + self.bias.to(product.dtype)


def _table(key: str, rows: int, width: int, read: Read) -> Pretrained:
    table = Pretrained([key], rows, width)
    table.load(lambda name: read(name)[:rows])
    return table


def _norm(key: str, width: int, family: Family, read: Read) -> nn.LayerNorm:
    norm = nn.LayerNorm(width, family.epsilon)
    gain, shift = (read(f"{key}.{name}") for name in (family.gain, family.shift))
    norm.load_state_dict({"weight": gain, "bias": shift})
    return norm


class Layer(nn.Module):
    def __init__(
        self, index: int, shape: Shape, family: Family, dropout: float, read: Read
    ) -> None:
        super().__init__()
        key, rank = f"{family.body}.encoder.layer.{index}", shape.rank
        rank *= index >= shape.frozen_layers
        width, inner, self.heads = shape.width, shape.feed_forward, shape.heads
        inputs = [f"{key}.attention.self.{name}" for name in ("query", "key", "value")]
        self.qkv = Dense(inputs, width, width, rank, read)
        self.out = Dense([f"{key}.attention.output.dense"], width, width, rank, read)
        self.attention_norm = _norm(f"{key}.attention.output.LayerNorm", width, family, read)
        self.expand = Dense([f"{key}.intermediate.dense"], width, inner, rank, read)
        self.shrink = Dense([f"{key}.output.dense"], inner, width, rank, read)
        self.norm = _norm(f"{key}.output.LayerNorm", width, family, read)
        self.dropout, self.scale = nn.Dropout(dropout), (width // self.heads) ** -0.5

    def forward(self, states: Tensor, bias: Tensor) -> Tensor:
        query, key, value = self.qkv(states).chunk(3, -1)
        update = self.out(attend(query, key, value, bias.to(query.dtype), self.heads, self.scale))
        states = self.attention_norm(states + self.dropout(update))
        update = self.shrink(functional.gelu(self.expand(states)))
        result: Tensor = self.norm(states + self.dropout(update))
        return result


class Encoder(nn.Module):
    """Each language adds its own heads to this."""

    def __init__(self, shape: Shape, family: Family, read: Read, dropout: float = 0.0) -> None:
        super().__init__()
        width, key, self.family = shape.width, f"{family.body}.embeddings", family
        self.embedding = _table(f"{key}.word_embeddings", shape.vocabulary, width, read)
        self.positions = _table(f"{key}.position_embeddings", shape.positions, width, read)
        self.segment = nn.Parameter(read(f"{key}.token_type_embeddings.weight")[0].clone())
        self.norm = _norm(f"{key}.LayerNorm", width, family, read)
        self.stack = [Layer(i, shape, family, dropout, read) for i in range(shape.layers)]
        self.layers = nn.ModuleList(self.stack)
        if shape.frozen_layers:
            self.segment.requires_grad_(False)
            for frozen in (self.norm, *self.stack[: shape.frozen_layers]):
                frozen.requires_grad_(False)
        head = family.head
        self.transform = Dense([f"{head}.{family.head_dense}"], width, width, shape.rank, read)
        self.transform_norm = _norm(f"{head}.{family.head_norm}", width, family, read)
        self.output = Projection([f"{key}.word_embeddings"], width, shape.vocabulary, 0)
        self.output.weight = self.embedding.weight
        self.output_bias = nn.Parameter(read(f"{head}.bias")[: shape.vocabulary].clone())

    @property
    def device(self) -> torch.device:
        return self.segment.device

    def embed(self, tokens: Tensor) -> Tensor:
        """It returns the first states. Tokens past the base's last position all take that one."""
        places = torch.arange(tokens.shape[1], device=self.device) + self.family.first_position
        placed = self.positions.weight[places.clamp_max(len(self.positions.weight) - 1)]
        states: Tensor = self.norm(self.embedding.weight[tokens] + (placed + self.segment))
        return states

    def run(self, states: Tensor, present: Tensor, layers: slice = slice(None)) -> Tensor:
        bias = padding_bias(present)
        for layer in self.stack[layers]:
            states = layer(states, bias)
        return states

    def token_scores(self, states: Tensor) -> Tensor:
        scores: Tensor = self.output(self.transform_norm(functional.gelu(self.transform(states))))
        return scores + self.output_bias
