"""The model as five ONNX graphs. Each function mirrors the `forward` of the module it takes.

They take no padding.
"""

import numpy as np
from onnx import TensorProto

from gec_lsp.engines.attention import MASKED
from gec_lsp.engines.english.sggec.cursor import REACH
from gec_lsp.engines.english.sggec.model import t5
from gec_lsp.engines.english.sggec.model.detection import HEADS, Detection
from gec_lsp.engines.english.sggec.model.guide import GAIN, Guide
from gec_lsp.engines.english.sggec.model.parser import Parser
from gec_lsp.engines.english.sggec.model.sggec import SGGEC
from gec_lsp.engines.english.sggec.model.syntax import SyntaxEncoder
from gec_lsp.lab.training.shared.onnx_builder import FLOAT, INT64, Graph


def _norm(g: Graph, norm: t5.Norm, states: str) -> str:
    return g.op("SimplifiedLayerNormalization", states, g.weight(norm), epsilon=t5.NORM_EPSILON)


def _by_head(g: Graph, table: str) -> str:
    """It returns a table of (query, key, head) as an attention bias."""
    return g.op("Unsqueeze", g.op("Transpose", table, perm=[2, 0, 1]), [0])


def _position_bias(g: Graph, positions: t5.PositionBias) -> str:
    return _by_head(g, g.op("Gather", g.weight(positions), g.input("buckets", INT64, 2)))


def _self_attention(
    g: Graph, layer: t5.SelfAttention, states: str, bias: str, cache: str = ""
) -> str:
    projected = g.split(g.project(layer.qkv, _norm(g, layer.norm, states)), 3)
    mixed = g.attend(projected, layer.heads, bias, cache=cache)
    return g.op("Add", states, g.project(layer.out, mixed))


def _feed_forward(g: Graph, layer: t5.FeedForward, states: str) -> str:
    gate, value = g.split(g.project(layer.inward, _norm(g, layer.norm, states)), 2)
    hidden = g.op("Mul", g.op("Gelu", gate, approximate="tanh"), value)
    return g.op("Add", states, g.project(layer.out, hidden))


def _packed_attention(
    g: Graph, layer: t5.SelfAttention, states: str, bias: str, lengths: str
) -> str:
    """It returns the states after each sentence attends alone: a mask would change its rounding."""

    def attend(projected: str) -> str:
        length = g.op("Shape", projected, start=1, end=2)
        own = g.op("Slice", bias, [0, 0], g.op("Concat", length, length, axis=0), [2, 3])
        return g.attend(g.split(projected, 3), layer.heads, own)

    mixed = g.each(g.project(layer.qkv, _norm(g, layer.norm, states)), lengths, attend)
    return g.op("Add", states, g.project(layer.out, mixed))


def parser_outputs(g: Graph, parser: Parser, words: str, present: str, distances: str) -> None:
    def lstm_tensor(name: str) -> str:
        """It returns both directions, with torch's gates (i, f, c, o) as ONNX's (i, o, f, c)."""
        directions = []
        for suffix in ("", "_reverse"):
            i, f, c, o = g.split(g.weight(getattr(parser.context, f"{name}_l0{suffix}")), 4, 0)
            directions.append(g.op("Unsqueeze", g.op("Concat", i, o, f, c, axis=0), [0]))
        return g.op("Concat", *directions, axis=0)

    narrowed = g.op("Relu", g.linear(parser.narrow, words))
    context = g.op(
        "LSTM",
        g.op("Transpose", narrowed, perm=[1, 0, 2]),
        lstm_tensor("weight_ih"),
        lstm_tensor("weight_hh"),
        g.op("Concat", lstm_tensor("bias_ih"), lstm_tensor("bias_hh"), axis=1),
        g.op("Cast", g.op("ReduceSum", present, [1, 2], keepdims=0), to=TensorProto.INT32),
        direction="bidirectional",
        hidden_size=parser.context.hidden_size,
    )
    context = g.op("Reshape", g.op("Transpose", context, perm=[2, 0, 1, 3]), [0, 0, -1])
    states = g.op("Add", narrowed, context)
    arc_dependent, arc_head, label_dependent, label_head = (
        g.op("Relu", g.linear(layer, states))
        for layer in (
            parser.arc_dependent,
            parser.arc_head,
            parser.label_dependent,
            parser.label_head,
        )
    )
    arcs = g.op("MatMul", g.linear(parser.arc, arc_dependent), g.transposed(arc_head))
    distance = g.op("Gather", g.weight(parser.distance), distances)
    shape = [0, 0, -1, parser.label_head.out_features]
    g.output("tags", g.linear(parser.tags, states))
    g.output("arcs", g.op("Add", arcs, distance))
    g.output("as_dependent", g.op("Reshape", g.linear(parser.label, label_dependent), shape))
    g.output("as_head", label_head)


def window(g: Graph, own: str) -> str:
    """It returns each state between those of its two neighbours."""
    padded = g.op("Pad", own, [0, 1, 0, 0, 1, 0])
    before, after = g.op("Slice", padded, [0], [-2], [1]), g.op("Slice", padded, [2], [2**31], [1])
    return g.op("Concat", before, own, after, axis=-1)


def _detection(g: Graph, head: Detection, words: str, present: str, distances: str) -> str:
    own = g.quantised(head.narrow, words)
    absent = g.op("Mul", g.op("Sub", 1.0, g.transposed(present)), MASKED)
    for layer in head.stack:
        qkv = g.split(g.quantised(layer.qkv, g.layer_norm(layer.attention_norm, own)), 3)
        near = _by_head(g, g.op("Gather", g.weight(layer.distance), distances))
        mixed = g.attend(qkv, HEADS, g.op("Add", near, absent), layer.scale)
        own = g.op("Add", own, g.linear(layer.out, mixed))
        hidden = g.op("Gelu", g.quantised(layer.inward, g.layer_norm(layer.norm, own)))
        own = g.op("Add", own, g.quantised(layer.outward, hidden))
    own = g.op("Mul", g.layer_norm(head.norm, own) if head.norm else g.op("Gelu", own), present)
    hidden = g.op("Gelu", g.linear(head.window, window(g, own)))
    return g.op("Squeeze", g.linear(head.out, hidden), [-1])


def syntax_states(g: Graph, encoder: SyntaxEncoder, states: str, pooling: str) -> str:
    heads = g.input("heads", INT64, 2)
    nodes = g.layer_norm(encoder.norm, g.linear(encoder.narrow, g.op("MatMul", pooling, states)))
    order = g.op("Range", 0, g.op("Gather", g.op("Shape", heads), 1), 1)
    governors, own = (
        g.op("Cast", g.op("Equal", g.op("Unsqueeze", x, [-1]), order), to=FLOAT)
        for x in (heads, order)
    )
    outgoing = g.op("Mul", g.transposed(governors), g.op("Sub", 1.0, own))
    neighbours = g.op("Concat", outgoing, g.op("Expand", own, g.op("Shape", governors)), axis=-1)
    bias = g.op("Unsqueeze", g.op("Mul", g.op("Sub", 1.0, neighbours), MASKED), [1])
    labels = g.op("Gather", g.weight(encoder.labels.weight), g.input("relations", INT64, 2))
    for layer in encoder.stack:
        arcs = g.op("Concat", g.op("MatMul", governors, nodes), labels, nodes, axis=-1)
        both = [g.op("Relu", g.linear(way, arcs)) for way in (layer.outgoing, layer.incoming)]
        relations = g.op("Concat", *both, axis=1)
        keyed = (g.linear(x, relations) for x in (layer.key, layer.value))
        mixed = g.attend([g.linear(layer.query, nodes), *keyed], layer.heads, bias)
        joined = g.linear(layer.out, mixed)
        nodes = g.layer_norm(layer.attention_norm, g.op("Add", nodes, joined))
        update = g.linear(layer.outward, g.op("Relu", g.linear(layer.inward, nodes)))
        nodes = g.layer_norm(layer.norm, g.op("Add", nodes, update))
    update = g.linear(encoder.widen, g.op("MatMul", g.transposed(g.op("Sign", pooling)), nodes))
    return g.op("Add", states, g.op("Mul", update, encoder.widen.in_features**-0.5))


def lower_graph(g: Graph, model: SGGEC) -> None:
    """It builds the frozen layers, for sentences of so many `lengths` that lie in one row."""
    states, lengths = g.rows(model.embedding, "source", 2), g.input("lengths", INT64, 1)
    if model.encoder.lower:
        bias = _position_bias(g, model.encoder.positions)
    for layer in model.encoder.lower:
        states = _packed_attention(g, layer.attention, states, bias, lengths)
        states = _feed_forward(g, layer.feed_forward, states)
    g.output("lower", states)


def words_graph(g: Graph, model: SGGEC) -> None:
    """It builds the parser and the detection head."""
    pooling = g.input("pooling", FLOAT, 3)
    if own := model.parser.embedding:
        vectors = g.op("Gather", g.weight(own.table), g.input("source", INT64, 2))
        features = g.op("Mul", vectors, own.GAIN)
    else:
        normed = _norm(g, model.encoder.upper[0].attention.norm, g.input("lower", FLOAT, 3))
        features = g.op("LayerNormalization", normed, np.ones(model.sizes.width, np.float32))
    words, present = (
        g.op("MatMul", pooling, features),
        g.op("Sign", g.op("ReduceSum", pooling, [-1])),
    )
    distances = g.input("distances", INT64, 2)
    parser_outputs(g, model.parser, words, present, distances)
    if model.detection:
        g.output("detection", _detection(g, model.detection, words, present, distances))


def upper_graph(g: Graph, model: SGGEC) -> None:
    """It builds the rest of both encoders, which gives the keys and values for decoding."""
    states, bias = g.input("lower", FLOAT, 3), _position_bias(g, model.encoder.positions)
    for upper in model.encoder.upper:
        states = _self_attention(g, upper.attention, states, bias)
        states = _feed_forward(g, upper.feed_forward, states)
    memory = _norm(g, model.encoder.norm, states)
    if model.syntax:
        pooling = g.input("pooling", FLOAT, 3)
        guided = g.op("Mul", syntax_states(g, model.syntax, memory, pooling), 1 - model.sizes.beta)
        memory = g.op("Add", g.op("Mul", memory, model.sizes.beta), guided)
    for index, layer in enumerate(model.decoder.stack):
        key, value = g.split(g.project(layer.cross.kv, memory), 2)
        g.output(f"cross.{index}.key", g.heads(key, layer.cross.heads))
        g.output(f"cross.{index}.value", g.heads(value, layer.cross.heads))
    if model.copy:
        g.output("copy.key", g.linear(model.copy.key, memory))
    if model.guide:
        g.output("guide.memory", g.layer_norm(model.guide.norm, memory))


def _guided(g: Graph, guide: Guide, states: str, offsets: str) -> tuple[str, str]:
    at_cursor = g.op("Cast", g.op("Equal", offsets, REACH), to=FLOAT)
    here = g.op("MatMul", at_cursor, g.input("guide.memory", FLOAT, 3))
    own = g.op("LayerNormalization", states, np.ones(guide.outward.out_features, np.float32))
    hidden = g.op("Gelu", g.linear(guide.inward, g.op("Concat", own, here, axis=-1)))
    update = g.op("Mul", g.linear(guide.outward, hidden), guide.outward.in_features**-0.5)
    return g.op("Add", states, update), g.linear(guide.gate, hidden)


def _scores(g: Graph, model: SGGEC, states: str) -> str:
    """It returns the output scores. A short layer has the likely tokens, and then `others`."""
    if not model.sizes.likely_tokens:
        return g.project(model.output, states)
    likely = g.project(model.output, states, ("likely", model.sizes.likely_tokens))
    others = g.op("MatMul", states, g.op("Transpose", g.rows(model.output, "others", 1)))
    return g.op("Concat", likely, others, axis=-1)


def decoder_graph(g: Graph, model: SGGEC) -> None:
    """It builds the decoder, for any number of new tokens after a cache of any length."""
    future = g.op("Where", g.input("future", TensorProto.BOOL, 2), MASKED, 0.0)
    bias = g.op("Add", _position_bias(g, model.decoder.positions), future)
    states, biases = g.rows(model.embedding, "previous", 2), [""] * len(model.decoder.stack)
    if guide := model.guide:
        offsets = g.input("offsets", INT64, 3)
        table = g.op("Gather", g.op("Mul", g.weight(guide.cross), GAIN), offsets)
        biases = g.split(g.op("Transpose", table, perm=[0, 3, 1, 2]), len(biases), 1)
    for index, layer in enumerate(model.decoder.stack):
        states = _self_attention(g, layer.attention, states, bias, cache=str(index))
        query = g.project(layer.cross.q, _norm(g, layer.cross.norm, states))
        key, value = (g.input(f"cross.{index}.{x}", FLOAT, 4) for x in ("key", "value"))
        mixed = g.attend([query, key, value], layer.cross.heads, biases[index])
        states = g.op("Add", states, g.project(layer.cross.out, mixed))
        states = _feed_forward(g, layer.feed_forward, states)
    states = _norm(g, model.decoder.norm, states)
    if guide:
        states, gate_bias = _guided(g, guide, states, offsets)
    probabilities = g.op("Softmax", _scores(g, model, states))
    if model.copy:
        keys = g.transposed(g.input("copy.key", FLOAT, 3))
        scores = g.op("MatMul", g.linear(model.copy.query, states), keys)
        gate = g.linear(model.copy.gate, states)
        if guide:
            near = g.op("Gather", g.op("Mul", g.weight(guide.copy), GAIN), offsets)
            scores, gate = g.op("Add", scores, near), g.op("Add", gate, gate_bias)
        attention = g.op("Softmax", scores)
        eta = g.op("Sigmoid", gate)
        columns = g.input("columns", INT64, 2)  # Those of the source's tokens.
        probabilities = g.op(
            "ScatterElements",
            g.op("Mul", probabilities, eta),
            g.op("Expand", g.op("Unsqueeze", columns, [1]), g.op("Shape", attention)),
            g.op("Mul", attention, g.op("Sub", 1.0, eta)),
            axis=-1,
            reduction="add",
        )
    g.output("probabilities", probabilities)


GRAPHS = {
    "lower.onnx": lower_graph,
    "words.onnx": words_graph,
    "upper.onnx": upper_graph,
    "decoder.onnx": decoder_graph,
}
