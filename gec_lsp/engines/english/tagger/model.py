"""The tagger in torch. Equation numbers are those of Wan and Wan 2021."""

from pathlib import Path
from typing import NamedTuple

import torch
from safetensors import safe_open
from torch import Tensor, nn
from torch.nn import functional

from gec_lsp.engines.bert import Encoder, Family, Shape
from gec_lsp.engines.english.sggec.model.heads import TreeCorrection
from gec_lsp.engines.english.sggec.model.parser import Parser
from gec_lsp.engines.english.sggec.model.syntax import SyntaxEncoder
from gec_lsp.engines.english.tagger.decoder import SpanDecoder
from gec_lsp.engines.english.tagger.subwords import FIRST_POSITION, START
from gec_lsp.packs.architecture import Architecture

ROBERTA = Family(
    "roberta", "lm_head", "dense", "layer_norm", "weight", "bias", 1e-5, FIRST_POSITION
)
# A head starts with these log-odds that a place is wrong.
_RARE = -3.5


class TagScores(NamedTuple):
    """For each word, or each gap: the log-odds that it is wrong, and then a score for each tag."""

    words: Tensor
    gaps: Tensor


class Exit(nn.Module):
    """The log-odds that each subword is at a mistake, from it and its two neighbours."""

    def __init__(self, sizes: Architecture) -> None:
        super().__init__()
        self.narrow = nn.Linear(sizes.width, sizes.task_width)
        self.window = nn.Linear(3 * sizes.task_width, sizes.task_width)
        self.out = nn.Linear(sizes.task_width, 1)
        nn.init.constant_(self.out.bias, _RARE)

    def forward(self, states: Tensor) -> Tensor:
        own = functional.gelu(self.narrow(states))
        padded = functional.pad(own, (0, 0, 1, 1))
        window = torch.cat([padded[:, :-2], own, padded[:, 2:]], -1)
        scores: Tensor = self.out(functional.gelu(self.window(window)))
        return scores.squeeze(-1)


class TagHead(nn.Module):
    def __init__(self, inputs: int, width: int, tags: int) -> None:
        super().__init__()
        self.hidden = nn.Linear(inputs, width)
        self.norm = nn.LayerNorm(width)
        self.out = nn.Linear(width, 1 + tags)
        with torch.no_grad():
            self.out.weight.mul_(0.3)
            self.out.bias[0] = _RARE

    def forward(self, states: Tensor) -> Tensor:
        scores: Tensor = self.out(self.norm(functional.gelu(self.hidden(states))))
        return scores


def present(source: Tensor) -> Tensor:
    """It returns which tokens are not padding. A sentence opens with the token that pads it."""
    return (source != START) | (torch.arange(source.shape[1], device=source.device) == 0)


class Tagger(Encoder):
    """Its `state_dict` holds a pack's own weights, and none of the base's matrices."""

    def __init__(self, sizes: Architecture, base_weights: Path) -> None:
        shape = Shape(
            *(sizes.vocabulary, sizes.positions, sizes.width, sizes.heads, sizes.feed_forward),
            *(sizes.encoder_layers, sizes.frozen_layers, sizes.rank),
        )
        with safe_open(base_weights, "pt") as base:
            super().__init__(shape, ROBERTA, base.get_tensor, sizes.dropout)
        self.sizes, width = sizes, sizes.width
        self.output_bias.requires_grad_(False)
        self.parser = Parser(sizes)
        self.exits = nn.ModuleList(Exit(sizes) for _ in sizes.exits)
        self.syntax = SyntaxEncoder(sizes) if sizes.syntax_encoder else None
        self.word_head = TagHead(width, sizes.detection_width, len(sizes.word_tags))
        self.gap_head = TagHead(2 * width, sizes.detection_width, len(sizes.gap_tags))
        self.decoder = SpanDecoder(sizes)
        self.tree_correction = TreeCorrection(sizes) if sizes.tree_correction else None

    def read(self, source: Tensor, pooling: Tensor) -> tuple[Tensor, Tensor]:
        """It returns the frozen layers' subword states, and word features for the parser."""
        lower = self.run(self.embed(source), present(source), slice(self.sizes.frozen_layers))
        return lower, pooling @ lower

    def upper(self, source: Tensor, lower: Tensor) -> tuple[Tensor, list[Tensor]]:
        """It returns the last layer's states, and each exit's scores."""
        states, done, scores, shown = lower, self.sizes.frozen_layers, [], present(source)
        for layer, head in zip(self.sizes.exits, self.exits, strict=True):
            states, done = self.run(states, shown, slice(done, layer)), layer
            scores.append(head(states))
        return self.run(states, shown, slice(done, None)), scores

    def memory(self, states: Tensor, pooling: Tensor, heads: Tensor, relations: Tensor) -> Tensor:
        """It returns the encoder's output O, by equation 8."""
        if self.syntax is None:
            return states
        guided: Tensor = self.syntax(states, pooling, heads, relations)
        return self.sizes.beta * states + (1 - self.sizes.beta) * guided

    def tag(self, memory: Tensor, pooling: Tensor) -> TagScores:
        """It returns the words' scores, and the gaps', from the subwords on either side of each."""
        first = pooling.argmax(-1)[..., None]
        sides = [memory.take_along_dim(x, 1) for x in ((first - 1).relu(), first)]
        return TagScores(self.word_head(pooling @ memory), self.gap_head(torch.cat(sides, -1)))

    def write(
        self, source: Tensor, memory: Tensor, previous: Tensor, aligned: Tensor, places: Tensor
    ) -> tuple[Tensor, Tensor]:
        """It returns the decoder's states, and the distribution after each of `previous`."""
        embedded = self.embedding.weight[previous]
        decoded = self.decoder(embedded, memory, present(source), aligned, places)
        scores = self.token_scores(decoded.states)
        return decoded.states, self.decoder.mix(decoded, scores, source)
