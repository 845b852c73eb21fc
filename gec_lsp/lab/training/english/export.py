"""Writing a trained model as a pack."""

import shutil
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from safetensors.numpy import save

from gec_lsp.engines.adapters import Pretrained
from gec_lsp.engines.english.sggec.model.sggec import SGGEC
from gec_lsp.engines.english.tagger.model import Tagger
from gec_lsp.lab.training.english.graphs import GRAPHS
from gec_lsp.lab.training.english.models import Model
from gec_lsp.lab.training.english.tagger.graphs import graphs_of
from gec_lsp.lab.training.shared.onnx_builder import Graph, Layout
from gec_lsp.packs.base import BASE_WEIGHTS, TOKENIZER
from gec_lsp.packs.manifest import (
    PACKED_FORMAT,
    TAGGER_FORMAT,
    WEIGHTS,
    Base,
    Calibration,
    Manifest,
    Training,
    checksum,
    write_manifest,
)
from gec_lsp.packs.slots import SLOTS, write_slots
from gec_lsp.packs.weights import write_weights


def export_base(model: SGGEC, tokenizer: Path, pack: Path) -> Base:
    """It writes a model that was trained from scratch as its own base, and returns that."""
    pack.mkdir(parents=True, exist_ok=True)
    tensors = {
        key: piece.half().numpy(force=True)
        for module in model.base().values()
        for key, piece in zip(module.keys, module.weight.chunk(len(module.keys)), strict=True)
    }
    size = (pack / BASE_WEIGHTS).write_bytes(save(tensors))
    shutil.copyfile(tokenizer, pack / TOKENIZER)
    checksums = {name: checksum(pack / name) for name in (BASE_WEIGHTS, TOKENIZER)}
    return Base("its own base", "", round(size / 1e6), checksums)


def export_pack(model: Model, pack: Path, base: Base, training: Training) -> None:
    pack.mkdir(parents=True, exist_ok=True)
    of_base = {f"{name}.weight" for name, x in model.named_modules() if isinstance(x, Pretrained)}
    own = {
        name: x.numpy(force=True)
        for name, x in model.state_dict().items()
        if name not in of_base and not name.startswith("tree_correction.")  # Only training runs it.
    }
    write_weights(pack / WEIGHTS, own)
    layout = Layout(model)
    graphs: Mapping[str, Callable[[Graph, Any], None]] = GRAPHS
    if isinstance(model, Tagger):
        graphs = graphs_of(model)
    for name, build in graphs.items():
        graph = Graph(layout)
        build(graph, model)
        (pack / name).write_bytes(graph.model().SerializeToString())
    write_slots(pack, list(layout.slots.values()))
    checksums = {name: checksum(pack / name) for name in (WEIGHTS, SLOTS, *graphs)}
    version = TAGGER_FORMAT if model.sizes.tagger else PACKED_FORMAT
    manifest = Manifest(
        version, pack.name, "en", base, model.sizes, training, Calibration(), checksums
    )
    write_manifest(pack, manifest)
