"""A card that the installed torch has no code for, with a stand-in for torch."""

import importlib
import sys
import warnings
from types import SimpleNamespace

import pytest

from gec_lsp.packs.manifest import find_pack
from gec_lsp.worker.engines import load_engine
from gec_lsp.worker.gpu import GpuError


def test_an_old_card_is_named_in_one_message(monkeypatch, recwarn):
    def ones(*shape, device):
        warnings.warn("Found GPU0, which is of compute capability (CC) 6.1", stacklevel=1)
        raise RuntimeError("CUDA error: no kernel image is available for execution on the device")

    cuda = SimpleNamespace(get_device_capability=lambda: (6, 1), get_device_name=lambda: "GTX 1080")
    torch = SimpleNamespace(ones=ones, cuda=cuda, __version__="2.13.0")
    monkeypatch.setitem(sys.modules, "torch", torch)
    monkeypatch.delitem(sys.modules, "gec_lsp.worker.cuda_probe", raising=False)
    card = importlib.import_module("gec_lsp.worker.cuda_probe")
    try:
        with pytest.raises(GpuError, match=r"no code for the GTX 1080 \(compute capability 6.1\)"):
            load_engine(find_pack("open"), "cuda", print)
    finally:
        del sys.modules[card.__name__]
    assert not recwarn
