"""Words that edited prose uses and the dictionaries lack."""

import pytest

from gec_lsp.engines.english.lexicon.spelling import Dictionary
from gec_lsp.lab.training.english.channel import fit
from gec_lsp.lab.training.english.lexicon import jargon


def test_jargon_is_unknown_widespread_and_no_listed_misspelling():
    prose = [(name, "A frobber will recieve `quuxes` in /usr/blarg, or zib.") for name in "abc"]
    prose += [("a", "The plonker is here.")] * 3
    assert jargon(prose, {"recieve"}) == ["frobber"]


@pytest.mark.parametrize(
    ("is_term", "words"),
    [
        (True, "Iterable mutexes assignee mockable unmockable prefetcher subshards"),
        (False, "controler managable recieve reciever paramter iterabel"),
    ],
)
def test_listed_jargon_and_regular_derivations_are_terms(is_term, words):
    assert [x for x in words.split() if Dictionary().is_term(x) != is_term] == []


def test_a_words_slips_are_the_used_words_one_edit_away():
    slips = Dictionary().slips("Form")
    assert {"from", "for", "forum", "firm"} <= {*slips}
    assert {"form", "format", "fomr"}.isdisjoint(slips)


def test_the_channel_learns_which_slips_people_make():
    slip, term = {"swapped": 1.0}, {"term": 1.0}
    weights = fit([[slip, term]] * 20 + [[term, {"first letter": 1.0}]] * 20)
    assert weights["swapped"] > weights["term"] > weights["first letter"]


def test_jargon_is_not_corrected_but_a_typo_beside_it_is(checker):
    text = "The linter will chekc the docstring."
    assert [(text[x.start : x.end], x.replacements[0]) for x in checker.check(text)] == [
        ("chekc", "check")
    ]
