"""Joining one-word changes into the smallest edits that each stand alone."""

from collections.abc import Sequence

from gec_lsp.engines.english.edits.alignment import Change, Parsed
from gec_lsp.engines.english.edits.classifier import classify, is_move, is_punctuation, letters

# The most words that one edit may put in another order, or join, or split.
LONGEST_MOVE = 6
# A change of these kinds may be one of a subject's number, which its verb then follows.
_SUBJECTS = ("NOUN:NUM", "PRON", "DET")


def merge(
    changes: Sequence[Change], source: Parsed, target: Parsed, are_tagged: bool = False
) -> list[Change]:
    """It returns the merged changes. Those of a tagger are joined only for a known reason."""
    merged: list[Change] = []
    last = None
    for unit in _units(changes, source, target):
        touch = last and last.source.stop == unit.source.start
        if last and touch and _depend(last, unit, source, target, are_tagged):
            merged[-1] = merged[-1].through(unit)
        else:
            merged.append(unit)
        last = unit
    return merged


def _units(changes: Sequence[Change], source: Parsed, target: Parsed) -> list[Change]:
    """It returns the changes, as one where they together only move, join or split words."""
    units, first = [], 0
    while first < len(changes):
        last = first
        for later in range(first + 1, len(changes)):
            whole = changes[first].through(changes[later])
            these, those = source.lower(whole.source), target.lower(whole.target)
            if max(len(these), len(those)) > LONGEST_MOVE:
                break
            respaced = letters(these) == letters(those) and not set(these) & set(those)
            if is_move(these, those) or respaced:
                last = later
                break
        units.append(changes[first].through(changes[last]))
        first = last + 1
    return units


def _depend(
    first: Change, second: Change, source: Parsed, target: Parsed, are_tagged: bool
) -> bool:
    """It returns whether one of two neighbouring changes makes no sense without the other."""

    def texts(change: Change) -> list[str]:
        return source.lower(change.source) + target.lower(change.target)

    def only_case_or_space(change: Change) -> bool:
        return source.lower(change.source) == target.lower(change.target)

    def punctuation(change: Change) -> bool:
        return all(map(is_punctuation, texts(change)))

    # A capital or a space that comes and goes with the word or the mark before it.
    if only_case_or_space(second) and (
        not (first.source and first.target)
        or punctuation(first)
        or source.texts(second.source) == target.texts(second.target)
    ):
        return True
    # The hyphens of "step-by-step" come or go together.
    if texts(second) == ["-"] and only_case_or_space(first):
        sides = zip((source, target), first, strict=True)
        return any(side.texts(range(at.start))[-1:] == ["-"] for side, at in sides)
    if any(text.startswith(("'", "n't")) for text in texts(second)):
        return True
    if punctuation(first) or punctuation(second):
        return False
    kinds = [classify(change, source, target).partition(":")[2] for change in (first, second)]
    if set(texts(first)) == {"a", "an"}:  # It follows the sound of the next word.
        return len(texts(second)) != 2 or len({text[0] for text in texts(second)}) > 1
    if "ORTH" in kinds:
        return False
    if kinds == ["DET", "NOUN:NUM"] or (kinds[0] in _SUBJECTS and kinds[1] == "VERB:SVA"):
        return True
    if all(kind.startswith(("VERB", "CONTR")) for kind in kinds):
        return True
    if kinds[1] == "VERB:FORM" and "to" in texts(first):
        return True
    if are_tagged:  # A word taken out and another put in are one replacement.
        return not (first.source or second.target) or not (first.target or second.source)
    return not all(
        kind in ("DET", "PREP") or (change.source and change.target and kind != "OTHER")
        for change, kind in zip((first, second), kinds, strict=True)
    )
