"""Making Chinese packs, on a tiny random BERT and a tiny corpus."""

import hashlib
import json
import random
import re
import shutil
from dataclasses import replace

import numpy as np
import pytest
import torch
import transformers
from click.testing import CliRunner
from safetensors.torch import load_file, save_file

from gec_lsp import Checker, CheckError
from gec_lsp.cli.main import commands
from gec_lsp.core.text import Span
from gec_lsp.engines.chinese.encoder import Encoder, load_bert
from gec_lsp.engines.chinese.engine import Chinese
from gec_lsp.engines.chinese.lexicon import Lexicon
from gec_lsp.engines.chinese.model import Bert
from gec_lsp.engines.chinese.tags import Mistake, corrected
from gec_lsp.lab.corpora import ecspell
from gec_lsp.lab.corpora.proofread import digest
from gec_lsp.lab.training.chinese import learner_errors, native_errors, run
from gec_lsp.lab.training.chinese.dataset import as_sample, load_dataset
from gec_lsp.lab.training.chinese.error_statistics import ErrorStatistics
from gec_lsp.lab.training.chinese.injection import MAKERS, inject_errors
from gec_lsp.lab.training.chinese.judging import JudgeExample, fit_judge
from gec_lsp.lab.training.chinese.native import as_unit, native_units
from gec_lsp.lab.training.chinese.recipe import Corpus, read_chinese_recipe
from gec_lsp.lab.training.chinese.samples import Sample, one_clause, partly_fixed
from gec_lsp.lab.training.shared.recipe_files import find_recipe
from gec_lsp.packs.chinese_manifest import BertSizes, read_chinese_manifest
from gec_lsp.packs.manifest import find_pack
from gec_lsp.packs.weights import read_weights
from tests.support.runtimes import ON_CUDA, silent

PEOPLE, THINGS = "我 你 他 老师 妈妈 朋友".split(), "书 茶 水果 衣服 报纸".split()
CORRECT = [f"{who}昨天在商店买了{what}。" for who in PEOPLE for what in THINGS]
CORRECT += [
    "我有一本书，他有一张报纸和两本书。",
    "她慢慢地走，走得很稳。",
    "这本书的数目不再增加。",
    "它们是我的书目和书包。",
]
FIXES = "".join(
    f"{number}\trepository\tcommit\trepeat\t{text.replace('在', '在在')}\t{text}\n"
    for number, text in enumerate(x.replace("昨天", "") for x in CORRECT[:30])
)
SIZES = {"positions": 512, "width": 32, "heads": 4, "feed_forward": 48, "layers": 2, "rank": 4}


def learner_corpus(first=0):
    """Every other unit has a redundant 是 before its verb."""
    documents = []
    for number, text in enumerate(CORRECT[:30] * 2, first):
        at = text.index("买") + 1
        wrong = number - first >= 30
        error = f'<ERROR start_off="{at}" end_off="{at}" type="R"></ERROR>' * wrong
        written = text.replace("买", "是买") if wrong else text
        documents.append(f'<DOC><TEXT id="u{number}">{written}</TEXT>{error}</DOC>')
    return "\n".join(documents)


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """A folder with a tiny base, data in the layout of the real corpora, and a recipe for both."""
    root = tmp_path_factory.mktemp("chinese")
    tokens = [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        "[MASK]",
        *sorted({*"".join(CORRECT), *"是x5_输"}),
    ]
    torch.manual_seed(0)
    config = transformers.BertConfig(
        vocab_size=len(tokens) + 7,
        hidden_size=32,
        num_attention_heads=4,
        intermediate_size=48,
        num_hidden_layers=2,
        initializer_range=0.2,
    )
    reference = transformers.BertForMaskedLM(config).eval()
    renamed = {
        key.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta"): x.clone()
        for key, x in reference.state_dict().items()
    }
    (root / "bert").mkdir()
    save_file(renamed, root / "bert/model.safetensors")
    vocabulary = {token: index for index, token in enumerate(tokens)}
    (root / "bert/tokenizer.json").write_text(json.dumps({"model": {"vocab": vocabulary}}))
    sums = "\n".join(
        f'checksums."{x.name}" = "{hashlib.sha256(x.read_bytes()).hexdigest()}"'
        for x in (root / "bert").iterdir()
    )
    inputs = "(sid=a)\t我昨天在商店是买了书。\n(sid=b)\t他昨天在商店买了茶。\n"
    files = {
        "learners.sgml": learner_corpus(),
        "cedict.txt": "書 书 [shu1] /book/CL:本[ben3]/\n輸 输 [shu1] /to lose/\n",
        **dict.fromkeys(
            ["prose/a.hans.tsv", "prose/a.hant.tsv"],
            "".join(
                f"d{i}\t{i}年{CORRECT[i % 33]}\n".replace("天", "天" + "很" * (i % 7))
                for i in range(99)
            ),
        ),
        "cged/2015/Test/Input.txt": inputs,
        "cged/2015/Test/Truth.txt": "a, 7, 7, Redundant\nb, correct\n",
        "cged/2018/test_CGED2018.xml": inputs,
        "cged/2018/test_truth0.txt": "a,\t7,\t7,\tR\nb,\tcorrect\n",
        **{f"cged/2016/Test/{x}_Input.txt": inputs for x in ("HSK", "TOCFL")},
        **{f"cged/2016/Test/{x}_Truth.txt": "a, 7, 7, R\nb, correct\n" for x in ("HSK", "TOCFL")},
        "sighan/2015/Test/Input.txt": "(pid=a)\t我有一本输。\n",
        "sighan/2015/Test/Truth.txt": "a, 5, 書\n",
        "fixes/train.tsv": FIXES,
        "fixes/test.tsv": FIXES,
        "ids.txt": "书\t⿰车俞\n输\t⿰车俞\n",
        **{f"ecspell/{x}.train.tsv": "1\t他有一本输。\t他有一本书。\n" for x in ecspell.FIELDS},
        **{f"ecspell/{x}.test.tsv": "1\t我有一本输。\t我有一本书。\n" for x in ecspell.FIELDS},
        "recipe.toml": f"""
            language = "zh"
            pack = "tiny"
            tagging.evidence = ["words", "names", "classifiers", "ba-bei"]
            crf = {{ prose = 20, planted = 0.5, iterations = 30 }}
            corpora.learners = {{ kind = "cged", files = "*.sgml", credit = "us", terms = "none" }}
            corpora.prose = {{ kind = "prose", files = "prose/*", credit = "us", terms = "none" }}
            corpora.cedict = {{ kind = "cedict", files = "cedict.txt", credit = "us", terms = "" }}
            [tuning]
            held_out = 0.6
            batch_tokens = 400
            errors = {{ missing = 1, spelling = 1, disorder = 1 }}
            [[tuning.stages]]
            name = "only"
            sentences = 100
            share = 1
            rate = [1e-2, 1e-2]
            pools = {{ prose = 1, grammar = 1, spelling = 1 }}
            planted = 0.5
            fills = 0.5
            [tuning.architecture]
            characters = {len(tokens)}
            {chr(10).join(f"{name} = {size}" for name, size in SIZES.items())}
            [tuning.base]
            model = "tests/bert"
            revision = "main"
            megabytes = 1
            {sums}
            """,
    }
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GEC_LSP_BASE", str(root))
        patch.setenv("GEC_LSP_CACHE", str(root / "cache"))
        yield root, reference, BertSizes(len(tokens), **SIZES)


def gec_lsp(*arguments):
    result = CliRunner().invoke(commands, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def train(root, out, *more):
    return gec_lsp(
        "train", "--language", "zh", "--recipe", root / "recipe.toml", "--out", out, *more
    )


@pytest.fixture(scope="module")
def tiny_pack(lab):
    train(lab[0], lab[0] / "out", "--data", lab[0])
    return lab[0] / "out/tiny"


def test_untuned_it_is_bert(lab):
    root, reference, sizes = lab
    model = Bert(sizes, load_file(root / "bert/model.safetensors").__getitem__).eval()
    tokens = torch.tensor([[2, 9, 4, 12, 3], [2, 8, 3, 0, 0]])
    expected = reference(tokens, attention_mask=tokens != 0).logits[..., : sizes.characters]
    found = model.token_scores(model(tokens))
    assert torch.allclose(found[tokens != 0], expected[tokens != 0], atol=1e-4)


def test_the_built_graph_agrees_with_the_tuned_model(lab, tiny_pack):
    root, _, sizes = lab
    model = Bert(sizes, load_file(root / "bert/model.safetensors").__getitem__).eval()
    weights = read_weights(tiny_pack / "weights.safetensors")
    assert np.abs(weights["layers.0.qkv.projection.up"]).max() > 0
    model.load_state_dict({name: torch.tensor(x) for name, x in weights.items()})
    graph, vocabulary = load_bert(tiny_pack, read_chinese_manifest(tiny_pack), lambda *_: None)
    prediction = Encoder(graph, vocabulary, Lexicon({}, {})).prediction(CORRECT[0])
    tokens = torch.tensor(vocabulary.sentence(CORRECT[0]))
    with torch.no_grad():
        states = model(tokens[None])[0, 1:]
        written = model.token_scores(states).log_softmax(-1)[range(len(states)), tokens[1:]]
        assert np.allclose(prediction.grammar, model.grammar(states).log_softmax(-1), atol=0.15)
    assert np.allclose(prediction.written, written, atol=0.3)


@pytest.mark.parametrize("device", ["cpu", ON_CUDA])
def test_torch_reads_a_batch_in_one_pass_and_agrees_with_the_graph(tiny_pack, device, monkeypatch):
    engine, texts, passes = Chinese(tiny_pack, silent, device), CORRECT[-3:], []
    ours, theirs = engine.tagger.encoder, Chinese(tiny_pack, silent).tagger.encoder
    ours._runtime._model.register_forward_pre_hook(lambda _, x: passes.append(len(x[0])))
    monkeypatch.setattr(engine, "shows", lambda *_: False)  # A fix would cost passes of its own.
    assert engine.correct_all([]) == []
    assert engine.correct_all([*texts, texts[0], ""]) == [[]] * 5
    for text in texts:
        for found, expected in zip(
            ours.prediction(text)[:3], theirs.prediction(text)[:3], strict=True
        ):
            np.testing.assert_allclose(found, expected, atol=0.3, strict=True)
    assert passes == [5]
    blanks = texts[0], Span(0, 8), Span(2, 3), 2
    np.testing.assert_allclose(ours.masked(*blanks), theirs.masked(*blanks), atol=0.5, strict=True)


def test_on_torch_padding_changes_no_opinion(tiny_pack):
    together, alone = (Chinese(tiny_pack, silent, "cpu").tagger.encoder for _ in range(2))
    together.prefetch(texts := [CORRECT[-4], CORRECT[0][:3]])
    for text in texts:
        for found, expected in zip(
            together.prediction(text)[:3], alone.prediction(text)[:3], strict=True
        ):
            np.testing.assert_allclose(found, expected, atol=1e-4, strict=True)


def test_a_finished_run_resumes_without_tuning_again(lab, tiny_pack):
    before = (tiny_pack / "weights.safetensors").read_bytes()
    assert "resuming" in train(lab[0], tiny_pack.parent, "--data", lab[0])
    assert (tiny_pack / "weights.safetensors").read_bytes() == before
    assert str(lab[0]) not in (tiny_pack / "manifest.json").read_text()


def test_a_users_corpus_refits_the_crf_of_a_pack(lab, tiny_pack, tmp_path):
    (tmp_path / "mine.sgml").write_text(learner_corpus(100), encoding="utf-8")
    # The pack's sizes hold, whatever the recipe says.
    recipe = (lab[0] / "recipe.toml").read_text().replace("rank =", "rank = 1 #")
    (tmp_path / "recipe.toml").write_text(recipe)
    train(tmp_path, tmp_path, "--corpus", tmp_path / "mine.sgml", "--from", tiny_pack)
    old, new = (read_chinese_manifest(x) for x in (tiny_pack, tmp_path / "tiny"))
    assert new.architecture == old.architecture
    assert [x for x in old.checksums if old.checksums[x] != new.checksums[x]] == ["grammar.crf"]
    assert [x.corpus for x in new.training.data] == ["learners", "prose", "cedict", "mine.sgml"]


def test_a_tiny_pack_is_calibrated_and_scored(lab, tiny_pack):
    assert gec_lsp("calibrate", tiny_pack, "--data", lab[0]).count("threshold") == 4
    report = gec_lsp("evaluate", "--chinese-pack", tiny_pack, "--data", lab[0])
    assert all(name in report for name in ("CGED-2015", "CGED-2018", "SIGHAN-2015", "Traditional"))
    assert [x[:9] for x in report.splitlines() if "comparison" in x] == ["CGED-2015"]


def test_a_pack_with_a_judge_needs_no_learners_text(lab, tmp_path):
    corpora = "".join(
        f'corpora.{kind} = {{ kind = "{kind}", files = "{files}", credit = "", terms = "" }}\n'
        for kind, files in [
            ("fixes", "fixes/train.tsv"),
            ("ecspell", "ecspell/*.train.tsv"),
            ("ids", "ids.txt"),
        ]
    )
    recipe = (lab[0] / "recipe.toml").read_text().replace("grammar = 1", "fixes = 1")
    recipe = recipe.replace("corpora.learners", f"{corpora}tagging.judged_from = 0.02 #")
    (tmp_path / "recipe.toml").write_text(recipe.replace("missing = 1", "repeated = 1"))
    data, pack = (
        shutil.copytree(lab[0] / "prose", tmp_path / "data/prose").parent,
        tmp_path / "tiny",
    )
    train(tmp_path, tmp_path, "--data", lab[0])
    assert read_chinese_manifest(pack).format == 2
    assert gec_lsp("calibrate", pack, "--data", data).count("threshold") == 3
    scoring = ["--data", lab[0], "--only", "fixes", "--only", "ecspell", "--sensitivity", "high"]
    report = gec_lsp("evaluate", "--chinese-pack", pack, *scoring)
    assert "100.0% of 30 mended" in report and report.count("strictly") == 3
    with pytest.raises(CheckError, match="has a judge"):
        train(lab[0], tmp_path, "--corpus", lab[0] / "learners.sgml", "--from", pack)


def test_a_user_trains_the_papers_tagger_and_selects_it(lab, tmp_path):
    corpus, pack = lab[0] / "learners.sgml", tmp_path / "paper"
    gec_lsp("train", "--language", "zh", "--recipe", "paper", "--corpus", corpus, "--out", tmp_path)
    with Checker(chinese_pack=str(pack)) as checker:
        (finding,) = checker.check("哥哥昨天在商店是買了咖啡。")
    assert (finding.start, finding.code, finding.replacements) == (7, "zh/redundant", ("",))

    scoring = ["--data", lab[0], "--only", "errors", "--submissions", tmp_path]
    report = gec_lsp("evaluate", "--chinese-pack", pack, *scoring)
    assert report.split().count("1.000") == 2 * 3 * 4
    assert (tmp_path / "CGED-2015-normal.txt").read_text() == "a, 7, 7, Redundant\nb, correct\n"
    assert (tmp_path / "CGED-2018-normal.txt").read_text() == "a, 7, 7, R\nb, correct\n"

    (pack / "grammar.crf").write_bytes((pack / "grammar.crf").read_bytes()[:99])
    with (
        Checker(chinese_pack=str(pack)) as checker,
        pytest.raises(CheckError, match=r"grammar\.crf"),
    ):
        checker.check("他是买了茶。")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--recipe", "poem"], "not a recipe"),
        (["--stage", "late"], "no stage late"),
        ([], "--from a pack"),
        (["--from", "paper"], "cannot be continued"),
        (["--from", "poem"], "not a pack"),
        (["--recipe", "open"], "--data for its counts"),
    ],
)
def test_a_run_that_cannot_work_says_why(lab, tmp_path, arguments, cause):
    given = ["--language", "zh", "--corpus", lab[0] / "learners.sgml", "--out", tmp_path]
    with pytest.raises(CheckError, match=cause):
        gec_lsp("train", *given, *arguments)


def test_listed_and_shared_clauses_are_dropped_as_leaks(lab, tmp_path):
    (tmp_path / "leaks.tsv").write_text(
        "source_file\ttest_set\tunit_no\nx/learners.sgml\t2015\t1\nx/learners.sgml\t2017\t2\n"
    )
    (tmp_path / "in.txt").write_text("(pid=a)\t你昨天在商店買了輸。\n", encoding="utf-8")
    (tmp_path / "gold.txt").write_text("a, 9, 書\n", encoding="utf-8")
    leaks = (
        '[leaks]\nlisted = "leaks.tsv"\ntests = ["2015"]\nspelling_tests = [["in.txt", "gold.txt"]]'
    )
    (tmp_path / "recipe.toml").write_text((lab[0] / "recipe.toml").read_text() + leaks)
    recipe = read_chinese_recipe(tmp_path / "recipe.toml")
    kept = {
        x.text
        for x in load_dataset(recipe, [lab[0], tmp_path], [], 0, tunes=True).tuning["grammar"]
    }
    assert [x for x in CORRECT[:30] if x not in kept] == [CORRECT[0], "你昨天在商店买了书。"]
    assert "你昨天在商店是买了书。" not in kept


@pytest.mark.parametrize("kind", MAKERS)
def test_fixing_planted_mistakes_gives_the_sentence_back(kind):
    mistaken = [
        Sample("我是买了书。", (Mistake(1, 2, "R", ""),)),
        Sample("我卖书。", (Mistake(1, 2, "S", "买"), Mistake(2, 2, "M", "了"))),
        Sample("我再家。", (Mistake(1, 2, "C", "在"),)),
        Sample("去商电。", (Mistake(2, 3, "C", "店"),)),
    ]
    lexicon = Lexicon({"shu": "书数", "zai": "在再", "mu": "目"}, {"书": "本", "报纸": "张"})
    stats = ErrorStatistics(mistaken, [Sample(x) for x in CORRECT * 9], lexicon, {"买": "本"})
    rng, planted = random.Random(0), 0
    for text in CORRECT * 4:
        sample = inject_errors(Sample(text), rng.randint(1, 3), {kind: 1}, stats, rng)
        assert corrected(*sample) == corrected(*partly_fixed(sample, rng)) == text
        assert corrected(*one_clause(sample, rng)) in text
        planted += bool(sample.mistakes)
    assert planted


def test_the_shipped_recipes_are_sound():
    shipped, paper = (read_chinese_recipe(find_recipe(x, "zh")) for x in (None, "paper"))
    assert set(shipped.tuning.errors) == set(learner_errors.MAKERS)
    assert {"2015", "2018"} <= set(shipped.leaks.tests)
    assert paper.tuning is None


def tiny_corpus(corpus, root):
    """It writes a few rows of the corpus's kind where the recipe looks for them."""
    doubled = [x.replace("在", "在在") for x in CORRECT[:30]]
    marks = [
        {"start": x.index("在"), "end": x.index("在") + 1, "new": "", "kind": "", "sure": True}
        for x in doubled
    ]
    rows = [
        {"text": x, "register": "rough", "readings": [[mark]]}
        for x, mark in zip(doubled, marks, strict=True)
    ]
    texts = {
        "cged": learner_corpus(),
        "fixes": FIXES,
        "doubtful": FIXES,
        "proofread": "\n".join(map(json.dumps, rows)),
        "ecspell": "1\t他有一本输。\t他有一本书。\n",
        "cedict": "書 书 [shu1] /book/CL:本[ben3]/\n",
        **dict.fromkeys(["prose", "technical"], "".join(f"d{x}\t{x}\n" for x in CORRECT)),
        **dict.fromkeys(["manuals", "flagged", "slips"], "".join(f"r\tp\t{x}\n" for x in CORRECT)),
    }
    for pattern in filter(None, [corpus.files, corpus.truth]):
        path = root / re.sub(r"\[(.).*?\]", r"\1", pattern).replace("*", "a")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("" if corpus.truth else texts.get(corpus.kind, ""), encoding="utf-8")


@pytest.mark.parametrize("name", [None, "open", "paper"])
def test_a_shipped_recipe_runs_at_a_tiny_size(lab, tmp_path, name):
    recipe, tiny = (
        read_chinese_recipe(x) for x in (find_recipe(name, "zh"), lab[0] / "recipe.toml")
    )
    corpora = {
        x: replace(y, held_out=0.01) if y.kind == "sentences" else y
        for x, y in recipe.corpora.items()
    }
    for corpus in corpora.values():
        tiny_corpus(corpus, tmp_path)
    tuning = recipe.tuning and replace(
        tiny.tuning,
        errors=recipe.tuning.errors,
        stages=tuple(replace(x, sentences=20) for x in recipe.tuning.stages),
    )
    recipe = replace(recipe, corpora=corpora, leaks=None, tuning=tuning, crf=tiny.crf)
    run.train(run.Run(recipe, [tmp_path], [], tmp_path / "out", "", print))
    made = read_chinese_manifest(tmp_path / "out" / recipe.pack)
    assert (
        made.checksums.keys()
        == read_chinese_manifest(find_pack(recipe.pack, "zh")).checksums.keys()
    )
    assert {x.files for x in corpora.values() if not set("*[") & set(x.files)} <= set(
        made.training.checksums
    )


def test_labels_teach_only_sure_mistakes_in_words(tmp_path):
    text = "他跑的快,我再家。"
    (tmp_path / "manuals.tsv").write_text(f"r\tp\t{text}\nr\tp\t没有标注。\n", encoding="utf-8")
    labels = f"{digest(text)}\t2 3 0 得\t4 5 1 ；\t6 7 1 在\n"
    (tmp_path / "own.tsv").write_text(labels, encoding="utf-8")
    corpus = Corpus("manuals", "manuals.tsv", "", "", labels="own.tsv")
    assert [(pool, x.text, x.mistakes) for pool, x in native_units(corpus, [tmp_path])] == [
        ("marked", "他跑得快；我再家。", (Mistake(6, 7, "C", "在"),)),
        ("proofread", "他跑得快；我在家。", ()),
    ]


def test_the_judge_discounts_rows_that_are_rich_in_mistakes():
    real = [JudgeExample({"kind R": 1}, number % 10 == 0, True) for number in range(200)]
    enriched = [JudgeExample({"kind R": 1}, number % 4 == 0, False) for number in range(400)]
    assert fit_judge(real + enriched, 1).chances([{"kind R": 1}]) == [pytest.approx(0.1, abs=0.04)]


def test_the_open_recipe_reads_nothing_that_forbids_commercial_use():
    recipe = read_chinese_recipe(find_recipe("open", "zh"))
    assert set(recipe.tuning.errors) == set(native_errors.MAKERS) and recipe.leaks is None
    assert {x.files.partition("/")[0] for x in recipe.corpora.values()} == {
        "fixes",
        "proofread",
        "manuals",
        "chinese",
        "ecspell",
        "prose",
        "cedict",
        "ids",
    }


@pytest.mark.parametrize(
    ("source", "target", "mistakes"),
    [
        ("可以通过通过`a`来做", "可以通过`a`来做", [(2, 4, "R", "")]),
        ("用`ls`的声明周期", "用`ls`的生命周期", [(3, 4, "C", "生"), (4, 5, "C", "命")]),
        ("变得更容。", "变得更容易。", [(4, 4, "M", "易")]),
        ("你通过可以它来做。", "你可以通过它来做。", [(1, 5, "D", "可以通过")]),
        (
            "若是输入的数，就再家。",
            "若输入的是数，就在家。",
            [(1, 5, "D", "输入的是"), (8, 9, "C", "在")],
        ),
        ("根据低位为索引", "以低位为索引", [(0, 2, "S", "以")]),
    ],
)
def test_a_fix_to_documentation_becomes_a_sample(source, target, mistakes):
    assert list(as_sample(as_unit(source, target)).mistakes) == mistakes
