"""An edit writes no unknown word, and keeps the letters of those that it finds.

The model's guess at a typo counts only as one of the options in `propose/typos.py`.
"""

from gec_lsp.engines.english.edits.candidate import Candidate
from gec_lsp.engines.english.edits.classifier import is_misinflected, letters
from gec_lsp.engines.english.lexicon.channel import is_unknown
from gec_lsp.engines.english.lexicon.spelling import SHORTEST, is_close


def allows(edit: Candidate) -> bool:
    return _only_capitalises(edit) or _keeps_to_known_words(edit)


def allows_capitals(edit: Candidate) -> bool:
    """It returns false for capitals given to a term, such as "json", which T5 cannot judge."""
    return not _only_capitalises(edit) or _keeps_to_known_words(edit)


def _only_capitalises(edit: Candidate) -> bool:
    return len(edit.wrong) == 1 and edit.wrong == [x.lower() for x in edit.right]


def _keeps_to_known_words(edit: Candidate) -> bool:
    def is_unlisted(word: str) -> bool:
        return word.isalpha() and word not in ("ca", "wo") and not edit.dictionary.knows(word)

    written = (edit.target.words[index].text for index in edit.written)
    removed = [x for index in edit.removed if is_unlisted(x := edit.source.words[index].text)]
    if len(edit.wrong) == len(edit.right) == 1 and edit.dictionary.is_term(edit.wrong[0]):
        this, that = edit.wrong[0], edit.right[0]
        if (this + "s" == that or that + "s" == this) and edit.dictionary.is_term(that):
            return True  # A term has a number too.
    return not any(map(is_unlisted, written)) and all(_is_respelt(x, edit) for x in removed)


def _is_respelt(word: str, edit: Candidate) -> bool:
    if len(edit.wrong) > 1:
        return letters(edit.wrong) == letters(edit.right)  # A space in the wrong place.
    if word.islower() and edit.right == [word.capitalize()]:
        return not edit.dictionary.is_term(word)
    if not (is_unknown(word, edit.dictionary) or _is_short(word, edit)):
        return False
    fix = "".join(edit.right)
    return is_close(word, fix) or is_misinflected(word.lower(), fix.lower())


def _is_short(word: str, edit: Candidate) -> bool:
    """It returns whether it is too short for the spelling channel, and is no listed term."""
    return len(word) < SHORTEST and not edit.dictionary.is_term(word)
