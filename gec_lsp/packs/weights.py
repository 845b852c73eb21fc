"""A pack's own weights on disk. Matrices are stored as int8 with a scale for each row."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save

Floats = NDArray[np.float32]
_SCALE = "/scale"


def quantise(matrix: Floats, levels: int) -> tuple[NDArray[np.int8], Floats]:
    """It returns integers within ±`levels`, and the scale of each row."""
    scale = np.maximum(np.abs(matrix).max(1), 1e-12) / np.float32(levels)
    return np.rint(matrix / scale[:, None]).astype(np.int8), scale


def write_weights(path: Path, weights: Mapping[str, Floats]) -> None:
    stored: dict[str, NDArray[np.int8] | Floats] = {}
    for name, tensor in weights.items():
        if tensor.ndim == 2 and tensor.shape[1] > 1:
            stored[name], stored[name + _SCALE] = quantise(tensor, 127)
        else:
            stored[name] = tensor
    path.write_bytes(save(stored))


def read_weights(path: Path) -> dict[str, Floats]:
    stored = load_file(path)
    return {
        name: tensor * stored[name + _SCALE][:, None] if name + _SCALE in stored else tensor
        for name, tensor in stored.items()
        if not name.endswith(_SCALE)
    }
