"""What an edit may never do, however sure the model is."""

import re
from collections.abc import Sequence

from gec_lsp.engines.english.edits.alignment import Change, Parsed
from gec_lsp.engines.english.edits.classifier import is_misinflected, is_move, letters
from gec_lsp.engines.english.filters.variation import is_variation
from gec_lsp.engines.english.lexicon.articles import other_article
from gec_lsp.engines.english.lexicon.spelling import Dictionary, is_close

# More words than this is a rewrite, not a correction.
LONGEST_EDIT = 4
# All that an edit may remove or write. Digits, quotation marks, brackets and symbols are not here.
_PLAIN = re.compile(r"[A-Za-z']*[A-Za-z]|[,.;:?!-]")
_NUMBERS = re.compile(
    "zero|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|hundred|thousand|[mb]illion"
    "|(thir|four|fif|six|seven|eigh|nine)teen|(twen|thir|for|fif|six|seven|eigh|nine)ty"
)
_NEGATION = re.compile(
    "no|not|n't|cannot|never|neither|none|nothing|nobody|nowhere|without|hardly|scarcely|barely"
    "|(do|does|did|ca|is|are|was|were|has|have|had|[cw]ould|should)nt"
)


def is_name(sentence: Parsed, index: int, dictionary: Dictionary) -> bool:
    word = sentence.words[index].text
    if word.islower() or not word[0].isalpha() or word == "I":
        return False
    return (
        sentence.parse.pos(index) == "PROPN"
        or any(character.isupper() for character in word[1:])
        or (index > 0 and not dictionary.knows(word.lower()))
    )


def is_allowed(
    change: Change,
    code: str,
    source: Parsed,
    target: Parsed,
    hidden: set[int],
    dictionary: Dictionary,
) -> bool:
    """`hidden` has the source's words that the model did not see as they are, such as stand-ins."""
    these, those = change
    wrong, right = source.texts(these), target.texts(those)
    removed = [i for i in these if source.words[i].text not in right]
    written = [word for word in right if word not in wrong]
    moved = is_move(source.lower(these), target.lower(those))
    if wrong == right or (max(len(these), len(those)) > LONGEST_EDIT and not moved):
        return False
    if hidden & set(these) or not all(map(_PLAIN.fullmatch, wrong + right)):
        return False
    if is_variation(change, source, target, dictionary):
        return False
    if _drops_negation(change, source, target):
        return False
    if any(is_name(source, index, dictionary) for index in removed):
        return False
    numbers = [[x for x in side if _NUMBERS.fullmatch(x.lower())] for side in (wrong, right)]
    if letters(numbers[0]) != letters(numbers[1]):
        return False
    if any(
        word.isalpha() and not dictionary.knows(word) and word not in ("ca", "wo")
        for word in written
    ):
        return False
    for word in (source.words[index].text for index in removed):
        unknown = word.isalpha() and not dictionary.knows(word)
        if unknown and letters([word]) not in letters(right) and not _explains(word, right):
            return False  # An unknown word may be mended, but not dropped or swapped for another.
        if any(dictionary.are_dialects(word, other) for other in written):
            return False
    if any(
        target.words[index].text in written and other_article(target, index, dictionary)
        for index in those
    ):
        return False
    if not these and these.start == len(source.words):
        return False  # A heading, a list item, or a sentence that is still being typed.
    return not _depends_on_hidden(change, code, source, hidden)


def _drops_negation(change: Change, source: Parsed, target: Parsed) -> bool:
    """A double negative may lose one, and a typo may be mended, as in "no" for "know"."""
    these, those = change
    written, kept = letters(target.texts(those)), target.lower(range(len(target.words)))
    return not any(map(_NEGATION.fullmatch, kept)) and any(
        _NEGATION.fullmatch(word) and letters([word]) not in written for word in source.lower(these)
    )


def _explains(unknown: str, right: Sequence[str]) -> bool:
    return is_close(unknown, "".join(right)) or any(
        is_close(unknown, word) or is_misinflected(unknown.lower(), word.lower()) for word in right
    )


def _depends_on_hidden(change: Change, code: str, source: Parsed, hidden: set[int]) -> bool:
    """The model cannot know the sound or the number of what it did not see."""
    parse, (these, _) = source.parse, change
    following = these.stop
    while following < len(source.words) and source.words[following].text in "\"'([":
        following += 1
    if code.endswith("DET"):
        return following in hidden or any(parse.heads[index] in hidden for index in these)
    if code != "R:VERB:SVA":
        return False
    verb = these[0]
    predicates = {verb, parse.heads[verb]} if parse.pos(verb) == "AUX" else {verb}
    return verb - 1 in hidden or any(
        parse.heads[index] in predicates and parse.relations[index].startswith("nsubj")
        for index in hidden
    )
