"""Correct variation is not an error, whatever the model proposes."""

import re

import pytest

from tests.support.trees import checked

LIST = "I like tea/NN , milk/NN/conj/tea"


def reverse(written):
    return re.sub(r"\[(.*?)>(.*?)\]", r"[\2>\1]", written)


@pytest.mark.parametrize(
    "written",
    [
        *(
            f"the [{pair}]/NN here ."
            for pair in "colour>color organise>organize centres>centers travelled>traveled"
            " judgement>judgment burnt>burned towards>toward whilst>while dialogues>dialogs"
            " focussed>focused got>gotten".split()
        ),
        "[Colour>Color]/NN matters .",
        f"{LIST} [>,] and/CC/cc/jam jam/NN/conj/tea .",
        f"{LIST} [>,] or/CC/cc/jam jam/NN/conj/milk .",
        "I like tea/NN , milk/NN/[appos>conj]/tea [>,] and/CC/cc/jam jam/NN/conj/tea .",
        "We read/VBP , write/VBP/conj/read [>,] and/CC/cc/run often run/VBP/conj/read .",
        "It reads text/NN , Morse/NNP [>,] and image/NN files .",
        "I do [n't>not] go .",
        "I [ca n't>cannot] go .",
        "I [ca n't>can not] go .",
        "I [wo n't>will not] go .",
        "I do [n't>not] .",
        "It ['s>is] red .",
        "It ['s>has] gone .",
        "We ['d>would] go , and they ['ll>will] stay .",
        "Let ['s>us] go .",
        "I ['ve not>have n't] gone .",
        "It ['s not>is n't] red .",
        "Do [n't you>you not] agree ?",
        "Why does [n't the old man>the old man not] agree ?",
        "How To [Install>install]/VB It ?",
        "Getting Started [with>With] Tests",
        "Getting [started>Started]/VBN",
        "We saw Gone [with>With] [the>The] Wind today .",
        "Each user has [their>his] key .",
        "Each user has [their>his or her] key .",
        "Ask Sam if [they are>she is] ready .",
    ],
)
def test_either_way_is_left_alone(written):
    assert checked(written)[1] == checked(reverse(written))[1] == []


@pytest.mark.parametrize(
    "written",
    [
        "Read The [Art>art]/NN of [Cooking>cooking]/NN today .",
        "Someone hurt themself .",
        "Someone hurt [themself>themselves] .",
        "Everyone has [their>its] key .",
        "If [a/DT/det/user user/NN/nsubj/lost>users/NNS] lost/VBD their key , ask .",
        "The/DT/det/user [user/NN>users/NNS]/nsubj/set can/MD/aux/set set/VB their key .",
    ],
)
def test_titles_and_singular_they_are_kept(written):
    assert checked(written)[1] == []


@pytest.mark.parametrize(
    "written",
    [
        "It has [burn>burned]/VBN down .",
        "I like tea/NN [,>] and/CC/cc/jam jam/NN/conj/tea .",
        "I like tea/NN [>,] milk/NN/conj/tea and/CC/cc/jam jam/NN/conj/tea .",
        "Yes , I sang/VBD [>,] and/CC/cc/left he left/VBD/conj/sang .",
        "I think [its>it 's] red .",
        "It lost [it 's>its] key .",
        "I [dont>do n't] go .",
        "He [do>does] n't go .",
        "They ['s>are] here .",
        "Yes , I ['m>am] .",
        "I know what ['s it>it is] .",
        "I like [Football>football]/NN a lot .",
        "Playing [Football>football]/NN is fun .",
        "[getting>Getting] Started",
        "Visit [london>London]",
        "Tom and [i>I]",
        "Parents/NNS love [his>their] children .",
        "I like the car and [their>its] colour .",
        "Many/JJ/amod/user [user/NN>users/NNS]/nsubj/lost lost/VBD their keys .",
        "The/DT/det/user [user/NN>users/NNS]/nsubj/set have/VBP/aux/set set/VBN their keys .",
    ],
)
def test_real_mistakes_of_those_kinds_are_still_found(written):
    assert checked(written)[1]


@pytest.mark.parametrize(
    ("written", "offered"),
    [
        ("It has [no>a] key .", False),
        ("It does [not>] lock .", False),
        ("It does [n't>] lock .", False),
        ("It [cant>can] lock .", False),
        ("It [never>ever] locks .", False),
        ("It locks [without>with] a key .", False),
        ("It has [no>not] locked .", True),
        ("It does n't have [no>a] key .", True),
        ("It [not has>has not] locked .", True),
        ("I [no>know]/VBP the key .", True),
    ],
)
def test_a_fix_never_takes_a_sentences_only_negation(written, offered):
    assert bool(checked(written)[1]) == offered


@pytest.mark.parametrize(
    ("written", "offered"),
    [
        ("Then [we/PRP/nmod:poss/testers>] testers/NNS sleep .", False),
        ("Then [we/PRP>] we/PRP sleep .", True),
        ("It needs [an>a]/DT SQL/NN server .", False),
        ("It is [a>an]/DT herb/NN .", False),
        ("It is [a>an]/DT onion/NN .", True),
        ("Close it in a [finally>final]/RB block/NN .", False),
        ("It is the [finally>final]/RB step/NN .", True),
        ("Ask [she>her]/PRP / he .", False),
        ('" Pods/NNS/nsubj/means " [means/VBZ>mean/VBP] groups .', False),
        ("Pods/NNS/nsubj/means [means/VBZ>mean/VBP] groups .", True),
    ],
)
def test_a_word_that_is_named_apposed_or_said_both_ways_is_left(written, offered):
    assert bool(checked(written)[1]) == offered


@pytest.mark.parametrize(
    ("verbs", "joint", "offered"),
    [("are>is", "and", False), ("is>are", "and", True), ("are>is", "or", True)],
)
def test_a_plural_verb_after_joined_subjects_is_left(verbs, joint, offered):
    subject = f"Heat/NN/nsubj/bad {joint}/CC/cc/dust dust/NN/conj/Heat"
    assert bool(checked(f"{subject} [{verbs}]/VBZ/cop/bad bad/JJ .")[1]) == offered


def test_a_rules_fix_outlasts_the_models_choice_of_another_word():
    [edit] = checked("They [belief>think]/VBP it .")[1]
    assert edit.replacements == ("believe",)


def test_there_is_no_subject_in_a_question_either():
    written = "[Was>Were]/VBD there/EX/expl/Was errors/NNS/nsubj/Was ?"
    [edit] = checked(written.replace("/Was", "/[Was>Were]"))[1]
    assert "‘errors’" in edit.message


def test_a_pronoun_and_its_verb_change_their_number_in_one_edit_or_not_at_all():
    [edit] = checked("If [those/PRP were/VBD>that/PRP was/VBD] lost , stop .")[1]
    assert edit.replacements == ("that was",)


@pytest.mark.parametrize(("last", "offered"), [("🚀", False), ("✔", False), ("Z", True)])
def test_no_word_is_put_in_to_join_an_emoji_to_the_sentence(last, offered):
    assert bool(checked(f"It works [now>now on/IN] {last} .")[1]) == offered
