"""The tuned BERT as an ONNX graph. It mirrors `bert.py`, and a test holds the two together."""

from gec_lsp.lab.training.chinese.bert import Bert, Dense, Layer
from gec_lsp.lab.training.shared.onnx_builder import FLOAT, INT64, Graph


def _dense(graph: Graph, dense: Dense, states: str) -> str:
    return graph.op("Add", graph.project(dense.projection, states), graph.weight(dense.bias))


def _layer(graph: Graph, layer: Layer, states: str, head_width: int) -> str:
    parts = graph.split(_dense(graph, layer.qkv, states), 3)
    mixed = graph.attend(parts, layer.heads, scale=head_width**-0.5)
    update = _dense(graph, layer.out, mixed)
    states = graph.layer_norm(layer.attention_norm, graph.op("Add", states, update))
    update = _dense(graph, layer.shrink, graph.op("Gelu", _dense(graph, layer.expand, states)))
    return graph.layer_norm(layer.norm, graph.op("Add", states, update))


def encoder_graph(graph: Graph, model: Bert) -> None:
    """`tokens` are not padded. `characters` has a row for each position in `asked`."""
    tokens, asked = graph.input("tokens", INT64, 2), graph.input("asked", INT64, 1)
    table = graph.weight(model.characters, "float16")
    states = graph.op("Cast", graph.op("Gather", table, tokens), to=FLOAT)
    length = graph.op("Shape", tokens, start=1)
    places = graph.op("Slice", graph.weight(model.positions), [0], length)
    places = graph.op("Add", places, graph.weight(model.segment))
    states = graph.layer_norm(model.norm, graph.op("Add", states, places))
    for layer in model.layers:
        assert isinstance(layer, Layer)
        states = _layer(graph, layer, states, model.sizes.width // model.sizes.heads)
    graph.output("grammar", graph.op("LogSoftmax", graph.linear(model.grammar, states)))
    graph.output("spelling", graph.linear(model.spelling, states))
    states = _dense(graph, model.transform, graph.op("Gather", states, asked, axis=1))
    states = graph.layer_norm(model.transform_norm, graph.op("Gelu", states))
    scores = graph.op("Add", graph.project(model.output, states), graph.weight(model.output_bias))
    graph.output("characters", graph.op("LogSoftmax", scores))
