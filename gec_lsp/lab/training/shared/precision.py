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

# "mixed" is int8 for the frozen weights, and bf16 for the other products and what passes between.
Precision = Literal["fp32", "bf16", "int8", "mixed"]
Product = Callable[[Tensor], Tensor]

warnings.filterwarnings("ignore", r"torch\.quantize_per_tensor, torch\.quantize_per_channel")


def _bf16(weight: Tensor) -> Product:
    half = weight.bfloat16()
    return lambda rows: (rows.bfloat16() @ half.T).float()


def _int8(weight: Tensor) -> Product:
    """It returns a product in which each row has its own scale, as in the graphs that users run."""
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


def _mixed(weight: Tensor) -> Product:
    """It returns a product like that of `_int8`, on oneDNN's kernel, which can write bf16."""
    scales = weight.abs().amax(1).clamp_min(1e-12) / WEIGHT_LEVELS
    integers = (weight / scales[:, None]).round().to(torch.int8).contiguous()
    packed = torch.ops.onednn.qlinear_prepack(integers, None)
    zeros = torch.zeros(len(weight), dtype=torch.long)

    def product(rows: Tensor) -> Tensor:
        exact = rows.float()
        peak = torch.maximum(exact.amax(1, True), -exact.amin(1, True)).clamp_min(1e-30).bfloat16()
        steps = torch.quantize_per_tensor(exact / peak, 1 / 127, 128, torch.quint8).int_repr()
        result: Tensor = torch.ops.onednn.qlinear_pointwise(
            steps, 1 / 127, 128, packed, scales, zeros, None, 1.0, 0, torch.bfloat16, "none", [], ""
        )
        return result.mul_(peak)

    return product


_PRODUCTS: dict[Precision, Callable[[Tensor], Product]] = {
    "fp32": lambda weight: lambda rows: rows @ weight.T,
    "bf16": _bf16,
    "int8": _int8,
    "mixed": _mixed,
}
_WITHOUT_INT8: dict[Precision, Precision] = {"int8": "fp32", "mixed": "bf16"}


class _FrozenProduct:
    def __init__(self, weight: Tensor, forward: Precision, backward: Precision) -> None:
        self._weight, self._prepare, self.precision = weight, _PRODUCTS[backward], forward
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
    rows = torch.ones(128, 768)
    try:
        product = _PRODUCTS[precision](torch.ones(768, 768))
        product(rows)
    except (RuntimeError, AttributeError):  # This build of torch has no such kernel.
        return float("inf")
    times: list[float] = []
    while len(times) < 20 and sum(times) < 0.2:
        start = time.perf_counter()
        product(rows)
        times.append(time.perf_counter() - start)
    return min(times)


@cache
def fastest_precision() -> Precision:
    """It returns the fastest on one thread: on a busy machine, several mostly wait."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        seconds = {name: _seconds(name) for name in _PRODUCTS if name != "mixed"}
        if seconds["bf16"] < seconds["fp32"] / 2 and _seconds("mixed") < 1.25 * seconds["bf16"]:
            return "mixed"  # Most of its gain is outside the product that is timed.
        return min(seconds, key=seconds.__getitem__)
    finally:
        torch.set_num_threads(threads)


def use_precision(model: nn.Module, precision: Precision) -> None:
    """It sets how the frozen weights multiply. Run the model inside `arithmetic`."""
    for module in model.modules():
        if isinstance(module, Projection):
            # The output layer's gradient is thousands of tiny terms, which int8 rounds to nothing.
            exact = _WITHOUT_INT8.get(precision, precision)
            backward = exact if module is model.output else precision
            module.product = _FrozenProduct(module.weight, precision, backward)


def arithmetic(model: nn.Module) -> torch.autocast:
    """It returns the context, for this thread, that a model's precision on the CPU asks for."""
    product = getattr(model.output, "product", None)
    return torch.autocast("cpu", torch.bfloat16, getattr(product, "precision", "") == "mixed")
