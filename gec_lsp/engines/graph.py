"""Running an ONNX graph on the CPU."""

import os
import threading
import weakref
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gec_lsp.core.cores import usable_cores
from gec_lsp.core.errors import CheckError
from gec_lsp.packs.slots import FILLED

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # It is read at import.
import onnxruntime

Array = NDArray[Any]


class _Table:
    """Half-precision rows in the weights file. Mapped, most of its pages would become resident."""

    def __init__(self, path: Path, description: str) -> None:
        self._indices, offset, width = description.split()
        self._offset, self._width = int(offset), int(width)
        self._file, self._lock = path.open("rb", buffering=0), threading.Lock()
        weakref.finalize(self, self._file.close)

    def __call__(self, tensors: Mapping[str, Array]) -> Array:
        indices = tensors[self._indices]
        rows = np.zeros((indices.size, self._width), np.float16)
        with self._lock:
            for index, row in zip(indices.ravel().tolist(), rows, strict=True):
                self._file.seek(self._offset + index * row.nbytes)
                self._file.readinto(row.data)
        return rows.reshape(*indices.shape, self._width)


class Graph:
    """An input that its metadata describes is a table's rows, for the indices in another tensor."""

    def __init__(self, path: Path) -> None:
        options = onnxruntime.SessionOptions()
        # Waking a thread takes as long as a small product. A longer spin would starve other pieces.
        options.add_session_config_entry("session.intra_op.spin_duration_us", "15")
        options.add_session_config_entry("session.force_spinning_stop", "1")
        options.enable_cpu_mem_arena = False  # It would keep its longest sentence's memory.
        # With no limit, its own count of physical cores is better. A pool sets the variable.
        cores = usable_cores()
        if cores < (os.cpu_count() or 1) and "ORT_INTRA_OP_NUM_THREADS" not in os.environ:
            options.intra_op_num_threads = cores
        options.log_severity_level = 3
        options.enable_mem_pattern = False  # It would keep a plan for each new shape of input.
        try:
            self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        except Exception as error:  # onnxruntime's errors share no type.
            cause = str(error).strip().partition("\n")[0]
            raise CheckError(
                f"cannot load the built model: delete {path.parent}, and it will be built again"
                f" ({cause})"
            ) from error
        described = self._session.get_modelmeta().custom_metadata_map
        self._tables = {x: _Table(path.with_name(FILLED), y) for x, y in described.items()}
        self._inputs = [x.name for x in self._session.get_inputs() if x.name not in described]
        self._outputs = [x.name for x in self._session.get_outputs()]

    def __call__(self, tensors: Mapping[str, Array]) -> dict[str, Array]:
        inputs = {name: tensors[name] for name in self._inputs}
        inputs |= {name: table(tensors) for name, table in self._tables.items()}
        results = self._session.run(None, inputs)
        return dict(zip(self._outputs, results, strict=True))
