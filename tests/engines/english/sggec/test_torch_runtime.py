"""The GPU's runtime, on the CPU."""

import pytest
import torch

from gec_lsp.engines.english.engine import English
from gec_lsp.engines.english.sggec.interface import Batch
from gec_lsp.packs.manifest import find_pack
from tests.support.runtimes import TinyPack, assert_agree, silent


@pytest.mark.parametrize("off", [None, "syntax_encoder", "copy", "detection"])
def test_torch_agrees_with_onnxruntime_whichever_part_is_off(tiny, tmp_path, off):
    pack = TinyPack(tiny, tmp_path / "pack", **({off: False} if off else {"detection_layers": 2}))
    assert_agree(pack.on_onnx(), pack.on_torch("cpu"), pack.readings, 0.06)


def test_bf16_agrees_with_fp32(tiny, tmp_path):
    pack = TinyPack(tiny, tmp_path / "pack")
    assert_agree(pack.on_torch("cpu"), pack.on_torch("cpu", torch.bfloat16), pack.readings, 0.06)


def test_padding_and_slicing_do_not_change_a_sentence(tiny, tmp_path, monkeypatch):
    pack = TinyPack(tiny, tmp_path / "pack")
    model = pack.on_torch("cpu")
    monkeypatch.setattr("gec_lsp.engines.english.sggec.torch_runtime._POSITIONS", 120)

    class Alone:
        def read(self, readings):
            batches = [model.read([reading]) for reading in readings]
            return Batch(
                [x.parses[0] for x in batches],
                [x.suspicions[0] for x in batches],
                lambda steps: [batches[row].advance({0: x})[0] for row, x in steps.items()],
                None,
            )

    assert_agree(Alone(), model, pack.readings, 1e-4)


def test_the_shipped_pack_finds_the_same_mistakes_on_both():
    texts = [
        "We keep three file in a old folder.",
        "Nothing is wrong here.",
        "Wir sind da.",
        "We recieved two letter yesterday.",
        "Nothing is wrong here.",
    ]
    expected, found = (
        [
            [(x.start, x.end, x.replacements[0]) for x in edits if x.confidence > 0.3]
            for edits in English(find_pack("learner"), silent, device).correct_all(texts)
        ]
        for device in (None, "cpu")
    )
    assert found == expected
    assert list(map(len, found)) == [2, 0, 0, 2, 0]
