"""`gec-lsp parse`."""

import os

import pytest
from click.testing import CliRunner

from gec_lsp import CheckError
from gec_lsp.cli.commands.parse import Tree, as_conllu, as_tree, parse
from gec_lsp.core.edit import Edit
from gec_lsp.engines.english.edits.alignment import Parsed
from gec_lsp.engines.english.edits.words import Parse, split_words
from gec_lsp.lab.corpora.treebank import read_treebank
from gec_lsp.worker.client import Worker
from tests.support import fake_model
from tests.support.common import ROOT, run
from tests.support.trees import tree

_, CATS = tree(
    "The/DT/det/cats cats/NNS/nsubj/sleep of/IN/case/中文 中文/NNP/nmod/cats do/VBP/aux/sleep"
    " n't/RB/advmod/sleep sleep/VB/root on/IN/case/it it/PRP/obl/sleep ././punct/sleep"
)


def test_a_drawing():
    assert as_tree(Tree("1", *CATS)).split("\n")[1:] == [
        "   ┌─ The    DET   det",
        "┌─ cats      NOUN  nsubj",
        "│  │  ┌─ of  ADP   case",
        "│  └─ 中文   PROPN nmod",
        "├─ do        AUX   aux",
        "├─ n't       ADV   advmod",
        "sleep        VERB  root",
        "│  ┌─ on     ADP   case",
        "├─ it        PRON  obl",
        "└─ .         X     punct",
        "",
    ]


def test_conllu_reads_back_as_the_same_tree(tmp_path):
    (tmp_path / "a.conllu").write_text(as_conllu(Tree("1", *CATS)), "utf-8")
    assert list(read_treebank(tmp_path / "a.conllu")) == [CATS]


class Flat:
    """An engine that hangs every word from the first, and calls each of them the root."""

    def __init__(self, pack, report):
        pass

    def parse(self, text):
        count = len(words := split_words(text))
        return Parsed(words, Parse(("X X",) * count, (0,) * count, ("root",) * count))


@pytest.fixture
def conllu(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("gec_lsp.engines.english.engine.English", Flat)
    monkeypatch.setattr(Worker, "correct", fake_model.correct)

    def lines(*arguments, stdin=None):
        arguments = ["--format", "conllu", *arguments]
        return CliRunner().invoke(parse, arguments, stdin, catch_exceptions=False).stdout

    return lines


def comments(output):
    return [line.partition(" = ")[2] for line in output.splitlines() if line.startswith("#")]


def test_each_english_sentence_and_its_correction(conllu):
    text = "All is well.\n\n你好。\n\nThe kids is\r\nat https://example.com/a with teh d\x1bog."
    output = conllu(stdin=text.encode())
    assert output == conllu(text) and "\x1b" not in output
    names, texts = comments(output)[::2], comments(output)[1::2]
    assert names == ["1", "2", "2-corrected"]
    assert texts[2].startswith("The kids are at https://example.com/a with the d")
    assert output.count("\troot\t") == 3


def test_the_sensitivity_chooses_the_fixes_and_a_fix_may_split_a_sentence(conllu, monkeypatch):
    edit = Edit(6, 10, (". He",), "R:PUNCT", "", 0.5)
    monkeypatch.setattr(Worker, "correct", lambda *arguments: [(edit,)])
    monkeypatch.setattr(
        "gec_lsp.checking.workers.CachedWorker.threshold",
        lambda self, level, code: float(level == "low"),
    )
    assert comments(conllu("We sat, he left.", "--sensitivity", "low")) == ["1", "We sat, he left."]
    assert comments(conllu("We sat, he left.", "--sensitivity", "high"))[2:] == [
        *("1-corrected-1", "We sat.", "1-corrected-2", "He left.")
    ]


@pytest.mark.parametrize("stdin", [b"", "你好。".encode(), b"a\0b"])
def test_what_cannot_be_parsed_is_an_error(conllu, stdin):
    with pytest.raises(CheckError, match=r"no English sentence|NUL byte"):
        conllu(stdin=stdin)


def test_the_shipped_pack_parses_without_torch(tmp_path):
    for name in ("torch", "spacy"):
        (tmp_path / f"{name}.py").write_text("raise ModuleNotFoundError(__name__)")
    path = os.pathsep.join([str(tmp_path), str(ROOT)])
    status, output, _ = run("parse", "--format", "conllu", "She has a umbrella.", PYTHONPATH=path)
    assert (status, comments(output)[-1]) == (0, "She has an umbrella.")
    assert output.count("\tShe\t_\tPRON\tPRP\t_\t2\tnsubj\t") == 2
