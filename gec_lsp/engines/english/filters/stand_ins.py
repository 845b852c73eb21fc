"""The model cannot know the sound or the number of what it did not see."""

from gec_lsp.engines.english.edits.alignment import Parsed
from gec_lsp.engines.english.edits.candidate import Candidate
from gec_lsp.engines.english.grammar import agreement


def allows(edit: Candidate) -> bool:
    if edit.code.endswith("DET"):
        return not _determines_hidden(edit)
    return edit.code != "R:VERB:SVA" or _has_plain_subject(edit)


def _determines_hidden(edit: Candidate) -> bool:
    words, these = edit.source.words, edit.change.source
    following = these.stop
    while following < len(words) and words[following].text in "\"'([":
        following += 1
    noun = {edit.source.parse.heads[index] for index in these}
    if not these and edit.right[0].lower() == "the" and following + 1 < len(words):
        # It has no sound to suit, and a plain noun may follow the code, as in "the `id` field".
        following += following in edit.hidden and edit.source.parse.pos(following + 1) == "NOUN"
    return following in edit.hidden or not edit.hidden.isdisjoint(noun)


def _has_plain_subject(edit: Candidate) -> bool:
    """It returns whether plain words show the subject's number, as in "the vectors `u` and `v`"."""
    source, verb, hidden = edit.source, edit.change.source[0], edit.hidden
    subjects = source.dependents(agreement.predicate_of(source, verb), "nsubj")
    found = agreement.subject_of(source, verb)
    involved = {verb - 1, *subjects, *(found[1] if found else ())}
    if hidden.isdisjoint(involved):
        return True
    if len(edit.wrong) != 1 or len(edit.right) != 1:
        return False
    is_told = found and (hidden.isdisjoint(found[1]) or "and" in source.lower(found[1]))
    number = found[2] if found and is_told else None
    if not number and subjects:
        number = _label(source, subjects[-1], edit)
    verbs = edit.wrong[0].lower(), edit.right[0].lower()
    return bool(number and agreement.fixes_agreement(*verbs, number))


def _label(source: Parsed, subject: int, edit: Candidate) -> agreement.Number | None:
    """It returns the number of the noun right before the code, or right after it."""
    noun = subject - (subject in edit.hidden)
    if noun < 0 or noun in edit.hidden or source.parse.pos(noun) != "NOUN":
        return None
    joined = any(source.dependents(x, "conj") for x in (noun, noun + 1))
    number = agreement.number_of(source, noun)
    return None if joined and number == "singular" else number
