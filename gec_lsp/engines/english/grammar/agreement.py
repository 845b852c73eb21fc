"""What a verb or a noun must agree with, in one parse, and which number that asks for."""

import re
from collections.abc import Iterator
from typing import Literal

from gec_lsp.engines.english.edits.alignment import Parsed
from gec_lsp.engines.english.edits.classifier import lemmas
from gec_lsp.engines.english.lexicon.inflection import base_forms

Number = Literal["I", "singular", "plural"]


def _table(singular: str, plural: str) -> dict[str, Number]:
    table: dict[str, Number] = dict.fromkeys(singular.split(), "singular")
    return table | dict.fromkeys(plural.split(), "plural")


_SUBJECTS = _table(
    "he she it this that one each everyone everybody everything someone somebody something anyone"
    " anybody anything nobody nothing",
    "we you they these those both many several few people police",
)
_SUBJECTS["i"] = "I"
_DETERMINERS = _table(
    "a an one 1 each every another this that either neither",
    "these those both many several few fewer various numerous multiple two three four five six"
    " seven eight nine ten eleven twelve fifteen twenty thirty forty fifty hundred thousand",
)
_BY_TAG = _table("NN NNP", "NNS")
# Before "of", these have the number of the noun after it.
_PARTITIVES = frozenset("lot lots plenty most some all half rest majority percent %".split())
# And these may have either that or their own.
_GROUPS = frozenset("number couple group variety range series kind sort type pair bunch".split())
# And these need a plural after it.
_QUANTIFIERS = frozenset("one each both many several few two three four five".split())
_BE = {
    "am": {"I"}, "'m": {"I"}, "is": {"singular"}, "'s": {"singular"}, "are": {"plural"},
    "'re": {"plural"}, "be": set(), "was": {"I", "singular"}, "were": {"plural"},
}  # fmt: skip
_NUMBERS_BY_FORM = {"VBZ": {"singular"}, "VBP": {"I", "plural"}}
_LONGEST_SUBJECT = 7
# After these, "were" or a verb's base form may be a subjunctive.
_COUNTERFACTUAL = re.compile(r"if|unless|though|whether|rather|wish(e[sd])?|(suppos|imagin)(e|ing)")
_MANDATIVE = re.compile(
    r"lest|ask(s|ed)?|essential|important|necessary|vital|crucial"
    r"|(demand|insist|mandat|propos|recommend|request|requir|suggest)\w*"
)


def word_at(side: Parsed, index: int) -> str:
    return side.words[index].text.lower()


def predicate_of(side: Parsed, verb: int) -> int:
    """It returns the verb itself, or the head of an auxiliary or a copula."""
    is_auxiliary = side.parse.relations[verb].startswith(("aux", "cop"))
    return side.parse.heads[verb] if is_auxiliary else verb


def subject_of(side: Parsed, verb: int) -> tuple[str, range, Number | None] | None:
    """It returns the role, the words and the number of what a finite verb agrees with."""
    parse, predicate = side.parse, predicate_of(side, verb)
    auxiliaries, clause = side.dependents(predicate, "aux", "cop"), predicate
    subjects = side.dependents(clause, "nsubj", "csubj", "expl")
    if not subjects and parse.relations[clause] == "conj":
        clause = parse.heads[clause]
        subjects = [x for x in side.dependents(clause, "nsubj") if x < verb]
    subjects = [x for x in subjects if word_at(side, x) != "there"]
    before, after = [x for x in subjects if x < verb], [x for x in subjects if x > verb]
    if not (before or after):
        return None
    subject = before[-1] if before else after[0]
    if any(x < verb and (x > subject or not before) for x in auxiliaries):
        return None  # An earlier auxiliary is the one that agrees.
    word = word_at(side, subject)
    if parse.relations[clause] == "acl:relcl" and word in ("who", "which", "that"):
        return _antecedent(side, subject, parse.heads[clause])
    if parse.form(subject) == "WDT":
        return None  # A relative pronoun, whose number is that of some other word.
    return "subject", *_phrase(side, subject, coordinated=bool(before))


def _antecedent(side: Parsed, pronoun: int, noun: int) -> tuple[str, range, Number | None] | None:
    """It returns the noun right before the pronoun. Parsers often misattach a farther one."""
    words, number = _phrase(side, noun, coordinated=True)
    between = side.lower(range(words.stop, pronoun))
    if words.stop > pronoun or between not in ([], [","]):
        return None
    if between and word_at(side, pronoun) == "which" and number == "singular":
        return None  # It may stand for the whole clause.
    return "antecedent", words, number


def _phrase(side: Parsed, head: int, coordinated: bool) -> tuple[range, Number | None]:
    word, parse, own = word_at(side, head), side.parse, range(head, head + 1)
    if others := side.dependents(head, "conj"):
        both = range(_opening(side, head), others[-1] + 1)
        joined = [word_at(side, x) for x in side.dependents(others[-1], "cc")] in (["and"], ["et"])
        sure = coordinated and joined and 1 < len(both) <= _LONGEST_SUBJECT
        return both, "plural" if sure else None
    wholes = [x for x in side.dependents(head, "nmod") if _case(side, x) == ["of"]]
    if wholes and word in _PARTITIVES:
        whole, number = _phrase(side, wholes[0], coordinated)
        words = range(_opening(side, head), whole.stop)
        return words, number if 1 < len(words) <= _LONGEST_SUBJECT else None
    if wholes and word in _GROUPS and side.lower(range(_opening(side, head), head))[:1] == ["a"]:
        return own, None
    if parse.relations[head].startswith("csubj"):
        return own, "singular" if parse.form(head) == "VBG" else None
    if parse.pos(head) == "PROPN":
        parts = side.dependents(head, "flat", "compound", "amod")
        parts = [head, *(x for x in parts if side.words[x].text[0].isupper())]
        own = range(min(parts), max(parts) + 1)
    return own, number_of(side, head) or _SUBJECTS.get(word)


def _opening(side: Parsed, head: int) -> int:
    return min([head, *side.dependents(head, "det", "amod", "compound", "nummod", "nmod:poss")])


def _case(side: Parsed, noun: int) -> list[str]:
    return [word_at(side, index) for index in side.dependents(noun, "case")]


def number_of(side: Parsed, noun: int) -> Number | None:
    """It returns the noun's number by its tag, if its spelling bears that out."""
    word, number = word_at(side, noun), _BY_TAG.get(side.parse.form(noun))
    if not number or word in _SUBJECTS:
        return _SUBJECTS.get(word) if number else None
    if side.parse.pos(noun) == "PROPN":
        return None if word.endswith("s") else number
    known = base_forms(word).get("NOUN")
    inflected = set(known) != {word} if known else bool(re.search("[^isu]s$", word))
    return number if inflected == (number == "plural") else None


def fixes_agreement(wrong: str, right: str, number: Number) -> bool:
    """It returns whether the two verbs differ only in number, and only `right` suits it."""
    if wrong in _BE and right in _BE:
        same_tense = wrong.startswith("w") == right.startswith("w")
        return same_tense and number in _BE[right] - _BE[wrong]
    base, third = (wrong, right) if number == "singular" else (right, wrong)
    return third.endswith("s") and base in lemmas(third) - {third}


def may_be_subjunctive(side: Parsed, verb: int, right: str) -> bool:
    """Returns whether it may rightly not agree, as in "if it were" and "we ask that it be"."""
    wrong, before = word_at(side, verb), side.lower(range(verb))
    if wrong == "were":
        return right.lower() == "was" and any(map(_COUNTERFACTUAL.fullmatch, before))
    return wrong in lemmas(right.lower()) and any(map(_MANDATIVE.fullmatch, before))


def disagreements(side: Parsed) -> Iterator[tuple[int, int]]:
    """It yields the last word of each subject whose verb has the other number, and that verb."""
    for verb in range(len(side.words)):
        suits = _BE.get(word_at(side, verb)) or _NUMBERS_BY_FORM.get(side.parse.form(verb))
        if suits and (subject := subject_of(side, verb)):
            _, words, number = subject
            if number and number not in suits:
                yield words.stop - 1, verb


def disagreeing_verb(side: Parsed, noun: int) -> int | None:
    """It returns a verb that has the noun for its subject, but the other number."""
    if side.parse.relations[noun] == "conj":
        return None  # Joined nouns are plural, whatever its own number.
    return next((verb for subject, verb in disagreements(side) if subject == noun), None)


def quantifier_of(side: Parsed, noun: int) -> tuple[range, Number] | None:
    """It returns the nearest determiner or numeral that sets the noun's number, and that number."""
    if side.parse.relations[noun] == "compound":
        return None
    for index in reversed([x for x in side.dependents(noun, "det", "nummod", "amod") if x < noun]):
        word = word_at(side, index)
        if side.dependents(index, "conj"):
            return None
        if number := determiner_number(word):
            return range(index, index + 1), number
    head = side.parse.heads[noun]
    if word_at(side, head) in _QUANTIFIERS and side.dependents(noun, "case") == [head + 1]:
        return (range(head, head + 2), "plural") if word_at(side, head + 1) == "of" else None
    return None


def determiner_number(word: str) -> Number | None:
    # Four digits are more often a year.
    counts = re.fullmatch(r"[2-9]|[1-9]\d\d?|\d+(,\d\d\d)+", word)
    return "plural" if counts else _DETERMINERS.get(word)
