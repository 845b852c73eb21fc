"""BERT with low-rank adapters, two tagging heads, and its own head for masked words."""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional

from gec_lsp.engines.adapters import Pretrained, Projection
from gec_lsp.engines.chinese.tags import GRAMMAR_TAGS
from gec_lsp.packs.chinese_manifest import BertSizes

NORM_EPSILON = 1e-12
_CHARACTERS = "bert.embeddings.word_embeddings"

Read = Callable[[str], Tensor]


class Dense(nn.Module):
    """Biases are few, so they are trained whole, as are the norms."""

    def __init__(self, keys: list[str], inputs: int, outputs: int, rank: int, read: Read) -> None:
        super().__init__()
        self.projection = _loaded(Projection(keys, inputs, outputs, rank), read)
        self.bias = nn.Parameter(torch.cat([read(f"{key}.bias") for key in keys]))

    def forward(self, states: Tensor) -> Tensor:
        product: Tensor = self.projection(states)
        return product + self.bias.to(product.dtype)


def _loaded(projection: Projection, read: Read) -> Projection:
    projection.load(read)
    if projection.rank:
        projection.gain.fill_(1.0)  # Unlike T5's, BERT's matrices are all of a size.
    return projection


def _table(key: str, rows: int, width: int, read: Read) -> Pretrained:
    table = Pretrained([key], rows, width)
    table.load(lambda name: read(name)[:rows])
    return table


def _norm(key: str, width: int, read: Read) -> nn.LayerNorm:
    norm = nn.LayerNorm(width, NORM_EPSILON)
    norm.load_state_dict({"weight": read(f"{key}.gamma"), "bias": read(f"{key}.beta")})
    return norm


class Layer(nn.Module):
    def __init__(self, key: str, sizes: BertSizes, rank: int, dropout: float, read: Read) -> None:
        super().__init__()
        width, inner, self.heads = sizes.width, sizes.feed_forward, sizes.heads
        inputs = [f"{key}.attention.self.{name}" for name in ("query", "key", "value")]
        self.qkv = Dense(inputs, width, width, rank, read)
        self.out = Dense([f"{key}.attention.output.dense"], width, width, rank, read)
        self.attention_norm = _norm(f"{key}.attention.output.LayerNorm", width, read)
        self.expand = Dense([f"{key}.intermediate.dense"], width, inner, rank, read)
        self.shrink = Dense([f"{key}.output.dense"], inner, width, rank, read)
        self.norm = _norm(f"{key}.output.LayerNorm", width, read)
        self.dropout = nn.Dropout(dropout)

    def forward(self, states: Tensor, visible: Tensor) -> Tensor:
        parts = self.qkv(states).unflatten(-1, (3, self.heads, -1))
        query, key, value = parts.permute(2, 0, 3, 1, 4)
        if torch.is_autocast_enabled("cpu"):  # Its fused kernel is slow in bf16.
            scores = query @ key.mT * query.shape[-1] ** -0.5
            mixed = scores.masked_fill(~visible, -1e9).softmax(-1) @ value
        else:
            mixed = functional.scaled_dot_product_attention(query, key, value, visible)
        update = self.out(mixed.transpose(1, 2).flatten(2))
        states = self.attention_norm(states + self.dropout(update))
        update = self.shrink(functional.gelu(self.expand(states)))
        result: Tensor = self.norm(states + self.dropout(update))
        return result


class Bert(nn.Module):
    def __init__(self, sizes: BertSizes, read: Read, dropout: float = 0.0) -> None:
        super().__init__()
        self.sizes, width, key = sizes, sizes.width, "bert.embeddings"
        self.characters = _table(_CHARACTERS, sizes.characters, width, read)
        self.positions = _table(f"{key}.position_embeddings", sizes.positions, width, read)
        self.segment = nn.Parameter(read(f"{key}.token_type_embeddings.weight")[0].clone())
        self.norm = _norm(f"{key}.LayerNorm", width, read)
        self.layers = nn.ModuleList(
            Layer(
                f"bert.encoder.layer.{i}",
                sizes,
                sizes.rank * (i >= sizes.frozen_layers),
                dropout,
                read,
            )
            for i in range(sizes.layers)
        )
        if sizes.frozen_layers:
            for frozen in (self.segment, self.norm, self.layers[: sizes.frozen_layers]):
                frozen.requires_grad_(False)
        self.grammar, self.spelling = nn.Linear(width, len(GRAMMAR_TAGS)), nn.Linear(width, 1)
        key = "cls.predictions"
        self.transform = Dense([f"{key}.transform.dense"], width, width, sizes.rank, read)
        self.transform_norm = _norm(f"{key}.transform.LayerNorm", width, read)
        self.output = Projection([_CHARACTERS], width, sizes.characters, 0)
        self.output.weight.copy_(self.characters.weight)
        self.output_bias = nn.Parameter(read(f"{key}.bias")[: sizes.characters].clone())

    def forward(self, tokens: Tensor) -> Tensor:
        places = self.positions.weight[: tokens.shape[1]] + self.segment
        states: Tensor = self.norm(self.characters.weight[tokens] + places)
        for layer in self.layers:
            states = layer(states, (tokens != 0)[:, None, None])
        return states

    def character_scores(self, states: Tensor) -> Tensor:
        scores: Tensor = self.output(self.transform_norm(functional.gelu(self.transform(states))))
        return scores + self.output_bias
