"""Writing a trained model as a pack."""

from pathlib import Path

from gec_lsp.engines.english.model.sggec import SGGEC
from gec_lsp.packs.manifest import (
    FORMAT,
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
from gec_lsp.training.graphs import decoder_graph, lower_graph, upper_graph
from gec_lsp.training.onnx_builder import Graph, Layout

_GRAPHS = {"lower.onnx": lower_graph, "upper.onnx": upper_graph, "decoder.onnx": decoder_graph}


def export_pack(model: SGGEC, pack: Path, base: Base, training: Training) -> None:
    pack.mkdir(parents=True, exist_ok=True)
    write_weights(pack / WEIGHTS, {name: x.numpy() for name, x in model.state_dict().items()})
    layout = Layout(model)
    for name, build in _GRAPHS.items():
        graph = Graph(layout)
        build(graph, model)
        (pack / name).write_bytes(graph.model().SerializeToString())
    write_slots(pack, list(layout.slots.values()))
    checksums = {name: checksum(pack / name) for name in (WEIGHTS, SLOTS, *_GRAPHS)}
    manifest = Manifest(
        FORMAT, pack.name, "en", base, model.sizes, training, Calibration(), checksums
    )
    write_manifest(pack, manifest)
