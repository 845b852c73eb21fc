import random
from pathlib import Path

import pytest

from gec_lsp.core.text import replace
from gec_lsp.engines.english.edits.alignment import Parsed, align
from gec_lsp.engines.english.edits.candidate import Candidate
from gec_lsp.engines.english.edits.classifier import classify, classify_unknown
from gec_lsp.engines.english.edits.merger import merge
from gec_lsp.engines.english.edits.words import Parse, split_words
from gec_lsp.engines.english.explain.reasons import reason
from gec_lsp.engines.english.filters.guards import is_allowed
from gec_lsp.engines.english.lexicon import spelling
from gec_lsp.engines.english.lexicon.affixes import word_forms
from gec_lsp.engines.english.lexicon.articles import article_for, other_article
from gec_lsp.engines.english.lexicon.channel import guess
from gec_lsp.engines.english.lexicon.foreign import is_english
from gec_lsp.engines.english.lexicon.spelling import Dictionary
from tests.support.common import random_text

TAGS = {
    "DET DT": "a an the",
    "PRON PRP": "i he she we it",
    "ADP IN": "in on at for about",
    "PART TO": "to",
    "PART POS": "'s",
    "PART RB": "n't",
    "AUX VBD": "was were",
    "AUX VBZ": "is has",
    "VERB VBZ": "goes likes",
    "VERB VBP": "go like do",
    "VERB VBD": "went",
    "VERB VB": "see",
    "VERB VBG": "seeing",
    "NOUN NNS": "cats",
    "ADJ JJ": "quick red",
    "ADV RB": "quickly often",
    "PROPN NNP": "tom tim z",
    "PUNCT ,": ", . -",
}
TAG = {word: tag for tag, words in TAGS.items() for word in words.split()}


def parsed(text):
    words = split_words(text)
    tags = tuple(TAG.get(word.text.lower(), "NOUN NN") for word in words)
    relations = tuple("aux" if tag.startswith("AUX") else "dep" for tag in tags)
    return Parsed(words, Parse(tags, (0,) * len(words), relations))


def changes(wrong, right):
    source, target = parsed(wrong), parsed(right)
    return source, target, merge(align(source, target), source, target)


@pytest.fixture(scope="module")
def dictionary():
    return Dictionary()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("I don't know.", "I do n't know ."),
        ("Zoë’s well-known café...", "Zoë ’s well - known café ..."),
        ("At 12:30, e.g. five o'clock", "At 12:30 , e.g. five o'clock"),
        ("\ufffc's size", "\ufffc 's size"),
        ("'Dr. No' costs $1,000.50", "' Dr. No ' costs $ 1,000.50"),
    ],
)
def test_words(text, words):
    assert [word.text for word in split_words(text)] == words.split()


def test_every_character_but_space_is_in_one_word():
    rng = random.Random(1)
    for _ in range(1000):
        text = random_text(rng, 20)
        assert "".join(word.span.of(text) for word in split_words(text)) == "".join(text.split())


@pytest.mark.parametrize(
    ("wrong", "right", "edits"),
    [
        ("He go home.", "He goes home.", [("go", "goes", "R:VERB:SVA")]),
        ("We was in.", "We were in.", [("was", "were", "R:VERB:SVA")]),
        ("We go home.", "We went home.", [("go", "went", "R:VERB:TENSE")]),
        ("We like see it.", "We like seeing it.", [("see", "seeing", "R:VERB:FORM")]),
        ("We like cat.", "We like cats.", [("cat", "cats", "R:NOUN:NUM")]),
        ("We like cat.", "We like the cat.", [("", " the", "M:DET")]),
        ("We see about it.", "We see it.", [(" about", "", "U:PREP")]),
        ("He goes quick.", "He goes quickly.", [("quick", "quickly", "R:MORPH")]),
        ("We go often home.", "We often go home.", [("go often", "often go", "R:WO")]),
        ("We like some thing.", "We like something.", [("some thing", "something", "R:ORTH")]),
        ("The cats bowl", "The cat's bowl", [("cats", "cat's", "R:NOUN:POSS")]),
        ("We go, he goes.", "We go. He goes.", [(", he", ". He", "R:PUNCT")]),
        ("The cats go.", "Cats go.", [("The cats", "Cats", "U:DET")]),
        ("Cat goes.", "The cat goes.", [("Cat", "The cat", "M:DET")]),
        # Neighbours that each stand alone are two edits; those that need each other are one.
        (
            "He go at home.",
            "He goes in home.",
            [("go", "goes", "R:VERB:SVA"), ("at", "in", "R:PREP")],
        ),
        ("Often cat goes", "Often, the cat goes", [("", ",", "M:PUNCT"), ("", " the", "M:DET")]),
        (
            "A top of the line cat",
            "A top-of-the-line cat",
            [(" of the line", "-of-the-line", "R:PUNCT")],
        ),
        ("We go door-to-door.", "We go door to door.", [("-to-door", " to door", "R:PUNCT")]),
        ("We like a cat.", "We like an owl.", [("a cat", "an owl", "R:OTHER")]),
        ("The cat goes.", "The cats go.", [("cat goes", "cats go", "R:OTHER")]),
        ("He is go home.", "He goes home.", [("is go", "goes", "R:VERB:TENSE")]),
        ("We like a cat.", "We like cats.", [("a cat", "cats", "R:NOUN:NUM")]),
    ],
)
def test_smallest_edits_and_their_codes(wrong, right, edits):
    source, target, found = changes(wrong, right)
    rows = [(*x.in_text(source.words, target), classify(x, source, target)) for x in found]
    assert [(span.of(wrong), text, code) for span, text, code in rows] == edits


def test_applying_a_sentences_edits_gives_the_correction():
    rng = random.Random(2)
    pieces = [*(f" {word}" for word in TAG), *TAG, " He", " The", " cat", " 中", "😀", '"', " 3"]

    def sentence(parts):
        return " ".join("".join(parts).split()) or "x"

    for _ in range(1500):
        wrong = rng.choices(pieces, k=rng.randint(1, 12))
        right = list(wrong)
        for _ in range(rng.randint(0, 4)):
            at = rng.randrange(len(right) + 1)
            new = rng.choice([wrong[at : at + 3][::-1], [random_text(rng, 2, pieces)], []])
            right[at : at + rng.randint(0, 3)] = new
        wrong, right = sentence(wrong), sentence(right)
        source, target, found = changes(wrong, right)
        edits = [change.in_text(source.words, target) for change in found]
        assert replace(wrong, edits) == right, (wrong, right)
        for change, (span, text) in zip(found, edits, strict=True):
            assert "\n" not in reason(classify(change, source, target), span.of(wrong), text)


@pytest.mark.parametrize(
    ("wrong", "right", "allowed"),
    [
        ("He go home.", "He goes home.", True),
        ("He goed home.", "He went home.", True),
        ("We like london.", "We like London.", True),
        ("We like 3 cats.", "We like 4 cats.", False),
        ("We like two cats.", "We like three cats.", False),
        ("We like Tom.", "We like Tim.", False),
        ("We like kubectl.", "We like cabbage.", False),
        ("We are ignorants.", "We are ignorant.", True),
        ("We like the colour.", "We like the color.", False),
        ("We like the programme.", "We like the program.", False),
        ("We like the aeroplane.", "We like the airplane.", False),
        ("We like the colour.", "We like the colours.", True),
        ("We like a owl.", "We like an owl.", True),
        ("We like an hour.", "We like a hour.", False),
        ("We like owl.", "We like a owl.", False),
        ("We like 'cats'.", 'We like "cats".', False),
        ("We like cats (red).", "We like cats, red.", False),
        ("We like cats .", "We like cats.", False),
        ("We like cats", "We like cats.", False),
        ("We like cats.", "We like catses.", False),
        ("We like Z.", "We like it.", False),
        ("We like a Z.", "We like an Z.", False),
        ("Z go home.", "Z goes home.", False),
        ("We see about Z.", "We see Z.", True),
    ],
)
def test_guards(dictionary, wrong, right, allowed):
    source, target, found = changes(wrong, right)
    hidden = {index for index, word in enumerate(source.words) if word.text == "Z"}
    verdicts = {
        is_allowed(Candidate(x, classify(x, source, target), source, target, hidden, dictionary))
        for x in found
    }
    assert verdicts == {allowed}


@pytest.mark.parametrize(
    ("text", "english"),
    [
        ("We met Oluwaseun Adebayo in Ouagadougou.", True),
        ("Teh cat sat", True),
        ("Renée's résumé look naïve.", True),
        ("André's fiancée like jalapeño soup.", True),
        ("Nous avons mangé une pomme hier.", False),
        ("Ich habe keine Zeit für dich.", False),
        ("No me gusta la casa.", False),
        ("Das war gut.", False),
        ("Die Band spielt.", False),
        ("Il a du pain.", False),
        ("Son las dos.", False),
        ("Come si fa?", False),
        ("Dat is de bus.", False),
        ("Eu leio o jornal.", False),
        ("Wo men qu chi fan.", False),
        ("It is a de facto standard.", True),
        ("Plot y against time.", True),
        ("He say 你好 and 再见 to 老师.", True),
        ("I beleive that thier house is beatiful.", True),
        ("Мы пошли домой.", False),
        ("我们明天见。", False),
    ],
)
def test_other_languages_are_left_alone(dictionary, text, english):
    assert is_english(split_words(text), dictionary) == english


@pytest.mark.parametrize(
    ("article", "words"),
    [
        ("an", "apple Italian hour honest heir umbrella unusual unimportant unidentified usher"),
        ("a", "cat house year user unit unique unanimous usual utility European one Ukrainian"),
        ("an", "FBI API HTML5 SSH XML RFC OAuth IPv6 iPhone iterable UPDATE 8 80s 11th 18,000"),
        ("a", "URL UUID USB CPU JSON NULL GitHub kubectl numpy Honolulu Ulysses 1 7 110 64bit"),
        (None, "SQL NASA FAQ LED SRAM npm str x u herb historic mph 1800 007 \ufffc élan"),
    ],
)
def test_the_first_sound_chooses_the_article(dictionary, article, words):
    assert {x: article_for(x, dictionary) for x in words.split()} == dict.fromkeys(
        words.split(), article
    )


@pytest.mark.parametrize(
    ("text", "articles"),
    [
        ("A owl likes an cat.", ["An", "a"]),
        ('"An cat" (a owl)', ["A", "an"]),
        ("We like a one-off and an hour.", []),
        ("If a is red, add a and b.", []),
        ('We like a "owl" and an 3-legged cat.', ["an", "a"]),
        ("Plan A often works.", []),
        ("Pass -a often, or a, often.", []),
    ],
)
def test_only_an_article_is_corrected_by_sound(dictionary, text, articles):
    source = parsed(text)
    found = (other_article(source, index, dictionary) for index in range(len(source.words)))
    assert list(filter(None, found)) == articles


@pytest.mark.parametrize(
    "pair",
    "colour/color Favourite/Favorite centred/centered organising/organizing analyse/analyze"
    " travelled/traveled fulfil/fulfill defence/defense grey/gray manoeuvring/maneuvering"
    " colourise/colorize anaemia/anemia".split(),
)
def test_each_dialect_respells_the_others_words(dictionary, pair):
    british, american = pair.split("/")
    assert dictionary.respell(british) == ("american", american)
    assert dictionary.respell(american) == ("british", british)


def test_words_of_both_dialects_or_neither_are_not_respelt(dictionary):
    words = "program check tire advise four size judgement adapter amongst colourr".split()
    assert list(filter(dictionary.respell, words)) == []


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("teh", "the"),
        ("Beleive", "Believe"),
        ("stoped", "stopped"),
        ("unhapily", "unhappily"),
        ("librarys", "libraries"),
        ("doesnt", "doesn't"),
        ("acomodation", "accommodation"),
    ],
)
def test_candidates_include_inflected_words_and_are_all_words(dictionary, wrong, right):
    candidates = dictionary.candidates(wrong)
    assert right.lower() in candidates
    assert all(dictionary.knows(x) or dictionary.is_term(x) for x in candidates)


def test_the_affix_rules_give_what_hunspell_accepts(dictionary):
    forms = set(word_forms(Path(spelling.__file__).with_name("dictionaries") / "en_US"))
    assert all(map(dictionary.knows, forms))
    assert {"carried", "rewriting", "boxes", "twentieth"} <= forms and "Paris" not in forms


def test_a_misspelling_is_mended_in_the_dialect_that_it_is_nearer(dictionary):
    for wrong, right in {"neighbourhod": "neighbourhood", "neighborhod": "neighborhood"}.items():
        assert next(iter(guess(split_words(wrong), 0, dictionary).options)) == right


@pytest.mark.parametrize(
    ("wrong", "right", "code"),
    [
        ("beleive", "believe", "R:SPELL"),
        ("stoped", "stopped", "R:SPELL"),
        ("teached", "taught", "R:VERB:INFL"),
        ("childrens", "children", "R:NOUN:INFL"),
        ("alot", "a lot", "R:ORTH"),
    ],
)
def test_codes_for_unknown_words(wrong, right, code):
    assert classify_unknown(wrong, right) == code


@pytest.mark.parametrize(
    ("code", "wrong", "right", "message"),
    [
        ("R:DET", "a", "an", "Use ‘an’ before a vowel sound."),
        ("M:PUNCT", "", ",", "A comma is missing here."),
        ("U:DET", " the", "", "The article ‘the’ is not needed here."),
        ("R:ADJ", "{0}", "{right}", "‘{right}’ fits better here than ‘{0}’."),
    ],
)
def test_reasons(code, wrong, right, message):
    assert reason(code, wrong, right) == message
