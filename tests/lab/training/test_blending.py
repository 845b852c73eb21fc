"""Averaging two packs' adapters."""

import numpy as np
import pytest
import torch

from gec_lsp import CheckError
from gec_lsp.lab.training.english.blending import blend, nearest
from gec_lsp.packs.manifest import WEIGHTS, read_manifest
from gec_lsp.packs.weights import read_weights
from tests.support.runtimes import TinyPack


def test_the_nearest_factors_lose_only_the_smallest_singular_values():
    torch.manual_seed(0)
    up, down = torch.randn(20, 6), torch.randn(6, 12)
    left, right = nearest(up, down, 4)
    lost = torch.linalg.svdvals(up @ down)[4:].norm()
    assert (left.shape, right.shape) == ((20, 4), (4, 12))
    assert float((left @ right - up @ down).norm()) == pytest.approx(float(lost), rel=1e-3)


@pytest.mark.parametrize("share", [0.0, 0.4, 1.0])
def test_a_blend_has_the_mean_of_the_adapters_and_the_first_packs_heads(tiny, tmp_path, share):
    # The tiny model is 32 wide, so this rank holds any mean.
    TinyPack(tiny, tmp_path / "own", rank=32, guide_width=8)
    TinyPack(tiny, tmp_path / "other", rank=4)
    blend(tmp_path / "own", tmp_path / "other", share, tmp_path / "both")
    own, other, both = (read_weights(tmp_path / x / WEIGHTS) for x in ("own", "other", "both"))
    adapters = [name.removesuffix("up") for name in own if name.endswith("attention.qkv.up")]
    assert adapters
    for name in adapters:
        this, that, found = (x[f"{name}up"] @ x[f"{name}down"] for x in (own, other, both))
        mean = (1 - share) * this + share * that
        assert np.linalg.norm(found - mean) < 0.03 * np.linalg.norm(mean)
    assert np.allclose(both["guide.inward.weight"], own["guide.inward.weight"], atol=1e-3)
    assert read_manifest(tmp_path / "both").training.command.endswith(f"{share:.0%} of other")


def test_packs_that_adapt_other_layers_are_refused(tiny, tmp_path):
    TinyPack(tiny, tmp_path / "own")
    TinyPack(tiny, tmp_path / "other", decoder_blocks=(1, 0))
    with pytest.raises(CheckError, match="same layers"):
        blend(tmp_path / "own", tmp_path / "other", 0.5, tmp_path / "both")
    assert not (tmp_path / "both").exists()
