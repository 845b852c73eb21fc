"""Running an ONNX graph on the CPU."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from gec_lsp.core.cores import usable_cores
from gec_lsp.core.errors import CheckError

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # It is read at import.
import onnxruntime

Array = NDArray[Any]


class Graph:
    def __init__(self, path: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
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
        self._inputs = [x.name for x in self._session.get_inputs()]
        self._outputs = [x.name for x in self._session.get_outputs()]

    def __call__(self, tensors: Mapping[str, Array]) -> dict[str, Array]:
        results = self._session.run(None, {name: tensors[name] for name in self._inputs})
        return dict(zip(self._outputs, results, strict=True))
