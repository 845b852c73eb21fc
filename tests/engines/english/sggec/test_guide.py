"""The cursor and its guide, the short output layer, and sentences that share products."""

import random

import numpy as np
import pytest

from gec_lsp.engines.english.sggec.cursor import cursors
from gec_lsp.engines.english.sggec.interface import Step
from gec_lsp.engines.english.sggec.subwords import Subwords
from gec_lsp.packs.base import TOKENIZER
from tests.support.runtimes import TinyPack, assert_agree

CHEAP = {"guide_width": 8, "likely_tokens": 40, "decoder_blocks": (1, 0), "detection_layers": 1}


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        ("abcd", "abcde"),
        ("abxcd", "abccde"),  # An insertion.
        ("abde", "abcef"),  # A deletion.
        ("abxde", "abccef"),  # A replacement is known for one by the token after it.
        ("adbc", "abecd"),  # An insertion that looks like a deletion, until the next token.
        ("abcdef.x", "abcdef..."),
    ],
)
def test_the_cursor_follows_the_output_through_the_source(output, expected):
    source = "abcdef."
    found = cursors([*source.encode()], [*output.encode()])
    assert "".join(source[place] for place in found) == expected


def test_a_cursor_depends_on_no_later_token():
    rng = random.Random(1)
    for _ in range(200):
        source, output = (rng.choices(range(5), k=rng.randint(1, 12)) for _ in range(2))
        cut = rng.randint(0, len(output))
        assert cursors(source, output[:cut]) == cursors(source, output)[: cut + 1]


@pytest.fixture
def pack(tiny, tmp_path):
    return TinyPack(tiny, tmp_path / "pack", **CHEAP)


def test_both_runtimes_guide_the_decoder_and_shorten_its_output_alike(pack):
    assert_agree(pack.on_torch("cpu"), pack.on_onnx(), pack.readings, 0.06)


@pytest.mark.parametrize("runtime", ["onnx", "torch"])
def test_a_short_output_layer_scores_the_likely_the_sources_and_the_asked_tokens(pack, runtime):
    model = pack.on_onnx() if runtime == "onnx" else pack.on_torch("cpu")
    reading = pack.readings[0]
    asked = next(x for x in range(60, 70) if x not in reading.tokens)
    [chances] = model.read([reading]).distributions([(0, Step([reading.tokens[0], asked], 0))])
    scored = set(np.flatnonzero(np.asarray(chances[1])).tolist())
    assert scored == {*range(40), *reading.tokens, asked}
    assert float(chances[1].sum()) == pytest.approx(1)


def test_branches_and_single_passes_agree(pack):
    batch, tokens = pack.on_onnx().read(pack.readings), pack.readings[0].tokens
    steps = [Step([*tokens[:3], 7, *tokens[3:8]], 2), Step([*tokens[:2], *tokens[4:8]], 1)]
    rows = np.concatenate([*batch.distributions([(0, step) for step in steps])])
    own = [token for step in steps for token in step.output[step.start :]]
    alone = [x.own_chance for step in steps for x in batch.advance({0: step})[0]]
    assert rows[range(len(own)), own] == pytest.approx(alone, rel=0.05)


def test_sentences_that_share_products_get_exactly_what_they_get_alone(pack, tiny):
    rng, subwords, runtime = random.Random(1), Subwords(tiny[0] / TOKENIZER), pack.on_onnx()
    words = "a cat on the longer mats , is not 12".split()
    readings = [subwords.read(" ".join(rng.choices(words, k=rng.randint(1, 25)))) for _ in range(9)]
    together = runtime.read(readings)
    for row, reading in enumerate(readings):
        alone, step = runtime.read([reading]), Step(reading.tokens, 0)
        assert alone.suspicions == [together.suspicions[row]]
        assert alone.advance({0: step}) == together.advance({row: step})
