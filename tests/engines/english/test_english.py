"""The English engine, with the shipped pack."""

import dataclasses
import shutil

import pytest

from gec_lsp.engines.english.engine import English
from gec_lsp.engines.english.evidence import CONTENT, sound_evidence
from gec_lsp.engines.english.gates import GATE
from gec_lsp.engines.english.grammar.agreement import disagreeing_verb
from gec_lsp.lab.training.english.calibration import highest_gate
from gec_lsp.lab.training.english.judging import Judged
from gec_lsp.packs.manifest import Calibration, find_pack, read_manifest, write_manifest


def silent(message, done):
    pass


@pytest.fixture(scope="module")
def english(tmp_path_factory):
    """Behind a gate that stops every sentence it may."""
    pack = shutil.copytree(find_pack("learner"), tmp_path_factory.mktemp("packs") / "gated")
    manifest = read_manifest(pack)
    calibration = dataclasses.replace(
        manifest.calibration, thresholds=manifest.calibration.thresholds | {GATE: 1.0}
    )
    write_manifest(pack, dataclasses.replace(manifest, calibration=calibration))
    return English(pack, silent)


def changes(text, edits):
    return [(text[x.start : x.end], x.replacements[0], x.dialect) for x in edits]


def scored(english, monkeypatch, text, correction):
    """The evidence for each edit, had the decoder written that correction."""

    def write(decoder, source, *places):
        yield from ()
        return english.corrector._subwords.read(correction).tokens

    monkeypatch.setattr("gec_lsp.engines.english.rewriting.greedy_or_second_choice", write)
    return [evidence for _, evidence in english.explain(text)[1]]


def test_the_gate_stops_the_model_but_not_spelling_or_articles_or_calibration(english):
    texts = ["She walk to work.", "She walks to wrok.", "She has a umbrella.", "Sie ist da."]
    found = list(map(changes, texts, english.correct_all(texts)))
    assert found == [[], [("wrok", "work", "")], [("a", "an", "")], []]
    suspicion, edits, _ = english.explain(texts[0])
    assert edits and english.explain("She walks to work.")[0] < suspicion < 1


def test_a_verb_at_odds_with_its_subject_passes_the_gate(english):
    text = "The names of the winner was announced."
    assert english.explain(text)[0] == 1 and english.correct(text)


@pytest.mark.parametrize(
    ("text", "correction", "expected"),
    [
        ("It has a long stride.", "It has a long string.", {CONTENT}),
        ("It has two stride.", "It has two strides.", set()),
        ("I hope your well.", "I hope you're well.", set()),
        ("She is go home.", "She goes home.", {"several words"}),
    ],
)
def test_an_edits_reach(english, monkeypatch, text, correction, expected):
    assert {CONTENT, "several words"} & {
        *scored(english, monkeypatch, text, correction)[0]
    } == expected


def test_each_dialects_spelling_is_a_mistake_in_the_other_but_not_for_calibration(english):
    text = "The colour of the center changed on Labor Day."
    assert changes(text, english.correct(text)) == [
        ("colour", "color", "american"),
        ("center", "centre", "british"),
    ]
    assert not any(edit.dialect for edit, _ in english.explain(text)[1])


def test_the_sound_proposes_an_article_that_the_model_let_pass(english, monkeypatch):
    def copy(decoder, source, *places):
        yield from ()
        return source

    monkeypatch.setattr("gec_lsp.engines.english.rewriting.greedy_or_second_choice", copy)
    text = "The call returns a empty list."
    [(edit, evidence)] = english.explain(text)[1]
    assert (changes(text, [edit]), evidence["sound"]) == ([("a", "an", "")], 1)
    assert edit.confidence > read_manifest(find_pack("learner")).calibration.thresholds["high"]


def test_the_detection_head_speaks_for_a_sounds_article_but_not_against_it():
    heard = [sound_evidence("R:DET", -0.1, -5.0, odds)["suspicion"] for odds in (-9.0, 0.0, 4.0)]
    assert heard == [0, 0, 1]


def test_a_fix_that_leaves_a_mistake_leaves_more_suspicion(english, monkeypatch):
    def residue(correction):
        [evidence] = scored(english, monkeypatch, "She has write the report.", correction)
        return evidence["residue"]

    assert residue("She has written the report.") < 0 < residue("She has writes the report.")


def test_half_of_a_rewrite_is_weighed_as_it_would_stand_alone(english, monkeypatch):
    def margins(correction):
        return [
            x["margin"] for x in scored(english, monkeypatch, "He was in the time.", correction)
        ]

    halves = [*margins("He was on the time."), *margins("He was in time.")]
    assert margins("He was on time.") == pytest.approx(halves, abs=0.01)


@pytest.mark.parametrize(
    ("text", "noun", "verb"),
    [
        ("The boys is happy.", "boys", "is"),
        ("The teacher have left.", "teacher", "have"),
        ("The files in this folder contains a header.", "files", "contains"),
        ("The files in this folder contains a header.", "folder", None),
        ("The boys are happy.", "boys", None),
        ("The boys can swim.", "boys", None),
        ("The cat and the dogs is hungry.", "dogs", None),
    ],
)
def test_a_subject_is_at_odds_with_a_verb_of_the_other_number(english, text, noun, verb):
    parsed = english.parse(text)
    words = [word.text for word in parsed.words]
    assert disagreeing_verb(parsed, words.index(noun)) == (verb and words.index(verb))


def test_a_disagreement_is_as_suspect_when_its_noun_is_mended(english, monkeypatch):
    def suspicion(correction):
        [evidence] = scored(english, monkeypatch, "The boys is happy.", correction)
        return evidence["suspicion"]

    assert suspicion("The boy is happy.") == suspicion("The boys are happy.") > 0


def test_the_gate_rises_until_it_would_lose_right_edits():
    edits = [Judged({}, 1, 0, "essays", n, 0.202 + n / 100) for n in range(20)]
    edits.append(Judged({}, 0, 1, "essays", 20, 0.01))
    edits.append(Judged({"x": -9.0}, 1, 0, "essays", 21, 0.02))  # No sensitivity shows it.
    calibration = Calibration({"x": 1.0}, {"normal": 0.4})
    assert highest_gate(edits[:20], calibration, 30) == 0.2
    assert 0.2 <= highest_gate(edits, calibration, 30) < 0.25


def test_a_compound_gets_all_its_hyphens_in_one_fix(checker):
    [found] = checker.check("We compare it with state of the art methods.")
    assert found.replacements[0] == "-of-the-art" and "‘state-of-the-art’" in found.message
