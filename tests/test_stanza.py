"""Stanza as the parser."""

import shutil
import sys

import pytest
import tiny_stanza

from gec_lsp.corpora.treebank import read_treebank
from gec_lsp.edits.words import Parse, split_words
from gec_lsp.engines.english.parsing import relation_numbers
from gec_lsp.engines.english.stanza_parser import StanzaParser
from gec_lsp.errors import CheckError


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
