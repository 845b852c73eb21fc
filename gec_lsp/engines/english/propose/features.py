"""What kind of edit the model has proposed, beyond its code, as features for the calibration."""

import re

from rapidfuzz.distance import OSA

from gec_lsp.engines.english.edits.candidate import Candidate
from gec_lsp.engines.english.edits.classifier import lemmas, letters
from gec_lsp.engines.english.evidence import CONTENT, OPTIONAL_COMMA, RISKY, SMALL, Evidence
from gec_lsp.engines.english.grammar import agreement

_CONJUNCTIONS = frozenset("and or but so yet nor because while whereas".split())
# After an opener of up to so many words, a comma is optional.
_SHORT_OPENER = 5
_LEXICAL = ("NOUN", "VERB", "ADJ", "ADV", "OTHER")
_CONTENT_CLASSES = ("NOUN", "PROPN", "VERB", "AUX", "ADJ", "ADV")
# A name is well known if so many documents of the training prose have it.
_KNOWN_NAME = 3
_ENDINGS = ".?!:"
# The words that may come and go without a change of meaning.
_SMALL_WORDS = frozenset("a an the , ; -".split())
_ENDING_CODES = ("R:VERB:SVA", "R:VERB:FORM")
_ARTICLES = frozenset("a an the".split())
_ASIDE = "(for example|for instance|of course|in fact|however|therefore|though)"


def edit_features(edit: Candidate) -> Evidence:
    wrong, right, (these, _) = letters(edit.wrong), letters(edit.right), edit.change
    one_for_one = len(edit.wrong) == len(edit.right) == 1
    unrelated = one_for_one and not lemmas(wrong) & lemmas(right)
    # Packs store their weights under these names.
    found = {
        OPTIONAL_COMMA: _is_optional_comma(edit),
        CONTENT: _removes_content_word(edit),
        SMALL: _is_small(edit),
        # A verb may agree with another noun than the model thinks, or its noun may be the slip.
        RISKY: edit.code in _ENDING_CODES or _is_risky_article(edit) or _is_half_a_pair(edit),
        "hyphen": "-" in edit.wrong + edit.right,
        # A name in small letters may be a command. Of a rare one, the model cannot know.
        "rare name": is_a_names_capital(edit) and edit.dictionary.count(wrong) < _KNOWN_NAME,
        "fragment": edit.source.words[-1].text not in _ENDINGS,
        "beside code": not edit.hidden.isdisjoint((these.start - 1, these.stop)),
        "first word": these.start == 0,
        "several words": any(_whole_words(side) > 1 for side in (edit.wrong, edit.right)),
        "same letters": wrong == right,
        "alike": unrelated and OSA.distance(wrong, right) <= 1 + (len(wrong) > 4),
        "unlike": unrelated and OSA.distance(wrong, right) > 2,
        "the": "the" in (wrong, right) and not one_for_one,
        "at odds": one_for_one and _fixes_agreement(edit),
    }
    return {name: 1.0 for name, holds in found.items() if holds}


def is_a_names_capital(edit: Candidate) -> bool:
    wrong, right = "".join(edit.wrong), "".join(edit.right)
    return edit.change.source.start > 0 and wrong == right.lower() != right and len(wrong) > 1


def _is_small(edit: Candidate) -> bool:
    """It returns whether the edit keeps the meaning, which one of number or tense may not."""
    wrong, right = ([word.lower() for word in side] for side in (edit.wrong, edit.right))
    if edit.code in _ENDING_CODES and len(wrong) == len(right) == 1:
        return True
    if edit.code == "M:VERB:FORM" or {*wrong, *right} in ({"its", "it", "'s"}, {"then", "than"}):
        return True
    kept = [[word for word in side if word not in _SMALL_WORDS] for side in (wrong, right)]
    return wrong != right and "".join(kept[0]) == "".join(kept[1])


def _is_risky_article(edit: Candidate) -> bool:
    """It returns whether an article goes, or comes where it may change the meaning.

    A noun that stands alone may be a parameter's name, and "a few" is not "few".
    """
    if edit.code != "M:DET":
        return any(edit.source.words[x].text.lower() in _ARTICLES for x in edit.removed)
    after, (words, parse) = edit.change.target.stop, edit.target
    is_alone = parse.heads[after - 1] == after and parse.pos(after) == "NOUN"
    return is_alone or any(x.text.lower() in ("few", "little") for x in words[after : after + 1])


def _is_half_a_pair(edit: Candidate) -> bool:
    """It returns whether the edit is of a comma at an aside that has none on its other side."""
    words, these = edit.source.lower(range(len(edit.source.words))), edit.change.source
    around = " ".join([*words[: these.start], "\n", *words[these.stop :]])
    is_open = re.search(rf"\w {_ASIDE} \n|\n {_ASIDE} \w", around)
    return edit.wrong + edit.right == [","] and bool(is_open)


def _whole_words(words: list[str]) -> int:
    """It returns the number of words, without endings such as "'s"."""
    return sum("'" not in word for word in words)


def _removes_content_word(edit: Candidate) -> bool:
    """It returns whether a noun, verb, adjective or adverb goes, and not only its ending."""
    kind = edit.code.partition(":")[2]
    short, long = sorted(map(letters, (edit.wrong, edit.right)), key=len)
    is_lexical = kind in _LEXICAL or (kind == "MORPH" and not long.startswith(short[:-1]))
    parse = edit.source.parse
    removed = (x for x in edit.removed if parse.form(x) != "WRB")  # "How" is no word of content.
    return is_lexical and any(parse.pos(x) in _CONTENT_CLASSES for x in removed)


def _is_optional_comma(edit: Candidate) -> bool:
    """It returns whether the edit is of a comma after a short opener, or before a conjunction."""
    if edit.wrong + edit.right != [","]:
        return False
    these = edit.change.source
    following = edit.source.lower(range(len(edit.source.words)))[these.stop :][:1]
    opener = [word for word in edit.source.texts(range(these.start)) if word[0].isalnum()]
    is_short = len(opener) <= _SHORT_OPENER and not edit.wrong
    return is_short or not _CONJUNCTIONS.isdisjoint(following)


def _fixes_agreement(edit: Candidate) -> bool:
    """It returns whether the edit ends a disagreement that the parse shows, at either end."""
    if edit.code == "R:NOUN:NUM":
        return agreement.disagreeing_verb(edit.source, edit.change.source[0]) is not None
    found = edit.code == "R:VERB:SVA" and agreement.subject_of(edit.source, edit.change.source[0])
    verbs = edit.wrong[0].lower(), edit.right[0].lower()
    return bool(found and found[2] and agreement.fixes_agreement(*verbs, found[2]))
