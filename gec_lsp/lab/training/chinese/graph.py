"""The tuned BERT as an ONNX graph. It mirrors `Bert`, and a test holds the two together."""

from gec_lsp.engines.chinese.model import Bert
from gec_lsp.lab.training.shared.bert_graph import encoder_layer, token_scores
from gec_lsp.lab.training.shared.onnx_builder import FLOAT, INT64, Graph


def encoder_graph(graph: Graph, model: Bert) -> None:
    """It builds the graph. `tokens` are not padded, and `characters` has a row per `asked`."""
    tokens, asked = graph.input("tokens", INT64, 2), graph.input("asked", INT64, 1)
    table = graph.weight(model.embedding, "float16")
    states = graph.op("Cast", graph.op("Gather", table, tokens), to=FLOAT)
    length = graph.op("Shape", tokens, start=1)
    places = graph.op("Slice", graph.weight(model.positions), [0], length)
    places = graph.op("Add", places, graph.weight(model.segment))
    states = graph.layer_norm(model.norm, graph.op("Add", states, places))
    for layer in model.stack:
        states = encoder_layer(graph, layer, states)
    graph.output("grammar", graph.op("LogSoftmax", graph.linear(model.grammar, states)))
    graph.output("spelling", graph.linear(model.spelling, states))
    scores = token_scores(graph, model, graph.op("Gather", states, asked, axis=1))
    graph.output("characters", graph.op("LogSoftmax", scores))
