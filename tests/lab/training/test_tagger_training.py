"""The recipe of the shipped `open`, on a tiny RoBERTa."""

import json
from dataclasses import replace

import pytest
import torch

from gec_lsp import CheckError
from gec_lsp.core.text import STAND_IN
from gec_lsp.engines.english.engine import English
from gec_lsp.engines.english.tagger.model import Tagger
from gec_lsp.engines.english.tagger.subwords import WordSubwords
from gec_lsp.lab.corpora.proofread import Mark, Proofread, digest, read_labels
from gec_lsp.lab.evaluation.english.errant_scores import Score
from gec_lsp.lab.evaluation.english.guards import effects
from gec_lsp.lab.training.english.ablation import ablate
from gec_lsp.lab.training.english.calibration import calibrate_pack
from gec_lsp.lab.training.english.examples import Example
from gec_lsp.lab.training.english.recipe import Corpus, Losses, Source, read_recipe
from gec_lsp.lab.training.english.run import Run, train
from gec_lsp.lab.training.english.tagger.losses import tagging_loss
from gec_lsp.lab.training.english.trees import Trees
from gec_lsp.lab.training.shared.recipe_files import find_recipe
from gec_lsp.packs.architecture import Architecture
from gec_lsp.packs.manifest import checksum, read_manifest
from tests.lab.training.test_training import TREE
from tests.support.runtimes import silent
from tests.support.taggers import LABELS, write_random_tagger

WRITTEN = """\
# A comment.
The cat [[eat|eats]] in [[|the]] garden.
The cat eats in the garden.
I know where [[is the dog|the dog is]].
I know where the dog is.
`cat` [[eat|eats]] it.
`cat` eats it.
"""
WRONG, RIGHT = "The cat eat in a garden.", "The cat eats in a garden."
MARK = {"start": 8, "end": 11, "new": "eats", "kind": "agreement", "sure": True}


@pytest.fixture
def data(tmp_path):
    def manual(text, marks):
        return json.dumps({"text": text, "register": "edited", "readings": [marks, marks]}) + "\n"

    manuals = manual(WRONG, [MARK]) + manual(RIGHT, []) + manual("We recieve it.", [])
    pair = f"1\ta/b\tc\tform\t{WRONG}\t{RIGHT}\n"
    prose = "".join(f"document{number}\t{RIGHT}\n" for number in range(60))
    files = {
        **dict.fromkeys(["ud-ewt/a-train.conllu", "ud-ewt/a-dev.conllu"], TREE * 3),
        "ud-eslspok/a-train.conllu": TREE,
        **dict.fromkeys(["proofread/train.jsonl", "proofread/dev.jsonl"], manuals),
        **dict.fromkeys(["fixes/train.tsv", "fixes/unlabelled.tsv", "fixes/dev.tsv"], pair),
        **dict.fromkeys(["prose/tech-go.tsv", "prose/general-a.tsv"], prose),
        "manuals/train.tsv": f"a/b\tc.md\t{WRONG}\na/b\tc.md\t{RIGHT}\n",
        "labels/own.tsv": f"{digest(WRONG)}\t8 11 1 eats\n{digest(RIGHT)}\n",
        "misspellings/codespell/dictionary.txt": "gardn->garden\n",
        "eracond/pairs.tsv": f"source\ttarget\n{WRONG}\t{RIGHT}\n",
        "own.txt": WRITTEN,
    }
    for name, text in files.items():
        (tmp_path / "data" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "data" / name).write_text(text)
    return tmp_path / "data"


@pytest.fixture
def recipe(roberta):
    """The shipped one, with our own few labels and sentences in place of those beside it."""
    _, base, sizes, _ = roberta
    shipped = read_recipe(find_recipe("open", "en"))
    corpora = {
        name: replace(x, labels=x.labels and "labels/own.tsv")
        for name, x in shipped.corpora.items()
    }
    corpora["written"] = Corpus("sentences", "own.txt", "a", "open")
    return replace(
        shipped,
        base=base,
        architecture=Architecture(**sizes),
        corpora=corpora,
        parser=replace(shipped.parser, epochs=1),
        stages=tuple(replace(x, sentences=20) for x in shipped.stages),
    )


def test_the_shipped_recipe_makes_a_pack_that_records_it_and_its_data(recipe, data, tmp_path):
    train(Run(recipe, [data], tmp_path / "out", "", print))
    manifest = read_manifest(tmp_path / "out" / "open")
    assert manifest.format == 4 and "form:s" in manifest.architecture.word_tags
    assert [x["name"] for x in manifest.training.recipe["stages"]] == [
        x.name for x in recipe.stages
    ]
    for name in ("proofread/train.jsonl", "labels/own.tsv", "ud-ewt/a-train.conllu"):
        assert manifest.training.checksums[name] == checksum(data / name)
    assert "wi" not in manifest.training.recipe["corpora"]
    assert str(tmp_path) not in (tmp_path / "out" / "open" / "manifest.json").read_text()


def test_a_tagger_learns_tags_and_spans_and_is_calibrated_on_manuals(recipe, data, tmp_path):
    stage = replace(
        recipe.stages[-1], sentences=2400, rate=(0.01, 0.0), sources=(Source("written", 1),)
    )
    train(Run(replace(recipe, stages=(stage,), batch_subwords=200), [data], tmp_path, "", print))
    engine = English(tmp_path / "open", silent)
    texts = ["The cat eat in garden.", "I know where is the dog.", "I know where the dog is."]
    found = [[x.replacements[0].strip() for x in edits] for edits in engine.correct_all(texts)]
    assert found == [["eats", "the"], ["the dog is"], []]

    lines = calibrate_pack(tmp_path / "open", [data], 2, silent, use_essays=False)
    thresholds = read_manifest(tmp_path / "open").calibration.thresholds
    assert f"normal: threshold {thresholds['normal']:.2f}" in lines[1] and "of 1 mended" in lines[1]


def test_a_rule_is_credited_with_the_edits_that_it_adds(roberta, tmp_path):
    manuals = [
        Proofread("We recieve it.", [[Mark(3, 10, "receive", "spelling", True)]]),
        Proofread("We have free reign here.", [[]]),
    ]
    engine = English(write_random_tagger(roberta, tmp_path / "pack", noise=0.0), silent)
    rows = [line.split() for line in effects(engine, manuals, 0.5, silent)]
    assert ["rule", "typos", "+1", "+0"] in rows and ["rule", "phrases", "+0", "+1"] in rows
    assert ["guard", "stand-ins", "+0", "+0", "off"] in rows


def test_no_loss_falls_on_an_optional_edit_or_on_a_stand_in(roberta):
    folder, _, sizes, _ = roberta
    model = Tagger(Architecture(**sizes, **LABELS), folder / "model.safetensors").eval()
    read = WordSubwords(folder / "tokenizer.json").read

    def loss(*sides):
        with torch.no_grad():
            return tagging_loss(model, [Example(*map(read, sides))], Trees(model), Losses())[1]

    plain = "He eats in garden."
    sure, optional = (
        loss(plain, "He eats in the garden."),
        loss(plain, plain, "He eats in the garden."),
    )
    assert optional < loss(plain, plain) < sure
    hidden = f"He eats {STAND_IN} in it."
    assert loss(hidden, "He eats in it.") == loss(hidden, hidden)


def test_labels_find_their_sentences_by_hash(tmp_path):
    (tmp_path / "a.tsv").write_text(f"# Title\n{digest('Open file.')}\t5 5 1 the \t9 10 0 \n")
    [found] = read_labels([tmp_path / "a.tsv"], ["Other.", "Open file.", "Open file."])
    assert (found.corrected(), found.corrected(optional=True)) == (
        "Open the file.",
        "Open the file",
    )


def test_the_papers_parts_can_be_ablated(recipe, data, tmp_path):
    run = Run(recipe, [data], tmp_path, "", print, first_stage=recipe.stages[-1].name)
    [table] = ablate(run, [2], 10, lambda _: [Score(n % 3, 1, 1) for n in range(10)])
    sizes = {x: read_manifest(tmp_path / x / x).architecture for x in ("copy", "syntax", "full")}
    switches = {name: (x.syntax_encoder, x.tree_correction) for name, x in sizes.items()}
    assert switches == {"copy": (False, False), "syntax": (True, False), "full": (True, True)}
    assert "SG-GEC" in table


@pytest.mark.parametrize(
    "change", ["exits = [12]", "exits = [6, 4]", "frozen_layers = 0", "right_to_left = true"]
)
def test_a_tagger_of_an_impossible_shape_is_refused(tmp_path, change):
    (tmp_path / "a.toml").write_text(f'extends = "open"\n[architecture]\n{change}\n')
    with pytest.raises(CheckError, match="a tagger"):
        read_recipe(tmp_path / "a.toml")
