"""Averaging the adapters of two packs that go back to one run (Wortsman et al. 2022).

Run it as `python -m gec_lsp.lab.training.english.blending PACK OTHER SHARE OUT`.
"""

import sys
from pathlib import Path

import torch
from torch import Tensor

from gec_lsp.core.errors import CheckError
from gec_lsp.core.progress import announcer
from gec_lsp.engines.adapters import Projection
from gec_lsp.lab.training.english.export import export_pack
from gec_lsp.lab.training.english.starting import new_model
from gec_lsp.packs.base import fetch_base
from gec_lsp.packs.manifest import WEIGHTS, Training, read_manifest
from gec_lsp.packs.weights import read_weights


def nearest(up: Tensor, down: Tensor, rank: int) -> tuple[Tensor, Tensor]:
    """The factors of that rank whose product is nearest to `up @ down`."""
    (left, a), (right, b) = torch.linalg.qr(up), torch.linalg.qr(down.T)
    u, values, v = torch.linalg.svd(a @ b.T)
    return left @ u[:, :rank] * values[:rank], v[:rank] @ right.T


@torch.no_grad()
def blend(pack: Path, other: Path, share: float, out: Path) -> None:
    """`other` has that share in each adapter. All else is `pack`'s, but for the calibration."""
    ours, theirs = read_manifest(pack), read_manifest(other)
    layers = {(x.architecture.frozen_layers, x.architecture.blocks) for x in (ours, theirs)}
    if ours.base.checksums != theirs.base.checksums or len(layers) > 1:
        raise CheckError(f"{pack} and {other} do not adapt the same layers of the same base")
    own, lent = (
        {name: torch.tensor(x) for name, x in read_weights(folder / WEIGHTS).items()}
        for folder in (pack, other)
    )
    model = new_model(ours.architecture, fetch_base(ours.base, announcer(print)))
    model.load_state_dict(own)
    for name, x in model.named_modules():
        if isinstance(x, Projection) and x.rank:
            ups = torch.cat([(1 - share) * x.up, share * lent[f"{name}.up"]], 1)
            x.up[:], x.down[:] = nearest(ups, torch.cat([x.down, lent[f"{name}.down"]]), x.rank)
    command = f"{ours.training.command}, blended with {share:.0%} of {theirs.name}"
    data = tuple(dict.fromkeys(ours.training.data + theirs.training.data))
    export_pack(model, out, ours.base, Training(command, ours.training.sentences, data))


if __name__ == "__main__":
    blend(Path(sys.argv[1]), Path(sys.argv[2]), float(sys.argv[3]), Path(sys.argv[4]))
