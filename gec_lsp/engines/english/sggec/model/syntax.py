"""The syntax-guided encoder: equations 1 to 7."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from gec_lsp.engines.attention import MASKED, attend
from gec_lsp.engines.english.sggec.model.t5 import Residual
from gec_lsp.packs.architecture import Architecture


class GraphLayer(Residual):
    """A tree has one arc for each word, so arc k is the one that ends at word k."""

    def __init__(self, sizes: Architecture) -> None:
        super().__init__(sizes.dropout)
        width, self.heads = sizes.graph_width, sizes.graph_heads
        self.outgoing = nn.Linear(3 * width, width)
        self.incoming = nn.Linear(3 * width, width)
        self.query, self.key, self.value, self.out = (
            nn.Linear(width, width, bias=False) for _ in range(4)
        )
        self.attention_norm = nn.LayerNorm(width)
        self.inward = nn.Linear(width, sizes.graph_expansion * width)
        self.outward = nn.Linear(sizes.graph_expansion * width, width)
        self.norm = nn.LayerNorm(width)

    def forward(self, nodes: Tensor, labels: Tensor, governors: Tensor, bias: Tensor) -> Tensor:
        arcs = torch.cat([governors @ nodes, labels, nodes], -1)
        outgoing = self.outgoing(arcs).relu()  # Equation 1: the arc as its head sees it.
        incoming = self.incoming(arcs).relu()  # Equation 2: the arc as its dependent sees it.
        relations = torch.cat([outgoing, incoming], 1)
        query, key, value = self.query(nodes), self.key(relations), self.value(relations)
        joined = self.out(attend(query, key, value, bias, self.heads))  # Equations 3 to 5.
        nodes = self.attention_norm(self.add(nodes, joined))  # Equation 6.
        update = self.outward(self.inward(nodes).relu())
        result: Tensor = self.norm(self.add(nodes, update))  # Equation 7.
        return result


class SyntaxEncoder(nn.Module):
    """Narrow graph layers over words, whose update to each subword starts at zero."""

    def __init__(self, sizes: Architecture) -> None:
        super().__init__()
        width = sizes.graph_width
        self.narrow = nn.Linear(sizes.width, width)
        self.norm = nn.LayerNorm(width)
        self.labels = nn.Embedding(len(sizes.relations), width)
        self.stack = [GraphLayer(sizes) for _ in range(sizes.graph_layers)]
        self.layers = nn.ModuleList(self.stack)
        self.widen = nn.Linear(width, sizes.width, bias=False)
        nn.init.zeros_(self.widen.weight)

    def forward(self, states: Tensor, pooling: Tensor, heads: Tensor, relations: Tensor) -> Tensor:
        """It returns the guided states. `pooling` averages subwords; padding is its own head."""
        nodes = self.norm(self.narrow(pooling @ states))
        governors = functional.one_hot(heads, heads.shape[1]).to(nodes.dtype)
        own = torch.eye(heads.shape[1], device=heads.device).expand_as(governors)
        neighbours = torch.cat([governors.mT * (1 - own), own], -1)
        bias = (1 - neighbours[:, None]) * MASKED
        labels = self.labels(relations)
        for layer in self.stack:
            nodes = layer(nodes, labels, governors, bias)
        update: Tensor = self.widen(pooling.sign().mT @ nodes) * nodes.shape[-1] ** -0.5
        return states + update
