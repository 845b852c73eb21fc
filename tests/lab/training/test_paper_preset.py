"""The paper's model, trained from scratch, and Stanza as the parser of its training data."""
# ruff: noqa: F811

import dataclasses
import json
import random
import shutil

import numpy as np
import pytest

from gec_lsp import CheckError
from gec_lsp.engines.english.engine import English
from gec_lsp.engines.english.sggec import tensors
from gec_lsp.engines.english.sggec.subwords import END, PAD, Subwords
from gec_lsp.lab.corpora.treebank import read_treebank
from gec_lsp.lab.training.english.recipe import read_recipe
from gec_lsp.lab.training.english.run import Run, train
from gec_lsp.lab.training.english.scratch import learn_subwords
from gec_lsp.lab.training.shared.recipe_files import find_recipe
from gec_lsp.packs.manifest import read_manifest, write_manifest
from tests.lab.training.test_training import data, recipe_file, weights  # noqa: F401
from tests.support import tiny_stanza
from tests.support.common import AWKWARD, random_text
from tests.support.common import run as run_command
from tests.support.runtimes import TEXTS, assert_agree, silent

SMALL = """
extends = "paper"
batch_subwords = 100
round_sentences = 100
parser = { corpora = ["ewt"], development = "ud-ewt/*.conllu", epochs = 40 }
corpora.ewt = { kind = "treebank", files = "ud-ewt/*.conllu", credit = "a", terms = "open" }
corpora.wi = { kind = "pairs", files = "wi/*.m2", credit = "c", terms = "closed" }
corpora.codespell = { kind = "misspellings", files = "wi/*.m2", credit = "d", terms = "open" }

[architecture]
width = 32
head_width = 4
feed_forward = 32
encoder_layers = 1
decoder_layers = 1
graph_layers = 1
graph_width = 16
task_width = 16
parser_width = 32

[[stages]]
name = "second"
pack = "late"
sentences = 500
share = 1
rate = [0.02, 0.0]
sources = [{ corpus = "wi", weight = 1 }]
"""


@pytest.fixture
def small_paper(tmp_path, monkeypatch):
    monkeypatch.setenv("GEC_LSP_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    (tmp_path / "small.toml").write_text(SMALL)
    return tmp_path / "small.toml"


def test_the_preset_has_the_figures_of_section_4_2():
    recipe = read_recipe(find_recipe("paper", "en"))
    x = recipe.architecture
    assert (x.encoder_layers, x.graph_layers, x.decoder_layers) == (6, 3, 6)
    assert (x.heads, x.graph_heads, x.beta, x.dropout) == (8, 4, 0.5, 0.1)
    assert x.width == x.heads * x.head_width == x.graph_width == x.task_width == 512
    assert x.feed_forward == x.graph_width * x.graph_expansion == 2048
    assert dataclasses.astuple(recipe.losses) == ((0.5, 0.1, 0.1), 1)
    assert dataclasses.astuple(recipe.optimiser) == ((0.9, 0.999), 1e-5, 1)
    assert (recipe.stages[0].rate[0], recipe.stages[0].sentences) == (1e-4, 10**7)


def test_from_scratch_it_learns_and_its_pack_stands_alone(small_paper, data, tmp_path):
    train(Run(read_recipe(small_paper), [data], tmp_path / "out", "", print))
    pack = shutil.move(tmp_path / "out/late", tmp_path / "moved")
    shutil.rmtree(tmp_path / "out")
    write_manifest(pack, read_manifest(pack))  # As calibration does.
    assert str(tmp_path) not in (pack / "manifest.json").read_text()

    text = b"He don't like cat, honest."
    status, report, log = run_command(
        "check", "-", "--english-pack", pack, "--format", "json", stdin=text
    )
    assert status == 1, log
    assert ["cats"] in [x["replacements"] for x in json.loads(report)]
    readings = [Subwords(pack / "tokenizer.json").read(x) for x in TEXTS]
    assert_agree(
        English(pack, silent, "cpu").corrector.model,
        English(pack, silent).corrector.model,
        readings,
        0.15,
    )

    (pack / "model.safetensors").write_bytes(b"damaged")
    with pytest.raises(CheckError, match="install the pack again"):
        English(pack, silent, "cpu")


def test_from_scratch_it_resumes_and_continues_with_its_parser_unchanged(
    small_paper, recipe_file, data, tmp_path, monkeypatch
):
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    small_paper.write_text(
        SMALL.replace("sentences = 500", "sentences = 20")
        .replace("sentences = 100", "sentences = 10\ncheckpoint_minutes = 0")
        .replace("epochs = 40", "epochs = 1")
    )
    recipe = read_recipe(small_paper)

    def interrupt(line):
        if line.startswith("second: 50%"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(Run(recipe, [data], tmp_path / "cut", "", interrupt))
    pack = tmp_path / "whole/late"
    whole, cut, further = (
        train(Run(recipe, [data], tmp_path / name, "", print, pack=start)).state_dict()
        for name, start in [("whole", None), ("cut", None), ("further", pack)]
    )
    assert all(np.allclose(whole[name], cut[name], atol=1e-5) for name in whole)
    assert 0 < (whole["embedding.weight"] - further["embedding.weight"]).abs().max() < 0.05
    before, after = weights(pack), weights(tmp_path / "further/late")
    assert all(np.allclose(before[x], after[x]) for x in before if x.startswith("parser."))
    assert read_manifest(tmp_path / "further/late").training.sentences == {"second": 40}

    adapters = read_recipe(recipe_file)
    with pytest.raises(CheckError, match="not on the recipe's base"):
        train(Run(adapters, [data], tmp_path / "other", "", print, pack=pack))
    with pytest.raises(CheckError, match="of another recipe"):
        train(Run(adapters, [data], tmp_path / "whole", "", print))


def test_learnt_subwords_spell_any_sentence_word_by_word(tmp_path):
    texts = ["The cats don't eat <pad> in the cats' garden, it's naïve."] * 3
    assert learn_subwords(texts, 120, tmp_path / "a.json") == 120
    subwords, rng = Subwords(tmp_path / "a.json"), random.Random(1)
    reading = subwords.read("The cats don't eat, it's {so}.")
    assert [subwords.write(reading.tokens[a:b]) for a, b in reading.pieces] == [
        word.text for word in reading.words
    ]
    assert len(reading.tokens) < len(reading.text) - 5
    for _ in range(200):
        reading = subwords.read(random_text(rng, 12, [*AWKWARD, "<pad>", "</s>", "n't", "▁", "'s"]))
        assert subwords.write(reading.tokens) == reading.text
        assert {PAD, END}.isdisjoint(reading.tokens[:-1])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            'extends = "none"',
            "extends must be default or learner or open or paper, not none",
        ),
        ('extends = "default"\narchitecture.from_scratch = true', "rank and frozen_layers of 0"),
        ('extends = "paper"\narchitecture.dropout = 1', "below 1"),
        ('extends = "paper"\nround_sentences = 0', "above 0"),
        ('extends = "paper"\noptimiser.rate = 1', "rate"),
    ],
)
def test_a_bad_extension_is_refused(tmp_path, text, message):
    (tmp_path / "a.toml").write_text(text)
    with pytest.raises(CheckError, match=message):
        read_recipe(tmp_path / "a.toml")


def test_stanza_parses_the_training_data(recipe_file, data, tmp_path, monkeypatch):
    recipe = read_recipe(recipe_file)
    parser = dataclasses.replace(recipe.parser, stanza=str(tmp_path / "stanza"))
    stages = [dataclasses.replace(stage, sentences=8) for stage in recipe.stages]
    recipe = dataclasses.replace(recipe, parser=parser, stages=stages)
    with pytest.raises(CheckError, match="cannot load Stanza's"):
        train(Run(recipe, [data], tmp_path / "out", "", pytest.fail))

    (tmp_path / "stanza").mkdir()
    known = [tree.parse for tree in read_treebank(tiny_stanza.train(tmp_path / "stanza"))]
    (data / "wi/A.dev.gold.m2").write_text("S Dogs sit on mats\n\nS We like a cat .\n")
    used, numbers = set(), tensors.relation_numbers
    monkeypatch.setattr(tensors, "relation_numbers", lambda x, y: used.add(x) or numbers(x, y))
    monkeypatch.setattr("gec_lsp.lab.training.english.trees.parse_features", pytest.fail)
    train(Run(recipe, [data], tmp_path / "out", "", print))
    assert set(known[1:]) <= used
    assert "obl:place" not in read_manifest(tmp_path / "out/late").architecture.relations
