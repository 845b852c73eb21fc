"""Making a torch model ready to answer, in the precision that suits its device."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import torch
from torch import nn
from torch.nn.attention import SDPBackend, sdpa_kernel

from gec_lsp.engines.adapters import Projection
from gec_lsp.packs.weights import read_weights

# Not cuDNN's, which compiles a kernel for each new shape.
_ATTENTION = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]


def default_precision(device: str) -> torch.dtype:
    """It returns bf16 where it is native, and otherwise fp32: T5's activations overflow fp16."""
    native = device == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.bfloat16 if native else torch.float32


def merged(model: nn.Module, own_weights: Path, precision: torch.dtype) -> nn.Module:
    """It returns the model with a pack's weights, and its adapters added into their matrices."""
    model.eval().requires_grad_(False)
    weights = {name: torch.tensor(x) for name, x in read_weights(own_weights).items()}
    # A pack lacks the heads that only training runs, and nothing else.
    unused = {k: x for k, x in model.state_dict().items() if k.startswith("tree_correction.")}
    model.load_state_dict(unused | weights)
    for module in model.modules():
        if isinstance(module, Projection) and module is not model.output:
            module.merge(precision)
    return model


@contextmanager
def reduced(device: str, precision: torch.dtype) -> Iterator[None]:
    enabled = precision != torch.float32
    with torch.autocast(device, torch.bfloat16, enabled), sdpa_kernel(_ATTENTION):
        yield
