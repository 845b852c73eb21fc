"""An edit leaves names alone."""

from gec_lsp.engines.english.edits.alignment import Parsed
from gec_lsp.engines.english.edits.candidate import Candidate
from gec_lsp.engines.english.lexicon.spelling import Dictionary


def allows(edit: Candidate) -> bool:
    return not any(is_name(edit.source, index, edit.dictionary) for index in edit.removed)


def is_name(sentence: Parsed, index: int, dictionary: Dictionary) -> bool:
    word = sentence.words[index].text
    if word.islower() or not word[0].isalpha() or word == "I":
        return False
    return (
        sentence.parse.pos(index) == "PROPN"
        or any(character.isupper() for character in word[1:])
        or (index > 0 and not dictionary.knows(word.lower()))
    )
