import random
import subprocess
from pathlib import Path

import pytest

from gec_lsp.core.text import Span
from gec_lsp.engines.english.evidence import CONTENT
from gec_lsp.engines.english.score.confidence import confidence
from gec_lsp.lab.corpora.m2 import Annotated, Annotation
from gec_lsp.lab.evaluation.english.errant_scores import (
    Score,
    annotate,
    learner_sentences,
    retokenise,
    score,
)
from gec_lsp.lab.training.english.calibration import HARMFUL_WEIGHT, choose, fit, outcomes
from gec_lsp.lab.training.english.judging import Judged
from tests.support.common import COMMAND


@pytest.mark.parametrize(
    ("tokens", "changes", "expected"),
    [
        ("I haven't a .Cat", [], "I haven't a .Cat"),
        ("I can not sees St. Paul", [(Span(9, 13), "see")], "I can not see St. Paul"),
        ("He do n't go", [(Span(3, 5), "does")], "He does n't go"),
        ("Well a cat", [(Span(0, 4), "Well,"), (Span(10, 10), "s")], "Well , a cats"),
        ("I dont", [(Span(2, 6), "don't")], "I do n't"),
        ("I cant go", [(Span(2, 6), "cannot")], "I can not go"),
        ("I cannot goes", [(Span(9, 13), "go")], "I cannot go"),
    ],
)
def test_the_benchmarks_tokens_are_kept_where_the_text_is(tokens, changes, expected):
    assert retokenise(tokens.split(), changes) == expected.split()


@pytest.mark.parametrize(
    ("tokens", "changes", "expected"),
    [
        ("We met face to face", [(Span(7, 19), "face-to-face")], "We met face-to-face"),
        ("Two check-up help", [(Span(10, 12), "ups")], "Two check-ups help"),
        ("A self - made men", [(Span(12, 15), "man")], "A self - made man"),
        ("If he go", [(Span(3, 8), "he/she goes,")], "If he/she goes ,"),
    ],
)
def test_some_benchmarks_keep_a_compound_whole(tokens, changes, expected):
    assert retokenise(tokens.split(), changes, compounds=True) == expected.split()


def test_the_score_is_errant_compares(tmp_path):
    gold = [
        Annotation(1, 2, "R:VERB:SVA", "likes"),
        Annotation(2, 2, "M:DET", "the"),
        Annotation(3, 4, "UNK", "much"),
    ]
    sentences = [Annotated("He like cat much .".split(), gold), Annotated("We eat .".split(), [])]
    changes = [[(Span(3, 7), "likes")], [(Span(3, 6), "ate")]]
    ours = score(sentences, changes)
    assert ours["all"] == Score(right=1, wrong=1, missed=1)
    assert ours["M:DET"] == Score(missed=1)

    noop = [Annotation(-1, -1, "noop", "-NONE-")]
    proposed = [annotate(*pair) for pair in zip(sentences, changes, strict=True)]
    for name, side in {"ref": [x.annotations for x in sentences], "hyp": proposed}.items():
        blocks = [
            f"S {' '.join(sentence.tokens)}\n"
            + "\n".join(
                "A {} {}|||{}|||{}|||REQUIRED|||-NONE-|||0".format(*x) for x in edits or noop
            )
            for sentence, edits in zip(sentences, side, strict=True)
        ]
        (tmp_path / name).write_text("\n\n".join(blocks))
    command = [Path(COMMAND).with_name("errant_compare"), "-hyp", "hyp", "-ref", "ref"]
    report = subprocess.run(
        command, cwd=tmp_path, capture_output=True, text=True, check=True
    ).stdout
    assert f"1\t1\t1\t0.5\t0.5\t{ours['all'].f() / 100}" in report


def test_the_halves_alternate_through_all_three_levels(tmp_path):
    (tmp_path / "wi").mkdir()
    for level, names in {"A": "abc", "B": "d", "C": "ef"}.items():
        (tmp_path / f"wi/{level}.dev.gold.m2").write_text("".join(f"S {x}\n\n" for x in names))
    halves = [learner_sentences([tmp_path], split) for split in ("development", "test")]
    assert ["".join(x.tokens[0] for x in half) for half in halves] == ["ace", "bdf"]


def test_calibration_recovers_the_true_chances():
    rng, truth, edits = random.Random(1), {"bias": -1.0, "margin": 2.0}, []
    for number in range(4000):
        evidence = {"bias": 1.0, "margin": rng.uniform(-2, 2)}
        right = rng.random() < confidence(evidence, truth)
        edits.append(Judged(evidence, right, not right, "essays", number))
    assert fit(edits) == pytest.approx(truth, abs=0.2)


def test_a_wrong_change_of_a_content_word_counts_as_several_false_alarms():
    edits = [
        Judged({code: 1.0}, right, not right, "fixes", 0)
        for code in (CONTENT, "M:DET")
        for right in [True, False] * 500
    ]
    chances = [confidence({code: 1.0}, fit(edits)) for code in (CONTENT, "M:DET")]
    assert chances == pytest.approx([1 / (1 + HARMFUL_WEIGHT), 1 / 2], abs=0.01)


def test_a_threshold_gives_up_score_to_keep_false_alarms_down():
    edits = [
        Judged({"x": 3.0}, 1, 0, "essays", 0),
        Judged({"x": 1.0}, 0, 1, "technical", 0),
        Judged({"x": 0.0}, 1, 0, "essays", 1),
    ]
    options = list(outcomes(edits, {"x": 1.0}, 2, {"technical": 10}))
    assert choose(options, 0.5, 50).score == Score(right=2)
    assert choose(options, 0.5, 5).score == Score(right=1, missed=1)


@pytest.mark.parametrize(("sample", "threshold"), [(1000, 0.74), (100_000, 0.05)])
def test_a_rate_just_inside_the_goal_counts_only_on_a_large_sample(sample, threshold):
    edits = [Judged({"x": 3.0}, 1, 0, "essays", 0), Judged({"x": 0.0}, 1, 0, "essays", 1)]
    edits += [Judged({"x": 1.0}, 0, 1, "general", x) for x in range(sample * 19 // 1000)]
    options = list(outcomes(edits, {"x": 1.0}, 2, {"technical": sample, "general": sample}))
    assert choose(options, 0.5, 2).threshold == threshold
