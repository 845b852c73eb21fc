"""Multi-head attention in torch, for every model of either language."""

import torch
from torch import Tensor
from torch.nn import functional

# The bias of a key that may not be attended to.
MASKED = -1e9


def padding_bias(present: Tensor) -> Tensor:
    return torch.where(present, 0.0, MASKED)[:, None, None, :]


def attend(
    query: Tensor, key: Tensor, value: Tensor, bias: Tensor, heads: int, scale: float = 1.0
) -> Tensor:
    """It returns the heads' outputs side by side. `bias` is (batch, head, query, key)."""
    query, key, value = (
        torch.unflatten(x, -1, (heads, -1)).transpose(1, 2) for x in (query, key, value)
    )
    if torch.is_autocast_enabled("cpu"):  # Its fused kernel is slow in bf16.
        mixed = (query @ key.mT * scale + bias).softmax(-1) @ value
    else:
        mixed = functional.scaled_dot_product_attention(query, key, value, bias, scale=scale)
    return mixed.transpose(1, 2).flatten(2)
