"""Choosing the fastest way this machine multiplies by the frozen weights."""

import time
import warnings
from collections.abc import Callable
from functools import cache, cached_property
from typing import Any, Literal

import torch
from torch import Tensor, nn

from gec_lsp.engines.adapters import Projection
from gec_lsp.packs.slots import WEIGHT_LEVELS

Precision = Literal["fp32", "bf16", "int8"]
Product = Callable[[Tensor], Tensor]


def _bf16(weight: Tensor) -> Product:
    half = weight.bfloat16()
    return lambda rows: (rows.bfloat16() @ half.T).float()


def _int8(weight: Tensor) -> Product:
    """Each row of either side has its own scale, as in the graphs that users run."""
    scales = weight.abs().amax(1).clamp_min(1e-12).double() / WEIGHT_LEVELS
    with warnings.catch_warnings(action="ignore"):
        quantised = torch.quantize_per_channel(
            weight.contiguous(), scales, torch.zeros(len(weight), dtype=torch.long), 0, torch.qint8
        )
        packed = torch.ops.quantized.linear_prepack(quantised, None)

    def product(rows: Tensor) -> Tensor:
        peak = torch.maximum(rows.amax(1, True), -rows.amin(1, True)).clamp_min(1e-30)
        result: Tensor = torch.ops.quantized.linear_dynamic(rows / peak, packed, False)
        return result.mul_(peak)

    return product


_PRODUCTS: dict[Precision, Callable[[Tensor], Product]] = {
    "fp32": lambda weight: lambda rows: rows @ weight.T,
    "bf16": _bf16,
    "int8": _int8,
}


class _FrozenProduct:
    def __init__(self, weight: Tensor, forward: Precision, backward: Precision) -> None:
        self._weight, self._prepare = weight, _PRODUCTS[backward]
        self.forward = _PRODUCTS[forward](weight)

    @cached_property
    def backward(self) -> Product:
        return self._prepare(self._weight.T)

    def __call__(self, rows: Tensor) -> Tensor:
        result: Tensor = _Multiply.apply(rows, self)  # type: ignore[no-untyped-call]
        return result


class _Multiply(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, rows: Tensor, product: _FrozenProduct) -> Tensor:
        ctx.product = product
        return product.forward(rows)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return ctx.product.backward(gradient), None


def _seconds(precision: Precision) -> float:
    try:
        product = _PRODUCTS[precision](torch.ones(768, 768))
    except RuntimeError:  # This build of torch has no such kernel.
        return float("inf")
    rows = torch.ones(128, 768)
    times: list[float] = []
    while len(times) < 20 and sum(times) < 0.2:
        start = time.perf_counter()
        product(rows)
        times.append(time.perf_counter() - start)
    return min(times)


@cache
def fastest_precision() -> Precision:
    """Timed on one thread: on a busy machine, several mostly wait for one another."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        return min(_PRODUCTS, key=_seconds)
    finally:
        torch.set_num_threads(threads)


def prepare_thread(cores: int) -> None:
    torch.set_num_threads(cores)
    torch.set_flush_denormal(True)  # Softmax makes denormal numbers, which are very slow.


def use_precision(model: nn.Module, precision: Precision) -> None:
    """Only the frozen products change. What is trained stays in fp32."""
    for module in model.modules():
        if isinstance(module, Projection):
            # The output layer's gradient is thousands of tiny terms, which int8 rounds to nothing.
            backward = "fp32" if module is model.output and precision == "int8" else precision
            module.product = _FrozenProduct(module.weight, precision, backward)
