"""A base model's frozen tensors in torch, and the low-rank adapters on them."""

from collections.abc import Callable, Iterable

import torch
from torch import Tensor, nn
from torch.nn import functional


class Pretrained(nn.Module):
    """Tensors of the base model, joined along their first axis. They start frozen and unsaved."""

    weight: Tensor

    def __init__(self, keys: Iterable[str], *shape: int) -> None:
        super().__init__()
        self.keys = tuple(f"{key}.weight" for key in keys)
        self.register_buffer("weight", torch.empty(shape), persistent=False)

    def load(self, read: Callable[[str], Tensor]) -> None:
        self.weight.copy_(torch.cat([read(key) for key in self.keys]))

    def unfreeze(self) -> None:
        """It makes the weight a parameter, which is trained, and is part of the `state_dict`."""
        weight = self.weight
        del self.weight
        self.weight = nn.Parameter(weight)


class Projection(Pretrained):
    """The base's matrices that read one input, as one product, plus an adapter if `rank` > 0."""

    gain: Tensor

    def __init__(self, keys: list[str], inputs: int, outputs: int, rank: int) -> None:
        super().__init__(keys, outputs * len(keys), inputs)
        self.rank = rank
        # The trainer may put a faster product with the same frozen weight here.
        self.product: Callable[[Tensor], Tensor] | None = None
        if rank:
            self.down = nn.Parameter(torch.randn(rank, inputs) * inputs**-0.5)
            self.up = nn.Parameter(torch.zeros(outputs * len(keys), rank))
            self.register_buffer("gain", torch.ones(outputs * len(keys), 1))

    def load(self, read: Callable[[str], Tensor]) -> None:
        super().load(read)
        if self.rank:
            # T5's matrices differ in size thirty-fold. Scaling each adapter by the size of its
            # matrix lets one learning rate suit them all.
            sizes = self.weight.view(len(self.keys), -1).square().mean(1, keepdim=True).sqrt()
            self.gain.view(len(self.keys), -1).copy_(sizes)

    def merge(self, precision: torch.dtype) -> None:
        """It adds the adapter into the matrix for inference, and rounds the sum."""
        if self.rank:
            self.weight += (self.up * self.gain) @ self.down
        self.weight, self.rank = self.weight.to(precision), 0

    def forward(self, states: Tensor) -> Tensor:
        flat = states.flatten(0, -2)
        result = self.product(flat) if self.product else functional.linear(flat, self.weight)
        if self.rank:
            result = torch.addmm(result, flat @ self.down.T, (self.up * self.gain).T)
        return result.view(*states.shape[:-1], -1)
