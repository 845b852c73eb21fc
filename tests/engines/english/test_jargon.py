"""Words that edited prose uses and the dictionaries lack."""

from gec_lsp.engines.english.lexicon.spelling import Dictionary
from gec_lsp.lab.training.english.jargon import jargon


def test_jargon_is_unknown_widespread_and_no_listed_misspelling():
    prose = [(name, "A frobber will recieve `quuxes` in /usr/blarg, or zib.") for name in "abc"]
    prose += [("a", "The plonker is here.")] * 3
    assert jargon(prose, {"recieve"}) == ["frobber"]


def test_jargon_is_no_word_that_a_fix_may_bring_in():
    dictionary = Dictionary()
    assert dictionary.is_jargon("Iterable") and not dictionary.knows("iterable")
    assert "iterable" not in dictionary.candidates("iterabel")


def test_jargon_is_not_corrected_but_a_typo_beside_it_is(checker):
    text = "The linter will chekc the docstring."
    assert [(text[x.start : x.end], x.replacements[0]) for x in checker.check(text)] == [
        ("chekc", "check")
    ]
