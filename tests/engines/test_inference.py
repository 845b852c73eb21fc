"""Loading a pack's weights into a torch model."""

import numpy as np
import pytest
import torch
from torch import nn

from gec_lsp.engines.inference import merged
from gec_lsp.packs.weights import write_weights


def test_a_pack_may_lack_only_the_heads_that_training_runs(tmp_path):
    model = nn.ModuleDict({"head": nn.LayerNorm(2), "tree_correction": nn.LayerNorm(2)})
    path, twos = tmp_path / "weights.safetensors", np.full(2, 2, np.float32)
    write_weights(path, {"head.weight": twos, "head.bias": twos})
    assert merged(model, path, torch.float32)["head"].bias.tolist() == [2, 2]
    write_weights(path, {"head.weight": twos})
    with pytest.raises(RuntimeError, match=r"head\.bias"):
        merged(model, path, torch.float32)
