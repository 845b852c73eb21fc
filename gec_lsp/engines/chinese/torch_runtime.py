"""Running the tuned BERT on torch. It is meant for a GPU."""

from collections.abc import Mapping
from pathlib import Path

import torch
from safetensors import safe_open

from gec_lsp.engines.chinese.model import Bert
from gec_lsp.engines.graph import Array
from gec_lsp.engines.inference import default_precision, merged, reduced
from gec_lsp.packs.chinese_manifest import BertSizes


class TorchRuntime:
    """It has the inputs and outputs of the pack's graph, but its `tokens` may be padded with 0."""

    def __init__(
        self, sizes: BertSizes, base_weights: Path, own_weights: Path, device: str
    ) -> None:
        self._device, self._precision = device, default_precision(device)
        with safe_open(base_weights, "pt") as base:
            self._model = Bert(sizes, base.get_tensor)
        merged(self._model, own_weights, self._precision).to(device)

    @torch.inference_mode()
    def __call__(self, tensors: Mapping[str, Array]) -> dict[str, Array]:
        model = self._model
        tokens, asked = (torch.from_numpy(tensors[x]).to(self._device) for x in ("tokens", "asked"))
        with reduced(self._device, self._precision):
            states = model(tokens).float()
            scores = model.token_scores(states[:, asked])
        return {
            "grammar": model.grammar(states).log_softmax(-1).numpy(force=True),
            "spelling": model.spelling(states).numpy(force=True),
            "characters": scores.float().log_softmax(-1).numpy(force=True),
        }
