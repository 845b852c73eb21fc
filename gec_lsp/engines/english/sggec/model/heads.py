"""The copy mechanism, and the dependency-tree correction heads."""

from torch import Tensor, nn

from gec_lsp.engines.attention import MASKED
from gec_lsp.packs.architecture import Architecture

# Longer paths through a tree count as this long.
MAX_DISTANCE = 8


class Copy(nn.Module):
    """The copy distribution over source positions, and the gate η of equation 9."""

    def __init__(self, sizes: Architecture) -> None:
        super().__init__()
        self.query = nn.Linear(sizes.width, sizes.task_width)
        self.key = nn.Linear(sizes.width, sizes.task_width)
        self.gate = nn.Linear(sizes.width, 1)
        nn.init.zeros_(self.gate.weight)
        nn.init.constant_(self.gate.bias, 6.0)  # η = 0.998: generate, as the base model does.

    def forward(
        self, states: Tensor, memory: Tensor, present: Tensor, bias: Tensor, gate_bias: Tensor
    ) -> tuple[Tensor, Tensor]:
        """It returns the copy distribution and η. A guide gives `bias` and `gate_bias`."""
        scores = (self.query(states) @ self.key(memory).mT).float() + bias
        attention = scores.masked_fill(~present[:, None], MASKED).softmax(-1)
        return attention, (self.gate(states).float() + gate_bias).sigmoid()


class PairHead(nn.Module):
    """W·MLP([h_i ‖ h_j]) + b for every pair of words, before the softmax."""

    def __init__(self, sizes: Architecture, classes: int) -> None:
        super().__init__()
        self.halves = nn.Linear(sizes.width, 2 * sizes.task_width)
        self.out = nn.Linear(sizes.task_width, classes)

    def forward(self, words: Tensor) -> Tensor:
        first, second = self.halves(words).chunk(2, -1)
        scores: Tensor = self.out((first[:, :, None] + second[:, None]).relu())
        return scores


class TreeCorrection(nn.Module):
    """Predicts the corrected sentence's tree from the decoder's states. Only training runs it."""

    def __init__(self, sizes: Architecture) -> None:
        super().__init__()
        self.relation = PairHead(sizes, len(sizes.relations) + 1)  # Equation 10.
        self.distance = PairHead(sizes, MAX_DISTANCE + 1)  # Equation 11.
        self.ancestry = PairHead(sizes, 3)  # Equation 12.

    def forward(self, words: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        return self.relation(words), self.distance(words), self.ancestry(words)
