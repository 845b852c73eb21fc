"""The parts of `engines/bert.py` as ONNX nodes. Tests hold the two together."""

from gec_lsp.engines.bert import Dense, Encoder, Layer
from gec_lsp.lab.training.shared.onnx_builder import Graph


def _dense(graph: Graph, dense: Dense, states: str) -> str:
    return graph.op("Add", graph.project(dense.projection, states), graph.weight(dense.bias))


def encoder_layer(graph: Graph, layer: Layer, states: str, lengths: str = "") -> str:
    """It returns the layer's output. With `lengths`, sentences share a row, but attend alone."""

    def attend(projected: str) -> str:
        return graph.attend(graph.split(projected, 3), layer.heads, scale=layer.scale)

    projected = _dense(graph, layer.qkv, states)
    mixed = graph.each(projected, lengths, attend) if lengths else attend(projected)
    update = _dense(graph, layer.out, mixed)
    states = graph.layer_norm(layer.attention_norm, graph.op("Add", states, update))
    update = _dense(graph, layer.shrink, graph.op("Gelu", _dense(graph, layer.expand, states)))
    return graph.layer_norm(layer.norm, graph.op("Add", states, update))


def token_scores(graph: Graph, model: Encoder, states: str) -> str:
    states = _dense(graph, model.transform, states)
    states = graph.layer_norm(model.transform_norm, graph.op("Gelu", states))
    return graph.op("Add", graph.project(model.output, states), graph.weight(model.output_bias))
