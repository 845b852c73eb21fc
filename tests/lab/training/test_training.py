import dataclasses
import json
import random

import numpy as np
import pytest

from gec_lsp import Checker, CheckError
from gec_lsp.engines.english.edits.words import split_words
from gec_lsp.engines.english.sggec.interface import Step
from gec_lsp.engines.english.sggec.runtime import Runtime
from gec_lsp.engines.english.sggec.subwords import END, Subwords
from gec_lsp.lab.corpora.m2 import detokenise, read_m2
from gec_lsp.lab.corpora.pairs import read_pairs
from gec_lsp.lab.corpora.prose import read_prose, split_of
from gec_lsp.lab.corpora.treebank import attachment_scores, read_treebank
from gec_lsp.lab.training.english.losses import backwards
from gec_lsp.lab.training.english.mistakes import MAKERS
from gec_lsp.lab.training.english.recipe import Reshape, read_recipe
from gec_lsp.lab.training.english.run import Run, train
from gec_lsp.lab.training.english.synthetic import corrupt, fragment
from gec_lsp.lab.training.shared.recipe_files import find_recipe
from gec_lsp.packs.build import built_pack
from gec_lsp.packs.manifest import WEIGHTS, Calibration, find_pack, read_manifest
from gec_lsp.packs.slots import read_slots
from gec_lsp.packs.weights import read_weights
from tests.support import trees
from tests.support.common import run as run_command

TREE = """\
# text = The cats don't eat in a garden.
1	The	the	DET	DT	_	2	det	_	_
2	cats	cat	NOUN	NNS	_	5	nsubj	_	_
3-4	don't	_	_	_	_	_	_	_	_
3	do	do	AUX	VBP	_	5	aux	_	_
4	n't	not	PART	RB	_	5	advmod	_	_
5	eat	eat	VERB	VB	_	0	root	_	_
6	in	in	ADP	IN	_	8	case	_	_
7	a	a	DET	DT	_	8	det	_	_
8	garden	garden	NOUN	NN	_	5	obl	_	SpaceAfter=No
9	.	.	PUNCT	.	_	5	punct	_	_

"""
SENTENCE = "The cats don't eat in a garden."
M2 = """\
S He do n't like cat , honest .
A 1 2|||R:VERB:SVA|||does|||REQUIRED|||-NONE-|||0
A 4 5|||R:NOUN:NUM|||cats|||REQUIRED|||-NONE-|||0
A 6 7|||UNK|||honest|||REQUIRED|||-NONE-|||0
A 0 1|||R:PRON|||They|||REQUIRED|||-NONE-|||1

S We eat .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0
"""
RECIPE = """
batch_subwords = 300
errors = { "M:DET" = 1, "R:PREP" = 1, "R:SPELL" = 1 }
parser = { corpora = ["trees"], development = "ud-ewt/*.conllu", epochs = 2 }
corpora.trees = { kind = "treebank", files = "ud-ewt/*.conllu", credit = "a", terms = "open" }
corpora.prose = { kind = "prose", files = "prose/*.tsv", credit = "b", terms = "open" }
corpora.essays = { kind = "pairs", files = "wi/*.m2", credit = "c", terms = "closed" }

[[stages]]
name = "first"
pack = "early"
sentences = 24
share = 1
rate = [0.02, 0.02]
sources = [{ corpus = "prose", weight = 1, corrupted = 0.5, fragments = 0.2 }]

[[stages]]
name = "second"
pack = "late"
sentences = 1300
share = 1
rate = [0.03, 0.0]
sources = [{ corpus = "essays", weight = 1 }]
"""


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


@pytest.fixture
def data(tmp_path):
    prose = "".join(f"document{number}\t{SENTENCE}\n" for number in range(60))
    files = {
        "ud-ewt/a-test.conllu": TREE * 3,
        "wi/A.dev.gold.m2": M2,
        "prose/tech-a.tsv": prose,
        "prose/general-a.tsv": prose,
    }
    for name, text in files.items():
        write(tmp_path / "data" / name, text)
    return tmp_path / "data"


@pytest.fixture
def recipe_file(tiny, tmp_path):
    _, base, sizes = tiny

    def table(entries):
        return "\n".join(
            f"{json.dumps(key)} = {json.dumps(value)}" for key, value in entries.items()
        )

    (tmp_path / "recipe.toml").write_text(
        f"{RECIPE}\n[architecture]\n{table(sizes)}\n"
        f"[base]\n{table({'model': base.model, 'revision': 'main', 'megabytes': 1})}\n"
        f"[base.checksums]\n{table(base.checksums)}\n"
    )
    return tmp_path / "recipe.toml"


def weights(pack):
    return read_weights(pack / WEIGHTS)


def test_train_calibrate_evaluate_and_check_from_the_command_line(recipe_file, data, tmp_path):
    out, pack = tmp_path / "out", tmp_path / "out" / "late"
    recipe_file.write_text(recipe_file.read_text().replace("epochs = 2", "epochs = 400"))
    status, _, log = run_command("train", "--recipe", recipe_file, "--data", data, "--out", out)
    assert status == 0, log
    losses = [
        float(line.split("loss ")[1].split(",")[0])
        for line in log.splitlines()
        if "second:" in line
    ]
    assert losses[-1] < losses[0] / 2
    terms = [
        {x.terms for x in read_manifest(out / name).training.data} for name in ("early", "late")
    ]
    assert terms == [{"open"}, {"open", "closed"}]
    assert str(tmp_path) not in (pack / "manifest.json").read_text()

    for flags in ([], ["--no-essays"]):
        status, report, log = run_command("calibrate", pack, "--data", data, "--sample", 2, *flags)
        assert status == 0, log
        calibration = read_manifest(pack).calibration
        assert calibration != Calibration()
        assert f"normal: threshold {calibration.thresholds['normal']:.2f}" in report
    status, report, log = run_command(
        "evaluate", "--english-pack", pack, "--data", data, "--sample", 2
    )
    assert status == 0, log
    assert "ERRANT, 1 sentences" in report
    assert "False alarms, 2 technical sentences" in report
    assert "LAS 100.0" in report
    with Checker(english_pack=str(pack)) as checker:
        assert checker.check("We eat.") == []


def test_a_run_is_seeded_and_resumes_where_it_stopped(recipe_file, data, tmp_path, monkeypatch):
    monkeypatch.setattr("gec_lsp.lab.training.english.run.fastest_precision", lambda: "fp32")
    monkeypatch.setattr("gec_lsp.lab.training.english.examples.ROUND", 12)
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    recipe = read_recipe(recipe_file)
    recipe = dataclasses.replace(recipe, stages=recipe.stages[:1])

    def interrupt(line):
        if line.startswith("first: 50%"):
            raise KeyboardInterrupt

    train(Run(recipe, [data], tmp_path / "whole", "", print))
    with pytest.raises(KeyboardInterrupt):
        train(Run(recipe, [data], tmp_path / "cut", "", interrupt))
    train(Run(recipe, [data], tmp_path / "cut", "", print))
    whole, cut = (weights(tmp_path / name / "early") for name in ("whole", "cut"))
    assert all(np.allclose(whole[name], cut[name], atol=1e-5) for name in whole)


def test_a_run_continues_from_a_pack_and_keeps_to_its_budget(recipe_file, data, tmp_path):
    recipe = read_recipe(recipe_file)
    train(
        Run(
            dataclasses.replace(recipe, stages=recipe.stages[:1]), [data], tmp_path / "a", "", print
        )
    )
    early, late = tmp_path / "a" / "early", tmp_path / "b" / "late"
    train(
        Run(
            recipe,
            [data],
            tmp_path / "b",
            "",
            print,
            minutes=1e-6,
            pack=early,
            first_stage="second",
        )
    )
    seen = read_manifest(late).training.sentences
    assert seen["first"] == 24
    assert 0 < seen["second"] < 100  # One step.
    before, after = weights(early), weights(late)
    same = {name for name in before if np.allclose(before[name], after[name], atol=1e-6)}
    assert {name for name in before if name.startswith("parser.")} <= same != set(before)


def test_a_pack_is_reshaped_and_keeps_what_it_has_learnt(recipe_file, data, tmp_path):
    recipe = read_recipe(recipe_file)
    recipe = dataclasses.replace(recipe, stages=recipe.stages[:1])
    train(Run(recipe, [data], tmp_path / "a", "", print))
    early, still = tmp_path / "a" / "early", dataclasses.replace(recipe.stages[0], rate=(0.0, 0.0))

    def reshape(name, **wanted):
        changed = dataclasses.replace(recipe, stages=(still,), reshape=Reshape(**wanted))
        train(Run(changed, [data], tmp_path / name, "", print, pack=early))
        return tmp_path / name / "early"

    pack = reshape("b", likely_tokens=20, guide_width=8, rank=6)
    before, after, name = weights(early), weights(pack), "decoder.layers.1.cross.q.up"
    assert np.allclose(after[name][:, :4], before[name], atol=1e-3)
    assert not after[name][:, 4:].any()
    tokenizer = built_pack(pack, read_manifest(pack), lambda *_: None) / "tokenizer.json"
    assert {*Subwords(tokenizer).read(SENTENCE).tokens} <= {*after["likely"].tolist()}
    with Checker(english_pack=str(pack)) as checker:
        assert "skipped" not in [x.code for x in checker.check("We eat quickly.")]
    with pytest.raises(CheckError, match="cannot shrink"):
        reshape("c", rank=2)


def test_the_detection_head_learns_in_every_stage_and_alone_in_its_own(recipe_file, data, tmp_path):
    recipe = read_recipe(recipe_file)
    first = recipe.stages[0]
    stages = [
        dataclasses.replace(first, name=name, pack=name, detection_only=name == "b")
        for name in "abc"
    ]
    sizes = dataclasses.replace(recipe.architecture, detection_layers=1)
    recipe = dataclasses.replace(recipe, stages=stages, architecture=sizes)
    train(Run(recipe, [data], tmp_path, "", print))
    a, b, c = (weights(tmp_path / name) for name in "abc")
    head = {name for name in a if name.startswith("detection.")}
    assert {name for name in a if not np.array_equal(a[name], b[name])} == head
    assert head < {name for name in b if not np.array_equal(b[name], c[name])}


@pytest.mark.parametrize("text", [SENTENCE, "A", ""])
def test_a_backward_target_keeps_each_word_with_its_tokens(tiny, text):
    reading = Subwords(tiny[0] / "tokenizer.json").read(text)
    turned = backwards(reading)
    assert turned.tokens == [*reading.tokens[:-1][::-1], END]
    assert [turned.tokens[a:b][::-1] for a, b in turned.pieces] == [
        reading.tokens[a:b] for a, b in reading.pieces
    ]


def test_a_pack_is_turned_into_one_that_writes_from_right_to_left(recipe_file, data, tmp_path):
    recipe = read_recipe(recipe_file)
    early = dataclasses.replace(recipe, stages=recipe.stages[:1])
    train(Run(early, [data], tmp_path / "a", "", print))
    sizes = dataclasses.replace(recipe.architecture, right_to_left=True)
    second = dataclasses.replace(recipe.stages[1], sentences=400, pack=None)
    idle = dataclasses.replace(second, name="idle", pack="late", detection_only=True)
    turned = dataclasses.replace(recipe, architecture=sizes, stages=(second, idle))
    with pytest.raises(CheckError, match="of a left-to-right model"):
        train(Run(turned, [data], tmp_path / "a", "", print))
    train(Run(turned, [data], tmp_path / "b", "", print, pack=tmp_path / "a" / "early"))

    pack = tmp_path / "b" / "late"
    manifest = read_manifest(pack)
    assert manifest.architecture.right_to_left
    assert set(manifest.training.sentences) == {"first", "second"}
    built = built_pack(pack, manifest, lambda *_: None)
    reading = Subwords(built / "tokenizer.json").read("We eat.")
    batch = Runtime(built, manifest.architecture).read([reading])
    forward, backward = (
        np.log([x[2] for x in batch.advance({0: Step(tokens, 0)})[0]]).sum()
        for tokens in (reading.tokens, [*reading.tokens[-2::-1], END])
    )
    assert backward > forward + 10


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("share = 1", "shares = 1", "shares"),
        ('corpus = "essays"', 'corpus = "nothing"', "unknown corpus or error code: nothing"),
        ("sentences = 24", "sentences = 0", "above 0"),
        ("[[stages]]", "[[stages]", "not a UTF-8 TOML file"),
        ("wi/*.m2", "fce/*.m2", "no file matches fce"),
    ],
)
def test_a_bad_recipe_is_refused_before_any_training(
    recipe_file, data, tmp_path, old, new, message
):
    recipe_file.write_text(recipe_file.read_text().replace(old, new))
    with pytest.raises(CheckError, match=message):
        train(Run(read_recipe(recipe_file), [data], tmp_path / "out", "", pytest.fail))


def test_the_shipped_packs_say_what_they_learnt_from():
    recipe = read_recipe(find_recipe("open", "en"))
    assert set(recipe.errors) == set(MAKERS)
    open_data, learner_data = (
        {credit.corpus for credit in read_manifest(find_pack(name)).training.data}
        for name in ("open", "learner")
    )
    assert "wi" in learner_data - open_data
    assert {x.corpus for stage in recipe.stages for x in stage.sources} <= open_data


@pytest.mark.parametrize("name", ["open", "learner"])
def test_a_shipped_pack_has_the_sizes_of_its_recipe_and_no_tensor_that_only_training_reads(name):
    recipe, pack = read_recipe(find_recipe(name, "en")), find_pack(name)
    manifest, learnt = read_manifest(pack), ["tags", "relations", "word_tags", "gap_tags"]
    sizes = dataclasses.replace(manifest.architecture, **dict.fromkeys(learnt, ()))
    assert (recipe.stages[-1].pack, recipe.base, recipe.architecture) == (
        name,
        manifest.base,
        sizes,
    )
    used = {x for slot in read_slots(pack) for x in (*slot.keys, slot.adapter, slot.pick)}
    assert not [x for x in weights(pack) if used.isdisjoint([x, x.rpartition(".")[0]])]


def test_the_recipe_of_learner_runs_from_the_base(tiny, data, tmp_path):
    for name in ("ud-ewt/a-train", "ud-ewt/a-dev", "ud-eslspok/a-train"):
        write(data / f"{name}.conllu", TREE)
    for name in ("eracond", "tetra"):
        write(data / name / "pairs.tsv", "source\ttarget\nWe eats.\tWe eat.\n")
    write(data / "wi/A.train.gold.m2", M2)
    write(data / "misspellings/codespell/dictionary.txt", "gardn->garden\n")
    recipe, (_, base, sizes) = read_recipe(find_recipe("learner", "en")), tiny
    recipe = dataclasses.replace(
        recipe,
        base=base,
        architecture=dataclasses.replace(recipe.architecture, **sizes, likely_tokens=40),
        parser=dataclasses.replace(recipe.parser, epochs=1),
        stages=tuple(dataclasses.replace(x, sentences=8) for x in recipe.stages),
    )
    train(Run(recipe, [data], tmp_path / "out", "", print))
    history = read_manifest(tmp_path / "out" / "learner").training
    assert list(history.sentences) == [x.name for x in recipe.stages]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_m2_gives_the_first_annotators_correction_as_typed(tmp_path, line_end):
    (tmp_path / "a.m2").write_text(M2, encoding="utf-8-sig", newline=line_end)
    assert list(read_pairs(tmp_path / "a.m2")) == [
        ("He don't like cat, honest.", "He doesn't like cats, honest."),
        ("We eat.", "We eat."),
    ]


def test_bad_m2_names_its_place(tmp_path):
    (tmp_path / "a.m2").write_text(f"{M2}\nS Oh\nA one two\n")
    with pytest.raises(CheckError, match="sentence 3 is not valid M2"):
        list(read_m2(tmp_path / "a.m2"))


def test_a_table_gives_only_its_grammar_edits(tmp_path):
    rows = "source\ttarget\tedit_types\na\tb\tgrammar\nc\td\tgrammar|style\n"
    (tmp_path / "pairs.tsv").write_text(rows)
    assert list(read_pairs(tmp_path / "pairs.tsv")) == [("a", "b")]


@pytest.mark.parametrize(
    "text",
    ['He said, "I can\'t (yet) pay $5."', "The boys' well-known dog cannot stay.", "It's 'odd'!"],
)
def test_detokenising(text):
    tokens = [word.text for word in split_words(text.replace("cannot", "can not"))]
    assert detokenise(tokens)[0] == text


def test_prose_is_split_by_document(tmp_path):
    names = [f"document{number}" for number in range(100)]
    (tmp_path / "a.tsv").write_text("".join(f"{name}\t{name}\n" for name in names))
    splits = [read_prose([tmp_path / "a.tsv"], x) for x in ("test", "development", "training")]
    assert sorted(name for split in splits for name in split) == sorted(names)
    assert all(splits)
    assert split_of("123456789") == "training"  # Its CRC-32, 0xCBF43926, leaves 2.


def test_attachment_scores(data):
    gold = next(read_treebank(data / "ud-ewt/a-test.conllu")).parse
    guess = gold._replace(
        heads=(4, *gold.heads[1:]), relations=("det", "obj", "aux:pass", *gold.relations[3:])
    )
    assert attachment_scores([gold], [guess]) == pytest.approx(
        {"UPOS": 100, "UAS": 800 / 9, "LAS": 700 / 9}
    )


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("M:DET", {"Cats don't eat in a garden.", "The cats don't eat in garden."}),
        ("R:VERB:SVA", {"The cats doesn't eat in a garden."}),
        ("R:NOUN:NUM", {"The cats don't eat in a gardens."}),
        ("R:NOUN:POSS", {"The cats dont eat in a garden."}),
        ("R:ORTH", {"the cats don't eat in a garden."}),
        ("R:VERB:TENSE", {SENTENCE}),
    ],
)
def test_synthetic_errors(data, code, expected):
    tree, rng = next(read_treebank(data / "ud-ewt/a-test.conllu")), random.Random(1)
    assert {corrupt(SENTENCE, *tree, 1, {code: 1}, {}, rng) for _ in range(30)} == expected


@pytest.mark.parametrize(
    ("code", "written", "expected"),
    [
        ("homophone", "It 's lost its way", {"Its lost its way", "It's lost it's way"}),
        ("homophone", "We could have gone", {"We could of gone"}),
        ("mistyped", "Read data", {"Read date"}),
        (
            "distant agreement",
            "Lists/NNS/nsubj/long of names are/VBP/cop/long long/JJ",
            {"Lists of names is long"},
        ),
        ("distant agreement", "Lists/NNS/nsubj/long are/VBP/cop/long long/JJ", {"Lists are long"}),
    ],
)
def test_native_writers_errors(code, written, expected):
    (text, parsed), rng = trees.tree(written), random.Random(1)
    assert {corrupt(text, *parsed, 1, {code: 1}, {}, rng) for _ in range(30)} == expected


def test_a_fragment_is_a_phrase_of_its_sentence(data):
    tree, rng = next(read_treebank(data / "ud-ewt/a-test.conllu")), random.Random(1)
    assert fragment(SENTENCE, *tree, rng).lower() == "cats don't eat in a garden"
