"""Writing ONNX graphs node by node, with empty slots where the weights go."""

from collections.abc import Callable, Sequence
from itertools import count
from typing import Any, Literal

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from gec_lsp.engines.adapters import Pretrained, Projection
from gec_lsp.packs.slots import FILLED, Slot

FLOAT, INT64 = TensorProto.FLOAT, TensorProto.INT64
_PAGE = 4096
# onnxruntime's own operators. A small node costs more to start than to run, and each saves several.
_FUSED = "com.microsoft"

# The name of a tensor in the graph, or a constant.
Value = str | float | int | list[int] | np.ndarray[Any, Any] | np.generic


class Layout:
    """Where each of a model's tensors lies in the one weights file that its graphs share."""

    def __init__(self, model: nn.Module) -> None:
        self.names: dict[object, str] = {x: name for name, x in model.named_modules()}
        self.names |= {x: name for name, x in model.named_parameters()}
        self.slots: dict[tuple[str, ...], Slot] = {}
        self._size = 0

    def place(
        self,
        keys: tuple[str, ...],
        kind: Literal["float32", "float16", "int8"],
        size: int,
        rows: int | None,
        adapter: str | None = None,
        pick: str | None = None,
    ) -> int:
        if (name := (kind, *keys)) not in self.slots:
            self.slots[name] = Slot(self._size, kind, keys, adapter, rows, pick)
            self._size += -(-size // _PAGE) * _PAGE
        return self.slots[name].offset


class Graph:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._graph = helper.make_graph([], "gec-lsp", [], [])
        self._constants: dict[tuple[object, ...], str] = {}
        self._tables: dict[str, str] = {}
        self._nodes, self._numbers = self._graph.node, count()

    def input(self, name: str, kind: int, rank: int) -> str:
        self._graph.input.append(helper.make_tensor_value_info(name, kind, [None] * rank))
        return name

    def output(self, name: str, value: str) -> None:
        self._graph.node.append(helper.make_node("Identity", [value], [name]))
        self._graph.output.append(helper.make_tensor_value_info(name, FLOAT, None))

    def op(self, kind: str, *inputs: Value, **attributes: Any) -> str:
        return self.ops(kind, 1, *inputs, **attributes)[0]

    def ops(self, kind: str, count: int, *inputs: Value, **attributes: Any) -> list[str]:
        number, names = next(self._numbers), [self._name(value) for value in inputs]
        outputs = [f"{number}.{index}" for index in range(count)]
        self._nodes.append(helper.make_node(kind, names, outputs, **attributes))
        return outputs

    def each(self, value: str, lengths: str, function: Callable[[str], str]) -> str:
        """It returns the function's results for each stretch of the second axis, joined."""
        piece, outer = f"piece.{next(self._numbers)}", self._nodes
        body = helper.make_graph([], piece, [helper.make_tensor_value_info(piece, FLOAT, None)], [])
        self._nodes = body.node
        body.output.append(helper.make_tensor_value_info(function(piece), FLOAT, None))
        self._nodes = outer
        pieces = self.op("SplitToSequence", value, lengths, axis=1)
        return self.op("ConcatFromSequence", self.op("SequenceMap", pieces, body=body), axis=1)

    def split(self, value: str, count: int, axis: int = -1) -> list[str]:
        return self.ops("Split", count, value, axis=axis, num_outputs=count)

    def _name(self, value: Value) -> str:
        if isinstance(value, str):
            return value
        array = np.asarray(value, np.float32 if isinstance(value, float) else None)
        key = (array.dtype, array.shape, array.tobytes())
        if key not in self._constants:
            self._constants[key] = f"c{len(self._constants)}"
            self._graph.initializer.append(numpy_helper.from_array(array, self._constants[key]))
        return self._constants[key]

    def _external(self, name: str, kind: str, shape: Sequence[int], offset: int) -> str:
        tensor = self._graph.initializer.add(name=name, dims=shape)
        tensor.data_type = helper.np_dtype_to_tensor_dtype(np.dtype(kind))
        tensor.data_location = TensorProto.EXTERNAL
        length = int(np.prod(shape)) * np.dtype(kind).itemsize
        for key, value in {"location": FILLED, "offset": offset, "length": length}.items():
            tensor.external_data.add(key=key, value=str(value))
        return name

    def weight(
        self, held: Tensor | Pretrained, kind: Literal["float32", "float16"] = "float32"
    ) -> str:
        """It returns a slot for one of the pack's own parameters, or for a tensor of the base."""
        keys = held.keys if isinstance(held, Pretrained) else (self._layout.names[held],)
        tensor = held.weight if isinstance(held, Pretrained) else held
        rows = len(tensor) if isinstance(held, Pretrained) else None
        offset = self._layout.place(keys, kind, tensor.numel() * np.dtype(kind).itemsize, rows)
        return self._external(keys[0], kind, tensor.shape, offset)

    def rows(self, table: Pretrained, indices: str, rank: int) -> str:
        """It returns the table's rows for an input of that name and rank, as an input itself."""
        rows, width = table.weight.shape
        offset = self._layout.place(table.keys, "float16", 2 * rows * width, rows)
        name = self.input(f"{indices}.rows", TensorProto.FLOAT16, rank + 1)
        self._tables[name] = f"{indices} {offset} {width}"
        return self.op("Cast", name, to=FLOAT)

    def project(
        self, projection: Projection, states: str, pick: tuple[str, int] | None = None
    ) -> str:
        """It returns the product. `pick` names the pack's list of rows to keep, and its length."""
        rows, inputs = projection.weight.shape
        adapter = self._layout.names[projection] if projection.rank else None
        listed, outputs = pick or (None, rows)
        size = (inputs + 4) * outputs
        offset = self._layout.place(projection.keys, "int8", size, rows, adapter, listed)
        return self._int8("+".join(projection.keys), offset, inputs, outputs, states)

    def quantised(self, layer: nn.Linear, states: str) -> str:
        """It returns what `linear` does, in int8."""
        name, (outputs, inputs) = self._layout.names[layer.weight], layer.weight.shape
        offset = self._layout.place((name,), "int8", (inputs + 4) * outputs, None)
        product = self._int8(name, offset, inputs, outputs, states)
        return self.op("Add", product, self.weight(layer.bias))

    def _int8(self, name: str, offset: int, inputs: int, outputs: int, states: str) -> str:
        """It returns the product. Each token has its own scale, so no batch mate can change it."""
        size = inputs * outputs
        matrix = self._external(f"{name}/int8", "int8", [inputs, outputs], offset)
        matrix_scale = self._external(f"{name}/scale", "float32", [outputs], offset + size)
        peak, step, zero = (
            self.op("ReduceMax", self.op("Abs", states), [-1]),
            1 / 127,
            np.uint8(128),
        )
        # A row of zeros becomes arbitrary integers, whose product its peak turns back to zeros.
        integers = self.op("QuantizeLinear", self.op("Div", states, peak), step, zero)
        factors = integers, matrix, step, matrix_scale, zero
        return self.op("Mul", self.op("MatMulIntegerToFloat", *factors, domain=_FUSED), peak)

    def linear(self, layer: nn.Linear, states: str) -> str:
        product = self.op("MatMul", states, self.op("Transpose", self.weight(layer.weight)))
        return product if layer.bias is None else self.op("Add", product, self.weight(layer.bias))

    def layer_norm(self, layer: nn.LayerNorm, states: str) -> str:
        return self.op(
            "LayerNormalization",
            states,
            self.weight(layer.weight),
            self.weight(layer.bias),
            epsilon=layer.eps,
        )

    def transposed(self, batch_of_matrices: str) -> str:
        return self.op("Transpose", batch_of_matrices, perm=[0, 2, 1])

    def heads(self, states: str, count: int) -> str:
        """It returns (batch, position, width) as (batch, head, position, head width)."""
        return self.op(
            "Transpose", self.op("Reshape", states, [0, 0, count, -1]), perm=[0, 2, 1, 3]
        )

    def attend(
        self, qkv: Sequence[str], heads: int, bias: str = "", scale: float = 1.0, cache: str = ""
    ) -> str:
        """It returns the attention. Keys and values may come by `heads`, and `bias` has four axes.

        With a `cache`, they follow those of the inputs `past.*`, and all go out as `present.*`.
        """
        names = [f"{cache}.{x}" for x in ("key", "value") if cache]
        pasts = [self.input(f"past.{name}", FLOAT, 4) for name in names]
        inputs, options = (*qkv, "", "", bias, *pasts), {"num_heads": heads, "scale": scale}
        mixed, *presents = self.ops(
            "MultiHeadAttention", 1 + len(names), *inputs, domain=_FUSED, **options
        )
        for name, present in zip(names, presents, strict=True):
            self.output(f"present.{name}", present)
        return mixed

    def model(self) -> onnx.ModelProto:
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid(_FUSED, 1)]
        model = helper.make_model(self._graph, opset_imports=opsets, ir_version=9)
        helper.set_model_props(model, self._tables)
        return model
