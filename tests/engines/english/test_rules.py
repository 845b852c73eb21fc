"""The rules that propose edits, and the guards on meaning and on stand-ins, with no model."""

import random
from itertools import pairwise

import pytest

from gec_lsp.core.text import Span, replace
from gec_lsp.engines.english.edits.alignment import Parsed
from gec_lsp.engines.english.edits.words import split_words
from gec_lsp.engines.english.evidence import OPTIONAL_COMMA
from gec_lsp.engines.english.lexicon.spelling import Dictionary
from gec_lsp.engines.english.propose import comparatives, phrases
from gec_lsp.engines.english.score.confidence import confidence
from gec_lsp.engines.english.sentence import Sentence
from tests.support.trees import checked, evidence_of


def corrected(written):
    text, edits = checked(written)
    sure = [x for x in edits if x.confidence >= 0.5]
    return replace(text, [(Span(x.start, x.end), x.replacements[0]) for x in sure])


@pytest.mark.parametrize(
    ("written", "correction"),
    [
        ("Read the/DT the/DT file .", "Read the file."),
        ("The/DT the/DT file is here .", "The file is here."),
        ("It is in the in the box .", "It is in the box."),
        ("We use use it .", "We use it."),
        ("We need to use/VB to use/VB it .", "We need to use it."),
        ("You can/MD/aux/lookup lookup/VB a key .", "You can look up a key."),
        ("Cleanup/VB the files/NNS/obj/Cleanup .", "Clean up the files."),
        ("The/DT/det/up warm/NN set/NN up/RP is slow .", "The warm set up is slow."),
        ("The/DT/det/up start/NN up/RP is slow .", "The startup is slow."),
        ("Take a deep breathe/NN .", "Take a deep breath."),
        ("We extent/VBP the proof/NN .", "We extend the proof."),
        ("It is more/RBR/advmod/safer safer/JJR .", "It is safer."),
        ("We ship/VBP it two days ago/RB/advmod/ship .", "We shipped it two days ago."),
        ("It breaks/VBZ last week/NN/obl/breaks .", "It broke last week."),
        ("Then she/PRP/nsubj/have have/VBP a copy .", "Then she has a copy."),
        ("They/PRP/nsubj/tries tries/VBZ again .", "They try again."),
        ("We/PRP/nsubj/late was/VBD/cop/late late/JJ .", "We were late."),
        ("Today I/PRP/nsubj/late is/VBZ/cop/late late/JJ .", "Today I am late."),
        ("Keys/NNS age , and [he>they]/PRP/nsubj/do do/VBP too .", "Keys age, and he does too."),
        ("So [they>it]/PRP/nsubj/late is/VBZ/cop/late late/JJ .", "So it is late."),
        ("So [i>I]/PRP/nsubj/has has/VBZ a key .", "So I have a key."),
        ("It is a wierd result .", "It is a weird result."),
        ("Read the Instalation Guide", "Read the Installation Guide"),
        ("It works withthe cache .", "It works with the cache."),
        ("It is a well - dokumented term .", "It is a well-documented term."),
    ],
)
def test_a_rule_mends_it(written, correction):
    assert corrected(written) == correction


@pytest.mark.parametrize(
    "written",
    [
        "He said that that works .",
        "We log/VBP in/IN/compound:prt/log in/IN the morning .",
        "It is an add - on/IN on/IN the site .",
        "It runs again and again and again .",
        "We met face/NN to face/NN to plan it .",
        "It is led by step/NN by step/NN guides .",
        "We effect/VBP a change/NN/obj/effect .",
        "Add more/JJR/amod/files smaller/JJR files/NNS .",
        "It works/VBZ since/IN/case/week last week/NN/obl/works .",
        "We flew to Bora Bora .",
        "We ask that she/PRP/nsubj/have have/VBP a key .",
        "If he/PRP/nsubj/late were/VBD/cop/late late/JJ , we would go .",
        "Ann/NNP/nsubj/have and/CC/cc/she she/PRP/conj/Ann have/VBP a copy .",
        "Part I/NNP/nsubj/has has/VBZ the proof .",
        "Go to the login/NN page .",
        "Read the/DT/det/log log/NN in/IN the folder .",
        "The [attestee>attested]/NN signs .",
        "The [resampler>resample]/NN runs .",
        "It is [unsandboxed>sandboxed]/JJ .",
        "The [codebase>code base]/NN grows .",
        "Start [sshd>shed]/NN there .",
    ],
)
def test_correct_words_and_terms_stay_whatever_the_model_says(written):
    assert corrected(written) == checked(written)[0]


def test_only_an_unlisted_typo_may_turn_out_to_be_a_term():
    terms = [x.term for x in checked("We recieve the pakkets .")[1]]
    assert terms == ["", "pakkets"]


@pytest.mark.parametrize(
    ("change", "offered"),
    [
        ("It does [>not] lock .", False),
        ("It does [>n't] lock .", False),
        ("It is [now>not] locked .", False),
        ("If it is not set , it does [not>] lock .", False),
        ("No key means that it can [not>] lock .", False),
        ("It is not set , so it has [no>a] key .", False),
        ("It is [possible>impossible] .", False),
        ("It is [enabled>disabled] .", False),
        ("It runs [before>after] the test .", False),
        ("It [increases>decreases] the size .", False),
        ("Use tabs [and>or] spaces .", False),
        ("Then [you>we] can lock it .", False),
        ("Tell [I>me] when it locks .", True),
        ("It is [possible>possibly] wrong .", True),
        ("It does n't need [nothing>anything] .", True),
        ("It [do>does] not lock .", True),
    ],
)
def test_no_fix_reverses_the_meaning(change, offered):
    assert bool(checked(change)[1]) == offered


VERB = "[hold/VBP>holds/VBZ] it ."


@pytest.mark.parametrize(
    ("written", "offered"),
    [
        (f"The map/NN/nsubj/hold Z/NN/appos/map {VERB}", True),
        (f"The map/NN/compound/Z Z/NN/nsubj/hold {VERB}", True),
        (f"The size/NN/nsubj/hold of Z/NN/nmod/size {VERB}", True),
        (f"The maps/NNS/nsubj/hold Z/NN/appos/maps {VERB}", False),
        (f"Z/NN/nsubj/hold {VERB}", False),
        (f"The map/NN/compound/Z Z/NN/nsubj/hold and/CC/cc/key key/NN/conj/Z {VERB}", False),
    ],
)
def test_a_verb_beside_code_agrees_only_with_a_plain_noun(written, offered):
    assert bool(checked(written)[1]) == offered


def test_a_verb_after_any_of_them_takes_either_number():
    subject = "If any/DT/nsubj/fail of the tests/NNS/nmod/any"
    assert checked(f"{subject} [fail/VBP>fails/VBZ] , stop .")[1] == []


@pytest.mark.parametrize(
    ("written", "taste"),
    [
        ("By default [>,] it locks .", True),
        ("It reads the file and checks each of its lines [>,] but it does not lock .", True),
        ("When the last of the readers has left the room [>,] it locks .", False),
        ("Each key [,>] locks .", False),
    ],
)
def test_optional_commas_are_taste_and_get_no_more_than_the_packs_cap(written, taste):
    (evidence,) = evidence_of(written)
    assert (OPTIONAL_COMMA in evidence) == taste
    assert (confidence(evidence, {"bias": 5.0}, 0.4) == 0.4) == taste


def test_no_sentence_or_correction_stops_the_rules_or_makes_edits_overlap():
    rng = random.Random(3)
    words = "the a an The to is up set setup more last week ago 8 API Z , effect".split()
    words += "teh aswellas ofthe wierd Promtheus xq dont unmockable".split()
    tags = "NN NNS VB VBP VBZ JJR DT".split()
    relations = "det amod obj obl nsubj aux compound advmod conj".split()
    for _ in range(400):
        texts = rng.choices(words, k=rng.randint(1, 6))
        row = [f"{x}/{rng.choice(tags)}/{rng.choice(relations)}/{texts[0]}" for x in texts]
        at, other = rng.randrange(len(row)), rng.choice([*words, "as well as", "of the"])
        row[at] = f"[{row[at]}>{other}]"
        text, edits = checked(" ".join(row))
        assert all(x.end <= y.start for x, y in pairwise(edits)), text


def test_the_parse_speaks_for_a_disagreement_that_is_mended_at_its_noun():
    for verb, disagreeing in {"runs/VBZ": True, "ran/VBD": False}.items():
        head = verb.partition("/")[0]
        (evidence,) = evidence_of(f"The [jobs/NNS>job/NN]/nsubj/{head} {verb} .")
        assert ("at odds" in evidence) == disagreeing


@pytest.mark.parametrize(
    ("written", "offered"),
    [
        ("[Sorts/VBZ>Sort/VB] the keys .", False),
        ("[Does/VBZ>Do/VBP] the keys sort ?", True),
        ("It can [sorts/VBZ>sort/VB] the keys .", True),
    ],
)
def test_a_description_may_open_with_its_verb(written, offered):
    assert bool(checked(written)[1]) == offered


@pytest.mark.parametrize(
    ("written", "safe"),
    [
        ("Read the/DT the/DT file .", True),
        ("Boil a/DT egg/NN .", True),
        ("We recieve it .", True),
        ("We use use it .", False),
        ("It has a high precission .", False),
        ("Take a deep breathe/NN .", False),
    ],
)
def test_only_the_sure_rules_fixes_are_safe(written, safe):
    assert [x.safe for x in checked(written, margin=1.0)[1]] == [safe]


@pytest.mark.parametrize(
    ("text", "fixes"),
    [
        ("This parser is reliabler than that .", ["more reliable"]),
        ("The fan is more bad than before .", ["worse"]),
        ("It does more good than harm .", []),
        ("She is a better debugger than I am .", []),
        ("It is simpler than that .", []),
    ],
)
def test_a_long_adjective_takes_more_and_an_irregular_one_does_not(text, fixes):
    assert [x.options[0] for x in comparatives.propose(unparsed(text))] == fixes


@pytest.mark.parametrize(
    ("text", "fixes"),
    [
        ("They gave us free reign over it.", ["free rein"]),
        ("Vice verse, it holds too.", ["Vice versa"]),
        ("We saw Free Reign on Monday.", []),
        ("It is a tax-free reign of terror.", []),
    ],
)
def test_a_garbled_phrase_is_mended_unless_it_is_a_name_or_part_of_a_compound(text, fixes):
    assert [x.options[0] for x in phrases.propose(unparsed(text))] == fixes


def unparsed(text):
    words = split_words(text)
    return Sentence(text, words, Parsed(words, None), [], Dictionary())
