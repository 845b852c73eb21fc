"""Labelling a correction with tags, and applying them."""

import numpy as np
import pytest

from gec_lsp.core.stand_ins import StandIn, described, undescribed
from gec_lsp.engines.english.edits.words import Parse, space_before, split_words
from gec_lsp.engines.english.lexicon.spelling import Dictionary
from gec_lsp.engines.english.sggec.subwords import Reading
from gec_lsp.engines.english.tagger.choices import Chooser
from gec_lsp.engines.english.tagger.interface import Tagged
from gec_lsp.engines.english.tagger.tags import Slot, corrected
from gec_lsp.lab.corpora.written import read_written
from gec_lsp.lab.training.english.tagger.labels import label, learn_tags
from gec_lsp.lab.training.shared.recipe_files import FOLDER
from gec_lsp.packs.architecture import Architecture

DICTIONARY = Dictionary()


def applied(source, target, *known):
    """The decoder is taken to write what it should."""
    these, those = split_words(source), split_words(target)
    labels = label(these, those, *known)
    tags = dict(labels.tags)
    for change in labels.rewrites:
        text = "".join(" " * space_before(those, i) + those[i].text for i in change.target)
        tags |= {Slot(index, True): "text:" for index in change.source}
        tags[Slot(change.source.start, bool(change.source))] = f"text:{text}"
    return list(labels.tags.values()), corrected(these, tags, DICTIONARY)


@pytest.mark.parametrize(
    ("source", "target", "tags"),
    [
        ("It run fast.", "It runs fast.", ["form:s"]),
        ("Did you saw it?", "Did you see it?", ["form:base"]),
        ("It was wrote.", "It was written.", ["form:participle"]),
        ("Both API work.", "Both APIs work.", ["form:s"]),
        ("It runs quick.", "It runs quickly.", ["ending:>ly"]),
        ("Open file now.", "Open the file now.", ["insert:the"]),
        ("Open it (file).", "Open it (the file).", ["insert:the"]),
        ("File is open.", "The file is open.", ["opener:the"]),
        ("Python is old.", "The Python is old.", ["insert:the"]),
        ("The data is lost.", "Data is lost.", ["delete"]),
        ("We know, that it is.", "We know that it is.", ["delete"]),
        ("It is off, you lose.", "It is off. You lose.", ["word:."]),
        ("Save, otherwise it goes.", "Save; otherwise, it goes.", ["word:;", "insert:,"]),
        ("A well known case.", "A well-known case.", ["hyphen"]),
        ("It is up-to date.", "It is up to date.", ["space"]),
        ("Use a data base.", "Use a database.", ["join"]),
        ("Please setup it.", "Please set up it.", ["split:"]),
        ("Its time.", "It's time.", ["word:it's"]),
        ("On it's own.", "On its own.", ["word:s"]),
        ("It is enough big.", "It is big enough.", ["swap"]),
        ("We speak french.", "We speak French.", ["case:title"]),
        ("Ask where is the file.", "Ask where the file is.", ["rewrite"] * 3),
        ("We recieve it.", "We receive it.", ["rewrite"]),
    ],
)
def test_the_simplest_tags_write_the_correction(source, target, tags):
    assert applied(source, target) == (tags, target)


def test_the_decoder_writes_what_no_known_tag_can():
    assert applied("Read form it.", "Read from it.", {"delete"}) == (["rewrite"], "Read from it.")
    assert applied("It allows go.", "It allows us to go.", {"delete"})[0] == ["rewrite"]


def test_a_tag_is_learnt_only_if_it_is_common():
    pairs = [("It is on May.", "It is in May.")] * 4 + [("Read form it.", "Read from it.")]
    words, _ = learn_tags((split_words(a), split_words(b)) for a, b in pairs)
    assert "word:in" in words and "word:from" not in words


def test_the_tags_give_back_nearly_every_correction_of_the_written_sentences():
    pairs = list(read_written(sorted(FOLDER.glob("written/*.txt"))))[::10]
    lost = [pair for pair in pairs if applied(*pair)[1] != pair.target]
    assert len(pairs) > 700 and len(lost) < len(pairs) / 50, lost


def test_a_stand_in_is_described_in_short_and_a_formula_by_whether_it_is_a_clause():
    given = [
        StandIn("code", "grep"),
        StandIn("code", r"\alpha \leq 1"),
        StandIn("formula", r"\sum_i x_i"),
        StandIn("formula", "n"),
        StandIn("code", "x" * 99),
    ]
    assert undescribed(described("A text.", given)) == (
        "A text.",
        [("code", "grep"), ("formula", "x=y"), ("formula", "f(x)"), given[3], ("code", "x" * 24)],
    )


def test_a_disagreement_is_mended_at_one_end_only():
    words = split_words("The kids is here")
    parse = Parse(("X X",) * 4, (1, 3, 3, 3), ("det", "nsubj", "cop", "root"))
    scores = np.array([[-9, 0, 0], [1, 9, 0], [2, 0, 9], [-9, 0, 0]], float)
    sizes = Architecture(word_tags=("form:base", "word:are"), gap_tags=("join", "hyphen"))
    tagged = Tagged(parse, scores, np.full((4, 3), -9.0), None, 1.0)
    choices = Chooser(sizes, None, DICTIONARY).choices(Reading("", words, [], []), tagged)
    assert [x.options[0].word for x in choices] == ["are"]
