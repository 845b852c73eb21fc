"""The detection head: for each word, the log-odds that an edit touches it."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from gec_lsp.engines.attention import attend, padding_bias
from gec_lsp.engines.english.sggec.positions import ARC_REACH, arc_distances
from gec_lsp.packs.architecture import Architecture

HEADS = 8
_DROPOUT = 0.1


class DetectionLayer(nn.Module):
    """A transformer layer over words, with a bias for their distance."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.attention_norm, self.norm = nn.LayerNorm(width), nn.LayerNorm(width)
        self.qkv, self.out = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.inward, self.outward = nn.Linear(width, 3 * width), nn.Linear(3 * width, width)
        self.scale = (width // HEADS) ** -0.5
        self.dropout = nn.Dropout(_DROPOUT)
        # The heads start with reaches from a word's neighbours to the whole sentence.
        distances = torch.arange(-ARC_REACH, ARC_REACH + 1).abs()
        self.distance = nn.Parameter(-distances[:, None] * 0.5 ** torch.arange(HEADS))

    def forward(self, states: Tensor, distances: Tensor, padding: Tensor) -> Tensor:
        query, key, value = self.qkv(self.attention_norm(states)).chunk(3, -1)
        bias = (self.distance[distances].permute(2, 0, 1) + padding).contiguous()
        mixed = attend(query * self.scale, key, value, bias, HEADS)
        states = states + self.dropout(self.out(mixed))
        update = self.outward(functional.gelu(self.inward(self.norm(states))))
        result: Tensor = states + self.dropout(update)
        return result


class Detection(nn.Module):
    """After its layers, if it has any, it judges a word with its two neighbours."""

    def __init__(self, sizes: Architecture) -> None:
        super().__init__()
        width = sizes.detection_width if sizes.detection_layers else sizes.task_width
        self.narrow = nn.Linear(sizes.width, width)
        self.stack = [DetectionLayer(width) for _ in range(sizes.detection_layers)]
        self.layers = nn.ModuleList(self.stack)
        self.norm = nn.LayerNorm(width) if self.stack else None
        self.window = nn.Linear(3 * width, sizes.task_width)
        self.out = nn.Linear(sizes.task_width, 1)

    def forward(self, words: Tensor, present: Tensor) -> Tensor:
        own = self.narrow(words)
        distances = torch.as_tensor(arc_distances(words.shape[1]), device=words.device)
        for layer in self.stack:
            own = layer(own, distances, padding_bias(present))
        own = (self.norm or functional.gelu)(own) * present[..., None]
        padded = functional.pad(own, (0, 0, 1, 1))
        window = torch.cat([padded[:, :-2], own, padded[:, 2:]], -1)
        scores: Tensor = self.out(functional.gelu(self.window(window)))
        return scores.squeeze(-1)
