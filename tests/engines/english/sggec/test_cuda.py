"""What only a GPU can show. Only the test of the shipped pack needs the base model."""

import dataclasses

import pytest
import torch

from gec_lsp.core.cores import usable_cores
from gec_lsp.core.languages import LANGUAGES
from gec_lsp.engines.english.engine import English
from gec_lsp.engines.english.gates import GATE
from gec_lsp.packs.manifest import (
    MANIFEST,
    Calibration,
    checksum,
    find_pack,
    read_manifest,
    write_manifest,
)
from gec_lsp.worker.client import Worker
from gec_lsp.worker.host import MAX_THREADS, Host
from gec_lsp.worker.protocol import CPU_BATCH, Request
from tests.support.runtimes import TEXTS, TinyPack, assert_agree, silent

ON_CPU = CPU_BATCH * min(usable_cores(), MAX_THREADS)

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")
GPU_BATCH = LANGUAGES["en"].gpu_batch


@pytest.fixture
def pack(tiny, tmp_path):
    return TinyPack(tiny, tmp_path / "pack")


def test_fp32_on_cuda_agrees_with_the_cpu(pack):
    assert_agree(pack.on_torch("cpu"), pack.on_torch("cuda", torch.float32), pack.readings, 0.005)


def test_bf16_on_cuda_agrees_with_onnxruntime(pack):
    assert_agree(pack.on_onnx(), pack.on_torch("cuda"), pack.readings, 0.1)


@pytest.mark.parametrize(
    ("device", "visible", "batch", "warnings"),
    [("auto", True, GPU_BATCH, 0), ("auto", False, ON_CPU, 0), ("cuda", False, ON_CPU, 1)],
)
def test_the_worker_uses_a_gpu_that_it_can_see(
    pack, monkeypatch, caplog, device, visible, batch, warnings
):
    if not visible:
        monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    worker = Worker(device)
    try:
        found = worker.correct(pack.folder, [*TEXTS, "We like teh cat."], silent)
    finally:
        worker.close()
    assert len(caplog.messages) == warnings, caplog.messages
    assert worker.batch == batch
    assert (8, 11) in [(edit.start, edit.end) for edit in found[-1]]


def test_running_out_of_memory_halves_the_batch(pack):
    # The gate spares the random decoder, which would run on for a long time.
    gated = Calibration(thresholds=Calibration().thresholds | {GATE: 1.0})
    write_manifest(pack.folder, dataclasses.replace(read_manifest(pack.folder), calibration=gated))
    texts = [f"{'The cat sat on the mat and ' * 14}{number}." for number in range(GPU_BATCH)]
    request = Request(str(pack.folder), "en", checksum(pack.folder / MANIFEST), "cuda", 1, texts)
    replies = []
    host = Host(replies.append)
    host.answer(dataclasses.replace(request, sentences=texts[:1]))
    torch.cuda.empty_cache()
    allowed = torch.cuda.memory_reserved() + 250e6
    torch.cuda.set_per_process_memory_fraction(allowed / torch.cuda.mem_get_info()[1])
    try:
        host.answer(request)
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)
    assert [reply.gpu_error for reply in replies if reply.gpu_error] == []
    assert sum(len(reply.edits or ()) for reply in replies) == 1 + GPU_BATCH
    assert [reply.batch for reply in replies if reply.batch][:2] == [GPU_BATCH, GPU_BATCH // 2]


def test_the_shipped_pack_corrects_on_cuda():
    edits = English(find_pack("learner"), silent, "cuda").correct(
        "We keep three file in a old folder."
    )
    assert [edit.replacements[0] for edit in edits] == ["files", "an"]
