"""Writing the files of a Chinese pack."""

import dataclasses
import json
from pathlib import Path

from gec_lsp.engines.chinese.lexicon import Lexicon
from gec_lsp.engines.chinese.model import Bert
from gec_lsp.lab.training.chinese.graph import encoder_graph
from gec_lsp.lab.training.shared.onnx_builder import Graph, Layout
from gec_lsp.packs.chinese_manifest import ENCODER, LEXICON
from gec_lsp.packs.manifest import WEIGHTS
from gec_lsp.packs.slots import write_slots
from gec_lsp.packs.weights import write_weights


def export_encoder(model: Bert, lexicon: Lexicon, pack: Path) -> None:
    write_weights(pack / WEIGHTS, {name: x.cpu().numpy() for name, x in model.state_dict().items()})
    layout = Layout(model)
    graph = Graph(layout)
    encoder_graph(graph, model)
    (pack / ENCODER).write_bytes(graph.model().SerializeToString())
    write_slots(pack, list(layout.slots.values()))
    table = json.dumps(dataclasses.asdict(lexicon), ensure_ascii=False, indent=0)
    (pack / LEXICON).write_text(table + "\n", encoding="utf-8", newline="\n")
