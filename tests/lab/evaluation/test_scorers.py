"""The arithmetic of the English measures, on examples small enough to work out by hand."""

import math
import random

import pytest

from gec_lsp.core.errors import CheckError
from gec_lsp.lab.corpora.benchmarks import Rewritten
from gec_lsp.lab.corpora.m2 import Annotation, Judgements, read_judgements
from gec_lsp.lab.evaluation.english.errant_scores import Score
from gec_lsp.lab.evaluation.english.gleu import gleu
from gec_lsp.lab.evaluation.english.maxmatch import max_match
from gec_lsp.lab.evaluation.english.significance import p_value, seeded_sample


def judged(source, *annotators):
    edits = [[Annotation(start, end, "", fix) for start, end, fix in x] for x in annotators]
    return Judgements(source.split(), edits)


@pytest.mark.parametrize(
    ("source", "gold", "output", "expected"),
    [
        ("He go home", [(1, 2, "goes")], "He goes home", (1, 0, 0)),
        ("He go home", [(1, 2, "goes")], "He go home", (0, 0, 1)),
        ("He go home", [(1, 2, "goes")], "He went home", (0, 1, 1)),
        ("He go home", [(1, 2, "goes||went")], "He went home", (1, 0, 0)),
        ("He go home", [(1, 2, "goes")], "", (0, 1, 1)),
        ("He go to home", [(2, 3, "-NONE-")], "He go home", (1, 0, 0)),
        ("I saw cat", [(0, 0, "Then"), (2, 2, "a")], "Then I saw a cat", (2, 0, 0)),
        # An edit is read in whichever way the annotator wrote it.
        ("I saw cat", [(2, 3, "a cat")], "I saw a cat", (1, 0, 0)),
        ("the the cat", [(0, 1, "")], "the cat", (1, 0, 0)),
        ("the the cat", [(1, 2, "")], "the cat", (1, 0, 0)),
        ("on Monday", [(0, 1, ""), (1, 1, "last")], "last Monday", (2, 0, 0)),
        # It may hold two unchanged words, and no more.
        ("a b c d", [(0, 4, "x b c y")], "x b c y", (1, 0, 0)),
        ("a b c d e", [(0, 5, "x b c d y")], "x b c d y", (0, 2, 1)),
        ("a b c d", [], "x b c y", (0, 1, 0)),
        ("a b c", [(1, 2, "y")], "x y z", (1, 2, 0)),
        # An insertion is right only once.
        ("I saw cat", [(2, 2, "a")], "I saw a a cat", (1, 1, 0)),
    ],
)
def test_max_match_reads_a_correction_as_the_annotator_would(source, gold, output, expected):
    assert max_match([judged(source, gold)], [output.split()]) == [Score(*expected)]


def test_max_match_takes_the_annotator_who_is_best_for_the_text_so_far():
    # Against one annotator, 1 is right and 7 are missed. Against the other, 1 is wrong.
    torn = judged("a b c d e f g h", [(n, n + 1, "x") for n in range(8)], [])
    output, good = "x b c d e f g h".split(), judged("a", [(0, 1, "x")])
    assert max_match([torn], [output]) == [Score(1, 0, 7)]
    assert max_match([good] * 9 + [torn], [["x"]] * 9 + [output])[-1] == Score(0, 1, 0)
    assert max_match([torn], [torn.tokens]) == [Score()]


def test_max_match_gives_full_marks_to_the_annotators_own_text():
    rng = random.Random(0)
    for _ in range(100):
        source, gold = [f"w{n}" for n in range(12)], []
        output = list(source)
        for start in sorted(rng.sample(range(0, 12, 4), rng.randint(0, 3)), reverse=True):
            old, new = rng.choice([(0, 1), (1, 0), (1, 1), (2, 1), (1, 3), (2, 0)])
            output[start : start + old] = words = [f"new{start}.{n}" for n in range(new)]
            gold.insert(0, (start, start + old, " ".join(words)))
        assert max_match([judged(" ".join(source), gold)], [output]) == [Score(len(gold))]


def test_an_annotator_who_changes_nothing_still_counts(tmp_path):
    (tmp_path / "x.m2").write_text(
        "S It work\nA -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0\n"
        "A 1 2|||SVA|||works|||REQUIRED|||-NONE-|||1\n\nS Fine\n"
    )
    assert [x.annotators for x in read_judgements(tmp_path / "x.m2")] == [
        [[], [Annotation(1, 2, "SVA", "works")]],
        [[]],
    ]


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        ("abcdefg", 1),
        ("abcdefy", (6 / 7 * 5 / 6 * 4 / 5 * 3 / 4) ** 0.25),
        # To leave the source's mistake costs more than to make another.
        ("abcdefx", (5 / 7 * 4 / 6 * 3 / 5 * 2 / 4) ** 0.25),
        ("abcde", math.exp(1 - 7 / 5)),
        ("", 0),
    ],
)
def test_gleu(output, expected):
    sentence = Rewritten(list("abcdefx"), [list("abcdefg")])
    assert gleu([sentence], [list(output)]) == pytest.approx(100 * expected)


def test_gleu_is_a_mean_over_the_references():
    sentence = Rewritten(list("abcd"), [list("abcd"), list("wxyz")])
    assert gleu([sentence], [list("abcd")]) == pytest.approx(50, abs=5)


def test_the_t_test_is_paired():
    # Each subset is one sentence. Five gain 100 and five nothing, so t is 50 / (50 / 3).
    right, wrong = Score(right=1), Score(wrong=1, missed=1)
    ours, theirs = [right] * 7 + [wrong] * 3, [right] * 2 + [wrong] * 8
    assert p_value(ours, theirs) == p_value(theirs, ours) == pytest.approx(0.01496, abs=1e-5)
    assert p_value(ours, ours) == 1
    with pytest.raises(CheckError, match="at least 10"):
        p_value(ours[:9], theirs[:9])


def test_a_larger_sample_holds_a_smaller():
    assert set(seeded_sample(range(100), 5)) < set(seeded_sample(range(100), 20))
    assert seeded_sample(range(100), None) == seeded_sample(range(100), 500) == list(range(100))
