"""The ways to spoil one word of a correct sentence, by the ERRANT code of the fix."""

import re
from collections.abc import Iterator

from lemminflect import getAllLemmas

from gec_lsp.engines.english.edits.words import space_before
from gec_lsp.lab.training.english import confusions, slips
from gec_lsp.lab.training.english.habits import habitual
from gec_lsp.lab.training.english.sites import Error, Maker, Site, drop, swap


def _needed_comma(site: Site) -> bool:
    """It returns whether the comma is required, which one before a conjunction is not."""
    return site.word == "," and site.text(1) not in ("and", "or", '"', "")


def _extra_comma(site: Site) -> Iterator[Error]:
    subject_before = site.index and site.parse.relations[site.index - 1].startswith("nsubj")
    if site.text(1).isalpha() and site.word in ("that", "because", "although", "but"):
        yield Error(f"{site.text()},")
    elif subject_before and site.pos in ("VERB", "AUX") and site.word.isalpha():
        yield Error(f", {site.text()}")


def _extra_determiner(site: Site) -> Iterator[Error]:
    if site.starts_bare_noun_phrase():
        word = site.word if site.index == 0 and site.pos != "PROPN" else site.text()
        yield Error(f"the {word}")
        if site.pos != "PROPN":
            yield Error(f"{'an' if site.word[0] in 'aeiou' else 'a'} {word}")


def _extra_preposition(site: Site) -> Iterator[Error]:
    objects = [i for i in site.dependents() if site.parse.relations[i] == "obj" and i > site.index]
    if site.pos == "VERB" and objects:
        yield Error(f"{site.text()} {site.rng.choice('to to about of with for on in'.split())}")


def _noun_number(site: Site) -> Iterator[Error]:
    # "the cat" for "the cats" would be a change that nobody could detect.
    determiners = site.determiners()
    if site.form == "NNS" and not determiners & {"the", "my", "your", "our", "their", "his", "her"}:
        yield Error(site.lemma("NOUN"))
    elif site.form == "NN" and determiners & {"a", "an", "each", "every", "this", "one", "another"}:
        yield from map(Error, site.inflected("NOUN", "NNS"))
    if site.word in confusions.UNCOUNTABLE:
        yield Error(f"{site.word}s")


_AGREEMENT = {"is": "are", "are": "is", "was": "were", "were": "was", "am": "is"}


def _agreement(site: Site) -> Iterator[Error]:
    if site.word in _AGREEMENT:
        yield Error(_AGREEMENT[site.word])
    elif site.form in ("VBZ", "VBP") and site.word.isalpha():
        yield from map(Error, site.inflected("VERB", "VB" if site.form == "VBZ" else "VBZ"))


def _distant_agreement(site: Site) -> Iterator[Error]:
    """It yields a verb of the wrong number after a long subject."""
    heads, relations = site.parse.heads, site.parse.relations
    predicate = heads[site.index] if site.relation.startswith(("aux", "cop")) else site.index
    before = range(site.index - 2)
    if any(heads[i] == predicate and relations[i].startswith("nsubj") for i in before):
        yield from _agreement(site)


def _homophone(site: Site) -> Iterator[Error]:
    yield from map(Error, confusions.HOMOPHONES.get(site.word, ()))
    yield from (Error(x, 2) for x in confusions.CONTRACTIONS.get((site.word, site.text(1)), ()))
    if site.word == "have" and site.text(-1) in ("could", "should", "would", "must", "might"):
        yield Error("of")


def _verb_form(site: Site) -> Iterator[Error]:
    others = {"VB": ("VBG", "VBD", "VBZ"), "VBG": ("VB",), "VBN": ("VB", "VB", "VBG", "VBD")}
    if site.form in others and site.index and site.relation != "amod":
        yield from map(Error, site.inflected("VERB", *others[site.form]))
    if site.form == "TO" and site.text(1).isalpha():
        for gerund in site.inflected("VERB", "VBG", lemma=site.text(1)):
            yield Error(site.rng.choice([gerund, f"for {gerund}", f"for {site.text(1)}"]), 2)


def _tense(site: Site) -> Iterator[Error]:
    """It yields a wrong tense, only where the rest of the sentence still shows the time."""
    dated = any(re.fullmatch(r"(?i)yesterday|ago|last|1[89]\d\d", word.text) for word in site.words)
    if site.form == "VBD" and (dated or sum(tag.endswith("VBD") for tag in site.parse.tags) > 1):
        present = {"was": ["is"], "were": ["are"], "could": ["can"]}.get(site.word)
        yield from map(Error, present or site.inflected("VERB", "VB", "VB", "VBZ"))


def _regular_inflection(site: Site) -> Iterator[Error]:
    if site.form in ("VBD", "VBN") and site.pos == "VERB" and not site.word.endswith("ed"):
        yield Error(f"{site.lemma('VERB').removesuffix('e')}ed")


def _verb_choice(site: Site) -> Iterator[Error]:
    if site.pos == "VERB":
        for lemma in confusions.VERBS.get(site.lemma("VERB"), ()):
            yield from map(Error, site.inflected("VERB", site.form, lemma=lemma))


def _extra_auxiliary(site: Site) -> Iterator[Error]:
    if site.pos == "VERB" and site.index and site.form in ("VBP", "VBZ", "VBD"):
        auxiliary = {"VBP": "are", "VBZ": "is", "VBD": "was"}[site.form]
        yield Error(f"{auxiliary} {site.text()}")
    elif site.form == "MD" and site.text(1).isalpha() and site.text(1) != "not":
        yield Error(f"{site.text()} to")


_SUFFIXES = [
    change.split(">")
    for change in """
    ly> ence>ent ent>ence ance>ant ant>ance ful> al> ness> ment> ion>e ive>ion thy>th ic>y ty>
    ing>ed ed>ing >ly
    """.split()
]


def _word_class(site: Site) -> Iterator[Error]:
    if site.pos in ("ADJ", "ADV", "NOUN"):
        for right, wrong in _SUFFIXES:
            other = site.word.removesuffix(right) + wrong
            if site.word.endswith(right) and len(other) > 3 and getAllLemmas(other):
                yield Error(other)


def _comparison(site: Site) -> Iterator[Error]:
    if site.form in ("JJR", "JJS") and site.word not in ("more", "most", "less", "least"):
        degree = "more" if site.form == "JJR" else "most"
        yield from (Error(f"{degree} {word}") for word in (site.word, site.lemma("ADJ")))


def _word_order(site: Site) -> Iterator[Error]:
    movable = site.relation in ("amod", "advmod") or site.pos == "AUX"
    if movable and site.index and site.word.isalpha() and site.text(1).isalpha():
        yield Error(f"{site.text(1)} {site.text()}", 2)


def _orthography(site: Site) -> Iterator[Error]:
    if site.text() == "I" or (site.text().istitle() and (site.index == 0 or site.pos == "ADJ")):
        yield Error(site.word)
    if (site.word, site.text(1)) in confusions.PHRASES:
        yield Error(site.text() + site.text(1), 2)
    yield from (Error(" ".join(x)) for x in confusions.COMPOUNDS if "".join(x) == site.word)


def _apostrophe(site: Site) -> Iterator[Error]:
    clitic = site.text(1)
    if "'" in clitic and site.word.isalpha() and not space_before(site.words, site.index + 1):
        yield Error(site.text() + clitic.replace("'", ""), 2)
        if site.parse.form(site.index + 1) == "POS":
            yield Error(site.text(), 2)


def _doubled(site: Site) -> Iterator[Error]:
    if site.pos in ("DET", "ADP", "AUX", "PART", "CCONJ") and site.word.isalpha():
        yield Error(f"{site.text()} {site.word}")


def _splice(site: Site) -> Iterator[Error]:
    """It yields a comma for the semicolon between two clauses."""
    later = range(site.index + 1, len(site.words))
    if site.word == ";" and any(site.parse.relations[i] == "parataxis" for i in later):
        yield Error(",")


def _lost_hyphen(site: Site) -> Iterator[Error]:
    """It yields a modifier before its noun without its hyphen, as in "a well known case"."""
    joined = not any(space_before(site.words, site.index + x) for x in (1, 2))
    if (
        site.text(1) == "-"
        and joined
        and site.text(2).isalpha()
        and site.index + 3 < len(site.words)
    ):
        is_modifier = "amod" in site.parse.relations[site.index : site.index + 3]
        if is_modifier and site.parse.pos(site.index + 3) == "NOUN":
            yield Error(f"{site.text()} {site.text(2)}", 3)


MAKERS: dict[str, Maker] = {
    # These have shares of their own, because native writers make them too.
    **slips.MAKERS,
    "a/an": swap({"a": ["an"], "an": ["a"]}, "DET"),
    "distant agreement": _distant_agreement,
    "habitual": habitual,
    "homophone": _homophone,
    "lost hyphen": _lost_hyphen,
    "splice": _splice,
    "M:DET": drop(lambda site: site.word in ("a", "an", "the") and site.pos == "DET"),
    "M:PREP": drop(lambda site: site.pos == "ADP" and site.word in confusions.PREPOSITIONS),
    "M:PRON": drop(lambda site: site.word in ("it", "there", "they", "i", "who")),
    "M:PUNCT": drop(_needed_comma),
    "M:VERB": drop(lambda site: site.pos == "AUX" and site.form != "MD" and site.text(1) != "n't"),
    "M:VERB:FORM": drop(lambda site: site.form == "TO"),
    "R:ADJ:FORM": _comparison,
    "R:DET": swap(confusions.DETERMINERS, "DET", "ADJ", "PRON"),
    "R:MORPH": _word_class,
    "R:NOUN:NUM": _noun_number,
    "R:NOUN:POSS": _apostrophe,
    "R:ORTH": _orthography,
    "R:OTHER": swap(confusions.SOUND_ALIKES),
    "R:PREP": swap(confusions.PREPOSITIONS, "ADP", "SCONJ"),
    "R:PRON": swap(confusions.PRONOUNS, "PRON"),
    "R:SPELL": slips.misspelling,
    "R:VERB": _verb_choice,
    "R:VERB:FORM": _verb_form,
    "R:VERB:INFL": _regular_inflection,
    "R:VERB:SVA": _agreement,
    "R:VERB:TENSE": _tense,
    "R:WO": _word_order,
    "U:DET": _extra_determiner,
    "U:OTHER": _doubled,
    "U:PREP": _extra_preposition,
    "U:PUNCT": _extra_comma,
    "U:VERB": _extra_auxiliary,
}
