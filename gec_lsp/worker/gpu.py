"""Detecting a usable GPU without importing torch, which takes seconds and 200 MB."""

import ctypes
import os
import sys
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from gec_lsp.core.errors import CheckError
from gec_lsp.packs.manifest import Contents, read_as

_DRIVER = "nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1"


class GpuError(CheckError):
    """The GPU cannot be used, though the CPU may work. The message holds none of the prose."""


def wants_gpu(pack: Path, device: str) -> bool:
    """A pack with no base model has nothing for a GPU to do."""
    return device != "cpu" and read_as(pack, Contents).base is not None


def why_no_gpu() -> str | None:
    """It returns why no GPU can be used, or None if torch has CUDA and the driver has a GPU."""
    if cause := _why_no_driver():
        return cause
    return "NVIDIA's driver finds no GPU" if ctypes.CDLL(_DRIVER).cuInit(0) else None


def gpu_is_likely() -> bool:
    """It returns whether a GPU seems usable. Starting the driver is slow, and keeps it awake."""
    return os.environ.get("CUDA_VISIBLE_DEVICES") not in ("", "-1") and not _why_no_driver()


@cache
def _why_no_driver() -> str | None:
    torch = find_spec("torch")
    if not (torch and torch.origin):
        return "torch is not installed, so install gec-lsp[gpu]"
    if not any(Path(torch.origin).parent.glob("lib/*torch_cuda.*")):
        return "the installed torch was built without CUDA"
    try:
        ctypes.CDLL(_DRIVER)
    except OSError:
        return "NVIDIA's driver is not installed"
    return None
