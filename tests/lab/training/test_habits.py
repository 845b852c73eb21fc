import random

import pytest

from gec_lsp.engines.english.edits.words import Parse, split_words
from gec_lsp.engines.english.lexicon.spelling import Dictionary
from gec_lsp.lab.corpora.pairs import Pair
from gec_lsp.lab.training.english.habits import learn_habits
from gec_lsp.lab.training.english.synthetic import corrupt


def planted(text, *pairs):
    habits, words = learn_habits((Pair(*x) for x in pairs), Dictionary()), split_words(text)
    parse = Parse(("NOUN NN",) * len(words), (0,) * len(words), ("dep",) * len(words))
    return {
        corrupt(text, words, parse, 1, {"habitual": 1}, {}, random.Random(seed), habits)
        for seed in range(40)
    } - {text}


@pytest.mark.parametrize(
    ("wrong", "right", "text", "expected"),
    [
        ("Read form it", "Read from it", "It came from Rome.", "It came form Rome."),
        ("It allows use it", "It allows you use it", "Then you use it.", "Then use it."),
        ("So we we go", "So we go", "Then we go home.", "Then we we go home."),
    ],
)
def test_a_real_slip_is_made_again_elsewhere(wrong, right, text, expected):
    assert planted(text, *[(wrong, right)] * 2) == {expected}


@pytest.mark.parametrize(
    ("wrong", "right", "times"),
    [("See teh list", "See the list", 5), ("See a list", "See the list", 1), ("Go", "Go", 5)],
)
def test_a_typo_or_a_single_choice_of_word_is_no_habit(wrong, right, times):
    assert planted("See the list.", *[(wrong, right)] * times) == set()
