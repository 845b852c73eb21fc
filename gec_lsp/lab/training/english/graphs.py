"""The model as three ONNX graphs. Each function mirrors the `forward` of the module it takes."""

import numpy as np
from onnx import TensorProto

from gec_lsp.engines.english.sggec.model import t5
from gec_lsp.engines.english.sggec.model.detection import HEADS, Detection
from gec_lsp.engines.english.sggec.model.parser import Parser
from gec_lsp.engines.english.sggec.model.sggec import SGGEC
from gec_lsp.engines.english.sggec.model.syntax import SyntaxEncoder
from gec_lsp.engines.english.sggec.subwords import PAD
from gec_lsp.lab.training.shared.onnx_builder import FLOAT, INT64, Graph


def _norm(g: Graph, norm: t5.Norm, states: str) -> str:
    mean_square = g.op("ReduceMean", g.op("Mul", states, states), [-1])
    size = g.op("Sqrt", g.op("Add", mean_square, t5.NORM_EPSILON))
    return g.op("Mul", g.op("Div", states, size), g.weight(norm))


def _embed(g: Graph, model: SGGEC, tokens: str) -> str:
    return g.op("Cast", g.op("Gather", g.weight(model.embedding, "float16"), tokens), to=FLOAT)


def _padding_bias(g: Graph, source: str) -> str:
    return g.op("Unsqueeze", g.op("Where", g.op("Equal", source, PAD), t5.MASKED, 0.0), [1, 2])


def _position_bias(g: Graph, positions: t5.PositionBias) -> str:
    table = g.op("Gather", g.weight(positions), g.input("buckets", INT64, 2))
    return g.op("Transpose", table, perm=[2, 0, 1])


def _self_attention(
    g: Graph, layer: t5.SelfAttention, states: str, bias: str, cache: str = ""
) -> str:
    projected = g.split(g.project(layer.qkv, _norm(g, layer.norm, states)), 3)
    query, *memory = (g.heads(x, layer.heads) for x in projected)
    if cache:
        for index, name in enumerate((f"{cache}.key", f"{cache}.value")):
            memory[index] = g.op("Concat", g.input(f"past.{name}", FLOAT, 4), memory[index], axis=2)
            g.output(f"present.{name}", memory[index])
    return g.op("Add", states, g.project(layer.out, g.attend(query, memory[0], memory[1], bias)))


def _feed_forward(g: Graph, layer: t5.FeedForward, states: str) -> str:
    gate, value = g.split(g.project(layer.inward, _norm(g, layer.norm, states)), 2)
    hidden = g.op("Mul", g.op("Gelu", gate, approximate="tanh"), value)
    return g.op("Add", states, g.project(layer.out, hidden))


def _encoder(
    g: Graph, model: SGGEC, layers: list[t5.EncoderLayer], source: str, states: str
) -> str:
    bias = g.op("Add", _position_bias(g, model.encoder.positions), _padding_bias(g, source))
    for layer in layers:
        states = _self_attention(g, layer.attention, states, bias)
        states = _feed_forward(g, layer.feed_forward, states)
    return states


def _parser(g: Graph, parser: Parser, words: str, present: str, distances: str) -> None:
    def lstm_tensor(name: str) -> str:
        """Both directions, with torch's gates (i, f, c, o) in ONNX's order (i, o, f, c)."""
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


def _detection(g: Graph, head: Detection, words: str, present: str, distances: str) -> str:
    own = g.linear(head.narrow, words)
    absent = g.op("Unsqueeze", g.op("Sub", 1.0, g.transposed(present)), [1])
    for layer in head.stack:
        query, key, value = g.split(g.linear(layer.qkv, g.layer_norm(layer.attention_norm, own)), 3)
        query, key, value = (
            g.heads(x, HEADS) for x in (g.op("Mul", query, layer.scale), key, value)
        )
        near = g.op(
            "Transpose", g.op("Gather", g.weight(layer.distance), distances), perm=[2, 0, 1]
        )
        bias = g.op("Add", near, g.op("Mul", absent, t5.MASKED))
        own = g.op("Add", own, g.linear(layer.out, g.attend(query, key, value, bias)))
        hidden = g.op("Gelu", g.linear(layer.inward, g.layer_norm(layer.norm, own)))
        own = g.op("Add", own, g.linear(layer.outward, hidden))
    own = g.op("Mul", g.layer_norm(head.norm, own) if head.norm else g.op("Gelu", own), present)
    padded = g.op("Pad", own, [0, 1, 0, 0, 1, 0])
    before, after = g.op("Slice", padded, [0], [-2], [1]), g.op("Slice", padded, [2], [2**31], [1])
    hidden = g.op("Gelu", g.linear(head.window, g.op("Concat", before, own, after, axis=-1)))
    return g.op("Squeeze", g.linear(head.out, hidden), [-1])


def _syntax(g: Graph, encoder: SyntaxEncoder, states: str) -> str:
    pooling, heads = g.input("pooling", FLOAT, 3), g.input("heads", INT64, 2)
    nodes = g.layer_norm(encoder.norm, g.linear(encoder.narrow, g.op("MatMul", pooling, states)))
    order = g.op("Range", 0, g.op("Gather", g.op("Shape", heads), 1), 1)
    governors, own = (
        g.op("Cast", g.op("Equal", g.op("Unsqueeze", x, [-1]), order), to=FLOAT)
        for x in (heads, order)
    )
    outgoing = g.op("Mul", g.transposed(governors), g.op("Sub", 1.0, own))
    neighbours = g.op("Concat", outgoing, g.op("Expand", own, g.op("Shape", governors)), axis=-1)
    bias = g.op("Unsqueeze", g.op("Mul", g.op("Sub", 1.0, neighbours), t5.MASKED), [1])
    labels = g.op("Gather", g.weight(encoder.labels.weight), g.input("relations", INT64, 2))
    for layer in encoder.stack:
        arcs = g.op("Concat", g.op("MatMul", governors, nodes), labels, nodes, axis=-1)
        both = [g.op("Relu", g.linear(way, arcs)) for way in (layer.outgoing, layer.incoming)]
        relations = g.op("Concat", *both, axis=1)
        query, key, value = (
            g.heads(g.linear(linear, x), layer.heads)
            for linear, x in (
                (layer.query, nodes),
                (layer.key, relations),
                (layer.value, relations),
            )
        )
        joined = g.linear(layer.out, g.attend(query, key, value, bias))
        nodes = g.layer_norm(layer.attention_norm, g.op("Add", nodes, joined))
        update = g.linear(layer.outward, g.op("Relu", g.linear(layer.inward, nodes)))
        nodes = g.layer_norm(layer.norm, g.op("Add", nodes, update))
    update = g.linear(encoder.widen, g.op("MatMul", g.transposed(g.op("Sign", pooling)), nodes))
    return g.op("Add", states, g.op("Mul", update, encoder.widen.in_features**-0.5))


def lower_graph(g: Graph, model: SGGEC) -> None:
    """The frozen encoder layers, the parser and the detection head."""
    source, pooling = g.input("source", INT64, 2), g.input("pooling", FLOAT, 3)
    states = _encoder(g, model, model.encoder.lower, source, _embed(g, model, source))
    g.output("lower", states)
    if own := model.parser.embedding:
        features = g.op("Mul", g.op("Gather", g.weight(own.table), source), own.GAIN)
    else:
        normed = _norm(g, model.encoder.upper[0].attention.norm, states)
        features = g.op("LayerNormalization", normed, np.ones(model.sizes.width, np.float32))
    words, present = (
        g.op("MatMul", pooling, features),
        g.op("Sign", g.op("ReduceSum", pooling, [-1])),
    )
    distances = g.input("distances", INT64, 2)
    _parser(g, model.parser, words, present, distances)
    if model.detection:
        g.output("detection", _detection(g, model.detection, words, present, distances))


def upper_graph(g: Graph, model: SGGEC) -> None:
    """The rest of both encoders, whose output it gives as the keys and values for decoding."""
    source, lower = g.input("source", INT64, 2), g.input("lower", FLOAT, 3)
    memory = _norm(g, model.encoder.norm, _encoder(g, model, model.encoder.upper, source, lower))
    if model.syntax:
        guided = g.op("Mul", _syntax(g, model.syntax, memory), 1 - model.sizes.beta)
        memory = g.op("Add", g.op("Mul", memory, model.sizes.beta), guided)
    for index, layer in enumerate(model.decoder.stack):
        key, value = g.split(g.project(layer.cross.kv, memory), 2)
        g.output(f"cross.{index}.key", g.heads(key, layer.cross.heads))
        g.output(f"cross.{index}.value", g.heads(value, layer.cross.heads))
    if model.copy:
        g.output("copy.key", g.linear(model.copy.key, memory))


def decoder_graph(g: Graph, model: SGGEC) -> None:
    """Any number of new tokens, after a cache of any length."""
    source, previous = g.input("source", INT64, 2), g.input("previous", INT64, 2)
    future = g.op("Where", g.input("future", TensorProto.BOOL, 2), t5.MASKED, 0.0)
    bias = g.op("Add", _position_bias(g, model.decoder.positions), future)
    padding, states = _padding_bias(g, source), _embed(g, model, previous)
    for index, layer in enumerate(model.decoder.stack):
        states = _self_attention(g, layer.attention, states, bias, cache=str(index))
        query = g.project(layer.cross.q, _norm(g, layer.cross.norm, states))
        key, value = (g.input(f"cross.{index}.{x}", FLOAT, 4) for x in ("key", "value"))
        mixed = g.attend(g.heads(query, layer.cross.heads), key, value, padding)
        states = g.op("Add", states, g.project(layer.cross.out, mixed))
        states = _feed_forward(g, layer.feed_forward, states)
    states = _norm(g, model.decoder.norm, states)
    probabilities = g.op("Softmax", g.project(model.output, states))
    if model.copy:
        keys = g.transposed(g.input("copy.key", FLOAT, 3))
        scores = g.op("MatMul", g.linear(model.copy.query, states), keys)
        attention = g.op("Softmax", g.op("Add", scores, g.op("Squeeze", padding, [1])))
        eta = g.op("Sigmoid", g.linear(model.copy.gate, states))
        probabilities = g.op(
            "ScatterElements",
            g.op("Mul", probabilities, eta),
            g.op("Expand", g.op("Unsqueeze", source, [1]), g.op("Shape", attention)),
            g.op("Mul", attention, g.op("Sub", 1.0, eta)),
            axis=-1,
            reduction="add",
        )
    g.output("probabilities", probabilities)
