"""`gec-lsp evaluate` over tiny corpora, with rules in place of the model."""

import re

import pytest
from click.testing import CliRunner

from gec_lsp.cli.commands.evaluate import evaluate
from gec_lsp.core.edit import Edit
from gec_lsp.core.errors import CheckError
from gec_lsp.lab.evaluation.english.errant_scores import Score
from gec_lsp.lab.evaluation.english.measures import Evaluation
from gec_lsp.worker.client import Worker
from tests.support.fake_model import make_pack

# The packs show 0.95 at low sensitivity, 0.8 at normal and 0.6 at high.
RULES = [(r"(?<=kids )is", "are", 0.97), ("teh", "the", 0.72), ("cats", "dogs", 0.33)]
ESSAYS = """\
S The kids is n't here .
A 2 3|||R:VERB:SVA|||are|||REQUIRED|||-NONE-|||0

S We fed teh cats .
A 2 3|||R:SPELL|||the|||REQUIRED|||-NONE-|||0

"""
FILES = {
    "conll14/official-2014.combined.m2": ESSAYS * 10,
    "wi/A.dev.gold.m2": "".join(2 * f"{x}\n\n" for x in ESSAYS.split("\n\n")[:2]) * 10,
    "jfleg/test.src": "The kids is n't here .\n",
    "jfleg/test.ref0": "The kids are n't here .\n",
    "jfleg/dev.src": "We are all here .\nSo are they .\n",
    "jfleg/dev.ref0": "We are all here .\nSo are they .\n",
    "blimp/pairs.tsv": "paradigm\tgood\tbad\n"
    "agreement\tThe kids are here.\tThe kids is here.\n"
    "agreement\tThe men are here.\tThe men is here.\n"
    "number\tWe fed one cat.\tWe fed one cats.\n"
    "number\tOur kids is a phrase.\tOur kids is an phrase.\n",
}


@pytest.fixture
def asked(tmp_path, monkeypatch):
    """The sentences that reach a model. The pack `idle` finds nothing."""
    sentences = []

    def correct(self, pack, batch, report):
        sentences.extend(batch)
        return [
            tuple(
                Edit(*match.span(), (fix,), "R:OTHER", "Wrong.", confidence)
                for pattern, fix, confidence in RULES * (pack.name != "idle")
                for match in re.finditer(pattern, text)
            )
            for text in batch
        ]

    monkeypatch.setattr(Worker, "correct", correct)
    monkeypatch.setenv("GEC_LSP_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    for name in ("rules", "idle"):
        make_pack(tmp_path / name, "en")
    with (tmp_path / "idle/manifest.json").open("a") as manifest:
        manifest.write("\n")  # Real packs differ in their checksums.
    return sentences


def run(flags):
    """The report, with single spaces."""
    arguments = f"--data . --english-pack rules {flags}".split()
    return re.sub(" +", " ", CliRunner().invoke(evaluate, arguments, catch_exceptions=False).output)


def test_conll14_is_scored_at_each_sensitivity_in_one_pass(asked):
    report = run("--only conll14 --sensitivity normal --sensitivity high")
    assert "normal sensitivity: P 100.00, R 50.00, F0.5 83.33 (10 right, 0 wrong, 10 m" in report
    assert "high sensitivity: P 100.00, R 100.00" in report
    assert asked == ["The kids isn't here.", "We fed teh cats."]


def test_a_file_of_corrections_is_scored_without_a_model(asked, tmp_path):
    (tmp_path / "out").write_text("The kids are n't here .\nWe fed a cats .\n" * 10)
    assert "out: P 50.00, R 50.00" in run("--only conll14 --corrected out")
    assert "test.ref0: 100.00" in run("--only jfleg --corrected jfleg/test.ref0")
    with pytest.raises(CheckError, match="out has 20 lines, but there are 2 sentences"):
        run("--only jfleg --split development --corrected out")
    assert not asked


def test_jfleg_follows_the_split(asked):
    report = run("--only jfleg")
    assert "(test), left unchanged: 0.00" in report
    assert "(test), normal sensitivity: 100.00" in report
    assert "2 sentences of JFLEG (development)" in run("--only jfleg --split development")


def test_blimp_is_reported_by_paradigm(asked, tmp_path):
    assert run("--only blimp").splitlines()[-4:-1] == [
        "agreement 2 50.0 0.0 50.0 50.0",
        "number 2 50.0 50.0 0.0 50.0",
        "all 4 50.0 25.0 25.0 50.0",
    ]
    assert "\nall 2 " in run("--only blimp --sample 3")
    (tmp_path / "blimp/pairs.tsv").write_text("number\tOne cat.\n")
    with pytest.raises(CheckError, match=r"pairs\.tsv:1: expected"):
        run("--only blimp")


def test_calibration_goes_below_every_sensitivity(asked):
    lines = run("--only calibration").splitlines()
    assert {
        "0.3 to 0.4 10 0.33 0.00",
        "0.7 to 0.8 10 0.72 1.00",
        "0.9 to 1.0 10 0.97 1.00",
        f"Expected calibration error: {(0.33 + 0.28 + 0.03) / 3:.3f}",
        "0.70 20 0 0 100.0 100.0 100.0",
        "0.75 10 0 10 100.0 50.0 83.3",
    } <= set(lines)
    assert not any(line.startswith("0.30 20 0 ") for line in lines)
    assert len(asked) == 2


@pytest.mark.parametrize("measure", ["errors", "conll14"])
def test_two_packs_are_compared(asked, measure):
    flags = f"--only {measure} --sensitivity high --against"
    assert "by +100.00 in F0.5; paired t-test over 10 subsets: p = 0\n" in run(f"{flags} idle")
    assert "by +0.00 in F0.5; paired t-test over 10 subsets: p = 1\n" in run(f"{flags} rules")


def test_a_search_applies_to_the_pack_and_not_to_its_rival(asked, monkeypatch):
    beams, correct = {}, Worker.correct

    def noting(self, pack, batch, report):
        beams[pack.name] = self.search.beam
        return correct(self, pack, batch, report)

    monkeypatch.setattr(Worker, "correct", noting)
    run("--only conll14 --beam 5 --against idle")
    assert beams == {"rules": 5, "idle": 1}


def test_counts_can_be_of_a_sample(asked, tmp_path):
    evaluation = Evaluation("rules", [tmp_path], "test", [], lambda *progress: None)
    assert evaluation.counts("errors", "normal") == [Score(1), Score(missed=1)] * 10
    assert evaluation.counts("conll14", "high", sample=3) == [Score(1)] * 3


def test_a_second_run_asks_the_model_nothing_until_the_pack_changes(asked, tmp_path):
    assert run("--only conll14 --cache") == run("--only conll14 --cache").replace(
        "MaxMatch", "Checking CoNLL-2014\nMaxMatch"
    )
    run("--only errors --cache")
    assert len(asked) == 2
    run("--only conll14")  # The user's settings say `cache = false`.
    assert len(asked) == 4
    (tmp_path / "rules/manifest.json").write_bytes((tmp_path / "idle/manifest.json").read_bytes())
    run("--only conll14 --cache")
    assert len(asked) == 6


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--corrected jfleg/test.src", "--corrected needs"),
        ("--only conll14 --only jfleg --corrected jfleg/test.src", "--corrected needs"),
        ("--only conll14 --corrected jfleg/test.src --against idle", "--corrected needs"),
        ("--only blimp --against idle", "--against compares"),
        ("--language zh --against idle", "--against compares"),
        ("--language zh --beam 5", "--beam, --ensemble"),
    ],
)
def test_options_that_do_not_go_together_are_refused(asked, flags, message):
    assert f"Error: {message}" in run(flags)


def test_a_fix_is_mended_if_the_findings_that_touch_it_give_the_authors_sentence(asked, tmp_path):
    rows = [
        ("spelling", "We fed teh cats.", "We fed the cats."),  # "cats" is flagged, but apart.
        ("form", "The kids is here.", "The kids were here."),
        ("missing", "We fed them fish.", "We fed them a fish."),
        ("form", "It’s the kids is here.", "It's the kids are here."),
    ]
    (tmp_path / "fixes").mkdir()
    lines = ("\t".join(["1", "a/b", "c", *row]) + "\n" for row in rows)
    (tmp_path / "fixes/test.tsv").write_text("".join(lines), "utf-8")
    report = run("--only fixes --sensitivity high")
    assert "all: 50.0% of 4 mended; where it touches the mistake, 66.7%" in report
    assert "the rest: 33.3% of 3" in report and "no word: 100.0% of 1" in report
