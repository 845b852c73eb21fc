"""Comparing the runtimes, for the tests on a CPU and on a GPU."""

import numpy as np
import pytest
import torch

from gec_lsp.engines.english.sggec.interface import Step
from gec_lsp.engines.english.sggec.model.sggec import SGGEC
from gec_lsp.engines.english.sggec.runtime import Runtime
from gec_lsp.engines.english.sggec.subwords import Subwords
from gec_lsp.engines.english.sggec.torch_runtime import TorchRuntime
from gec_lsp.lab.training.english.export import export_pack
from gec_lsp.packs.architecture import Architecture
from gec_lsp.packs.base import BASE_WEIGHTS, TOKENIZER
from gec_lsp.packs.build import built_pack
from gec_lsp.packs.manifest import WEIGHTS, Training, read_manifest

LABELS = {"tags": ("NOUN NN", "VERB VB", "DET DT"), "relations": ("root", "nsubj", "obj", "det")}
TEXTS = ["A cat isn't on the mat.", "Go", "We like the longer ones, by far, and they do too."]
ON_CUDA = pytest.param(
    "cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")
)


def silent(message, done):
    pass


def random_model(tiny, **switches):
    folder, _, sizes = tiny
    torch.manual_seed(1)
    model = SGGEC(Architecture(**sizes | switches, **LABELS), folder / BASE_WEIGHTS).eval()
    for name, parameter in model.named_parameters():
        if name.startswith("guide.") and "norm" not in name:
            torch.nn.init.normal_(parameter, std=0.05 if name.endswith(("cross", "copy")) else 0.2)
        elif name.endswith((".up", "widen.weight", "parser.distance")) or "copy.gate" in name:
            torch.nn.init.normal_(parameter, std=2.0 if "widen" in name else 0.3)
    return model


class TinyPack:
    def __init__(self, tiny, folder, **switches):
        export_pack(random_model(tiny, **switches), folder, tiny[1], Training("", {}, ()))
        self.folder, self._base, self._manifest = folder, tiny[0], read_manifest(folder)
        self.readings = [Subwords(tiny[0] / TOKENIZER).read(text) for text in TEXTS]

    def on_onnx(self):
        return Runtime(built_pack(self.folder, self._manifest, silent), self._manifest.architecture)

    def on_torch(self, device, precision=None):
        weights = self._base / BASE_WEIGHTS, self.folder / WEIGHTS
        return TorchRuntime(self._manifest.architecture, *weights, device, precision)


def _answers(model, readings):
    """From passes that differ in their rows, starts and lengths."""
    batch = model.read(readings)
    whole = {row: Step(x.tokens, 0) for row, x in enumerate(readings)}
    later = {row: Step([*readings[row].tokens[:-2], 7, 8, 9], row + 1) for row in (2, 1)}
    predictions = [
        prediction
        for steps in (whole, later, {1: Step([5], 0)})
        for row in batch.advance(steps)
        for prediction in row
    ]
    best, best_chance, own_chance, _, second_chance = np.array(predictions).T
    suspicions = np.concatenate(batch.suspicions)
    return batch.parses, suspicions, best, best_chance, own_chance, second_chance


def assert_agree(expected, found, readings, tolerance):
    """`tolerance` bounds the mean difference in log-probability."""
    parses, suspicions, best, *chances = _answers(expected, readings)
    other_parses, other_suspicions, other_best, *other_chances = _answers(found, readings)
    words = [
        [x for parse in side for x in zip(*parse, strict=True)] for side in (parses, other_parses)
    ]
    assert np.mean([a != b for a, b in zip(*words, strict=True)]) <= 2 * tolerance
    assert np.abs(suspicions - other_suspicions).max() < tolerance
    assert np.mean(best != other_best) <= 2 * tolerance
    assert np.abs(np.log(chances) - np.log(other_chances)).mean() < tolerance
