"""Stanza as the parser."""

import json
import shutil
import sys

import pytest

from gec_lsp.core.errors import CheckError
from gec_lsp.core.search import Search
from gec_lsp.engines.english.edits.words import Parse, split_words
from gec_lsp.engines.english.engine import English
from gec_lsp.engines.english.sggec.interface import Step
from gec_lsp.engines.english.sggec.parsing import relation_numbers
from gec_lsp.engines.english.sggec.stanza_parser import StanzaParser
from gec_lsp.lab.corpora.treebank import read_treebank
from tests.support import tiny_stanza
from tests.support.common import run
from tests.support.runtimes import TinyPack, assert_agree, silent


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    return tiny_stanza.train(tmp_path_factory.mktemp("stanza")).parent


def test_it_gives_the_trees_that_it_learnt(models):
    trees = list(read_treebank(models / "tiny.conllu"))
    assert StanzaParser(models)([x.words for x in trees]) == [x.parse for x in trees]


def test_any_words_get_one_tree(models):
    texts = ["", "Go", "I can't — é 中 _ | = # 1,000.5", "", "word " * 200]
    sentences, parser = list(map(split_words, texts)), StanzaParser(models)
    for words, parse in zip(sentences, parser(sentences), strict=True):
        assert set(map(len, parse)) == {len(words)}
        assert sum(word == head for word, head in enumerate(parse.heads)) == bool(words)
    assert parser([]) == []


@pytest.mark.parametrize(
    ("relation", "nearest"),
    [("obl:tmod", "obl:tmod"), ("obl:place", "obl"), ("nmod", "nmod:poss"), ("clf", "dep")],
)
def test_a_relation_that_the_pack_lacks_becomes_the_nearest(relation, nearest):
    known = ("root", "dep", "nmod:poss", "obl:tmod", "obl")
    assert relation_numbers(Parse(("X _",), (0,), (relation,)), known) == [known.index(nearest)]


def test_without_the_extra_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "stanza", None)
    with pytest.raises(CheckError, match=r"needs gec-lsp\[stanza\]"):
        StanzaParser()


@pytest.mark.parametrize("file", ["resources.json", "en/depparse/tiny.pt"])
@pytest.mark.parametrize("harm", [lambda x: x.unlink(), lambda x: x.write_text("damaged")])
def test_missing_or_damaged_models_are_a_clear_error(models, tmp_path, file, harm):
    harm(shutil.copytree(models, tmp_path / "copy") / file)
    with pytest.raises(CheckError, match=r"cannot load Stanza's .* with stanza\.download"):
        StanzaParser(tmp_path / "copy")


def test_its_trees_reach_the_syntax_guided_encoder_on_both_runtimes(models, tiny, tmp_path):
    pack = TinyPack(tiny, tmp_path / "pack")
    trees = StanzaParser(models)([x.words for x in pack.readings])

    class Given:
        def __init__(self, model):
            self.read = lambda readings: model.read(readings, trees)

    def chances(batch):
        return [x.own_chance for x in batch.advance({0: Step(pack.readings[0].tokens, 0)})[0]]

    runtimes = pack.on_onnx(), pack.on_torch("cpu")
    assert_agree(*map(Given, runtimes), pack.readings, 0.06)
    for model in runtimes:
        own, given = model.read(pack.readings), model.read(pack.readings, trees)
        assert given.parses == trees
        assert chances(given) != pytest.approx(chances(own), rel=0.1)
        assert chances(model.read(pack.readings, own.parses)) == pytest.approx(chances(own))


def test_its_tags_classify_the_edits(models, tiny, tmp_path, monkeypatch):
    pack = TinyPack(tiny, tmp_path / "pack")  # Its own parser knows no preposition.
    engine = English(pack.folder, silent, search=Search(parser="stanza", stanza_models=str(models)))

    def write(decoder, source, *places):
        yield from ()
        return engine.corrector._subwords.read("Dogs sit on mats").tokens

    monkeypatch.setattr("gec_lsp.engines.english.rewriting.greedy_or_second_choice", write)
    assert [edit.code for edit in engine.correct("Dogs sit mats")] == ["M:PREP"]
    assert engine.parse("Dogs sit on mats").parse.relations[3] == "obl:place"


def test_check_parses_with_it_in_the_worker(models, tiny, tmp_path):
    pack = TinyPack(tiny, tmp_path / "pack").folder
    arguments = "check", "-", "--format=json", "--english-pack", pack, "--stanza-models"
    code, output, errors = run(*arguments, models, stdin=b"We like a cat.")
    assert code == bool(json.loads(output)) and errors == "Building the English model (once)\n"
    code, output, errors = run(*arguments, tmp_path, stdin=b"We like a cat.")
    assert code == 2 and f"cannot load Stanza's English models from {tmp_path}" in errors
