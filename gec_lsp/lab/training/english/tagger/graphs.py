"""A tagger as ONNX graphs. Each function mirrors the `forward` of the module that it takes."""

from collections.abc import Callable
from functools import partial

import numpy as np

from gec_lsp.engines.attention import MASKED
from gec_lsp.engines.english.tagger import decoder
from gec_lsp.engines.english.tagger.model import Exit, Tagger, TagHead
from gec_lsp.engines.english.tagger.runtime import DECODER, HEADS, PARSER, stage_file, stages
from gec_lsp.engines.english.tagger.subwords import END
from gec_lsp.lab.training.english.graphs import parser_outputs, syntax_states, window
from gec_lsp.lab.training.shared.bert_graph import encoder_layer, token_scores
from gec_lsp.lab.training.shared.onnx_builder import FLOAT, INT64, Graph


def _exit(g: Graph, head: Exit, states: str) -> str:
    own = g.op("Gelu", g.quantised(head.narrow, states))
    return g.quantised(head.out, g.op("Gelu", g.quantised(head.window, window(g, own))))


def _stage_graph(layers: range, g: Graph, model: Tagger) -> None:
    """It builds some encoder layers, for sentences of so many `lengths` that lie in one row."""
    if layers.start:
        states = g.input("before", FLOAT, 3)
    else:
        placed = g.op("Add", g.rows(model.positions, "positions", 2), g.weight(model.segment))
        states = g.layer_norm(model.norm, g.op("Add", g.rows(model.embedding, "source", 2), placed))
    lengths = g.input("lengths", INT64, 1)
    for index in layers:
        states = encoder_layer(g, model.stack[index], states, lengths)
    g.output("states", states)
    for layer, head in zip(model.sizes.exits, model.exits, strict=True):
        if layer == layers.stop and isinstance(head, Exit):
            g.output("exit", _exit(g, head, states))


def _parser_graph(g: Graph, model: Tagger) -> None:
    pooling = g.input("pooling", FLOAT, 3)
    words = g.op("MatMul", pooling, g.input("lower", FLOAT, 3))
    present = g.op("Sign", g.op("ReduceSum", pooling, [-1]))
    parser_outputs(g, model.parser, words, present, g.input("distances", INT64, 2))


def _tag_head(g: Graph, head: TagHead, states: str) -> str:
    return g.linear(head.out, g.layer_norm(head.norm, g.op("Gelu", g.linear(head.hidden, states))))


def _heads_graph(g: Graph, model: Tagger) -> None:
    memory, pooling = g.input("states", FLOAT, 3), g.input("pooling", FLOAT, 3)
    if model.syntax:
        guided = g.op("Mul", syntax_states(g, model.syntax, memory, pooling), 1 - model.sizes.beta)
        memory = g.op("Add", g.op("Mul", memory, model.sizes.beta), guided)
    first = g.op("Squeeze", g.op("ArgMax", pooling, axis=-1, keepdims=0), [0])
    sides = (g.op("Gather", memory, x, axis=1) for x in (g.op("Sub", first, 1), first))
    g.output("memory", memory)
    g.output("words", _tag_head(g, model.word_head, g.op("MatMul", pooling, memory)))
    g.output("gaps", _tag_head(g, model.gap_head, g.op("Concat", *sides, axis=-1)))


def _decoder_layer(
    g: Graph, layer: decoder.DecoderLayer, states: str, source: str, bias: str
) -> str:
    own = g.layer_norm(layer.attention_norm, states)
    key, value = g.split(g.linear(layer.pair, g.op("Concat", source, own, axis=1)), 2)
    mixed = g.attend([g.linear(layer.query, own), key, value], decoder.HEADS, bias, layer.scale)
    states = g.op("Add", states, g.linear(layer.out, mixed))
    hidden = g.op("Gelu", g.linear(layer.inward, g.layer_norm(layer.norm, states)))
    return g.op("Add", states, g.linear(layer.outward, hidden))


def _decoder_graph(g: Graph, model: Tagger) -> None:
    """It builds the decoder, which gives a distribution for each of the positions `asked`."""
    own, memory = model.decoder, g.op("Squeeze", g.input("memory", FLOAT, 3), [0])
    aligned, places = g.input("aligned", INT64, 2), g.input("places", INT64, 2)
    table, scale = g.weight(own.places), model.sizes.decoder_width**-0.5
    source = g.op("Add", g.linear(own.source, memory), g.op("Gather", table, places))
    source, here = g.layer_norm(own.source_norm, source), g.op("Gather", memory, aligned)
    embedded = g.op("Mul", g.rows(model.embedding, "previous", 2), decoder.EMBEDDING_GAIN)
    states = g.op("Add", g.linear(own.token, embedded), g.linear(own.here, here))
    steps = g.op("Slice", g.weight(own.steps), [0], g.op("Shape", aligned, start=1))
    placed = g.op("Gather", table, g.op("GatherElements", places, aligned, axis=1))
    states, bias = g.op("Add", g.op("Add", states, steps), placed), g.input("bias", FLOAT, 4)
    for layer in own.stack:
        states = _decoder_layer(g, layer, states, source, bias)
    states = g.layer_norm(own.norm, states)
    pointed = g.op("MatMul", g.linear(own.pointer, states), g.transposed(source))
    closed = np.array([0, 0 if own.copies else MASKED, 0], np.float32)
    gates = g.op("Softmax", g.op("Add", g.linear(own.gates, states), closed))
    wide = g.op("Add", here, g.op("Mul", g.linear(own.widen, states), scale))

    asked = g.input("asked", INT64, 2)
    wide, pointed, gates = (g.op("GatherND", x, asked) for x in (wide, pointed, gates))
    generates, copies, ends = g.split(gates, 3)
    attention = g.op("Softmax", g.op("Mul", pointed, scale))
    others = g.op("Concat", g.op("Mul", copies, attention), ends, axis=-1)
    tokens = g.op("Concat", g.input("source", INT64, 2), np.array([[END]]), axis=-1)
    chances = g.op(
        "ScatterElements",
        g.op("Mul", g.op("Softmax", token_scores(g, model, wide)), generates),
        g.op("Expand", tokens, g.op("Shape", others)),
        others,
        axis=-1,
        reduction="add",
    )
    g.output("chances", chances)


def graphs_of(model: Tagger) -> dict[str, Callable[[Graph, Tagger], None]]:
    """It returns what writes each graph, by the name of its file."""
    encoder = {stage_file(x): partial(_stage_graph, x) for x in stages(model.sizes)}
    return {**encoder, PARSER: _parser_graph, HEADS: _heads_graph, DECODER: _decoder_graph}
