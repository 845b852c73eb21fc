"""Probing whether the installed torch can run on this GPU. PyPI's builds leave out old cards."""

import warnings

import torch

from gec_lsp.worker.gpu import GpuError


def probe_cuda() -> None:
    with warnings.catch_warnings(action="ignore"):  # torch would say the same, over many lines.
        try:
            torch.ones(1, device="cuda").item()
        except RuntimeError as error:
            if "no kernel image" not in str(error):
                raise
            major, minor = torch.cuda.get_device_capability()
            raise GpuError(
                f"torch {torch.__version__} has no code for the {torch.cuda.get_device_name()}"
                f" (compute capability {major}.{minor}), so install one of PyTorch's own builds"
                " that has"
            ) from error
