"""The ERRANT code of a change (Bryant et al. 2017), from our own parser's tags and arcs."""

import re
from collections.abc import Sequence
from functools import lru_cache

from rapidfuzz.distance import Prefix

from gec_lsp.engines.english.edits.alignment import Change, Parsed
from gec_lsp.engines.english.lexicon.inflection import base_forms

_CLASSES = {
    "ADJ": "ADJ", "ADP": "PREP", "ADV": "ADV", "AUX": "VERB", "CCONJ": "CONJ", "DET": "DET",
    "NOUN": "NOUN", "PART": "PART", "PRON": "PRON", "PROPN": "NOUN", "PUNCT": "PUNCT",
    "SCONJ": "PREP", "VERB": "VERB",
}  # fmt: skip
_CONTRACTIONS = {"'d", "'ll", "'m", "n't", "'re", "'s", "'ve"}
_PRESENT, _PARTICIPLES = {"VBZ", "VBP"}, {"VBG", "VBN"}


def is_punctuation(word: str) -> bool:
    return not any(character.isalnum() for character in word)


def letters(words: Sequence[str]) -> str:
    return "".join(words).lower().replace("-", "").replace("'", "")


def is_move(these: Sequence[str], those: Sequence[str]) -> bool:
    return these != those and sorted(these) == sorted(those)


@lru_cache(maxsize=4096)
def lemmas(word: str) -> frozenset[str]:
    """It returns the word's possible base forms, as any part of speech, and the word itself."""
    return frozenset([word, *(lemma for found in base_forms(word).values() for lemma in found)])


def _class(side: Parsed, index: int) -> str:
    return (
        "DET" if side.parse.form(index) == "PRP$" else _CLASSES.get(side.parse.pos(index), "OTHER")
    )


def classify(change: Change, source: Parsed, target: Parsed) -> str:
    these, those = change
    if len(these) + len(those) > 2 and source.lower(these)[-1:] == target.lower(those)[-1:]:
        # The last word differs only in case, because of what happens before it.
        return classify(Change(these[:-1], those[:-1]), source, target)
    if not these:
        return f"M:{_one_sided(target, those)}"
    if not those:
        return f"U:{_one_sided(source, these)}"
    return f"R:{_two_sided(source, these, target, those)}"


def classify_unknown(wrong: str, right: str) -> str:
    """It returns the code for correcting a word that is in no dictionary."""
    wrong, right = wrong.lower(), right.lower()
    if wrong == right.replace(" ", ""):
        return "R:ORTH"
    if is_misinflected(wrong, right):
        return "R:VERB:INFL" if wrong.endswith("ed") else "R:NOUN:INFL"
    return "R:SPELL"


def is_misinflected(wrong: str, right: str) -> bool:
    """It returns whether `wrong` gives a regular ending to an irregular word, as "goed" does."""
    stem = re.sub("(ed|s)$", "", wrong)
    irregular = not right.endswith(wrong[len(stem) :])
    return irregular and bool({stem, stem + "e", stem[:-1]} & lemmas(right))


def _one_sided(side: Parsed, indices: range) -> str:
    forms, classes = {side.parse.form(i) for i in indices}, {_class(side, i) for i in indices}
    if forms == {"POS"}:
        return "NOUN:POSS"
    if set(side.lower(indices)) <= _CONTRACTIONS:
        return "CONTR"
    if forms == {"TO"}:
        return "VERB:FORM"
    if all(side.parse.relations[i].startswith("aux") for i in indices):
        return "VERB:TENSE"
    if all(map(is_punctuation, side.texts(indices))):
        return "PUNCT"
    return (
        classes.pop() if len(classes) == 1 else "VERB" if classes == {"PART", "VERB"} else "OTHER"
    )


def _two_sided(source: Parsed, these: range, target: Parsed, those: range) -> str:
    wrong, right = source.lower(these), target.lower(those)
    if "".join(wrong) == "".join(right):
        return "ORTH"
    if is_move(wrong, right):
        return "WO"
    if "POS" in (source.parse.form(these[-1]), target.parse.form(those[-1])):
        return "NOUN:POSS"
    if letters(wrong) == letters(right):
        return "PUNCT" if "-" in wrong + right else "CONTR"
    if all(map(is_punctuation, wrong + right)):
        return "PUNCT"
    related = bool(lemmas(wrong[-1]) & lemmas(right[-1]))
    if len(wrong) == len(right) == 1:
        if related:
            return _inflection(source, these[0], target, those[0])
        if {*wrong, *right} & _CONTRACTIONS:
            return "CONTR"
        if Prefix.similarity(wrong[0], right[0]) >= max(4, min(len(wrong[0]), len(right[0])) - 2):
            return "MORPH"
    classes = {_class(source, i) for i in these} | {_class(target, i) for i in those}
    if source.pos(these) | target.pos(those) == {"AUX"} or (classes == {"VERB"} and related):
        return "VERB:TENSE"
    if len(classes) == 1:
        return classes.pop()
    if classes <= {"PART", "PREP", "VERB"} and "VERB" in classes:
        return "VERB:FORM" if related else "VERB"
    if classes == {"PART", "PREP"}:
        return "PART"
    if related and {wrong[0], right[0]} & {"more", "most"}:
        return "ADJ:FORM"
    return "NOUN:NUM" if related and classes == {"DET", "NOUN"} else "OTHER"


def _inflection(source: Parsed, this: int, target: Parsed, that: int) -> str:
    """It returns the type for two forms of one word. It trusts the correction's tag most."""
    wrong, right = source.words[this].text.lower(), target.words[that].text.lower()
    kind, before, after = _class(target, that), source.parse.form(this), target.parse.form(that)
    if kind == "NOUN" and (after.endswith("S") or wrong.endswith("s") or before.endswith("S")):
        return "NOUN:NUM"
    if kind == "ADJ" and {before, after} & {"JJR", "JJS"}:
        return "ADJ:FORM"
    if kind != "VERB":
        return kind if kind in ("DET", "PRON") else "MORPH"
    if {wrong, right} == {"was", "were"}:
        return "VERB:SVA"
    if after in _PRESENT and (before in _PRESENT or before not in {"VBD", *_PARTICIPLES}):
        return "VERB:SVA"
    if before not in _PARTICIPLES and after in {"VBD", "MD", *_PRESENT}:
        return "VERB:TENSE"
    return "VERB:FORM"
