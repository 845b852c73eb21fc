"""Deciding which fixes are safe to apply without review."""

from gec_lsp.engines.chinese.evidence import QUOTED
from gec_lsp.engines.chinese.tags import PARTICLES, Suspect


def is_safe(text: str, suspect: Suspect, threshold: float | None) -> bool:
    """It returns whether a table is sure of the fix, or it is slight and reaches the threshold.

    However sure the model is of another character, that may turn a term into a common word.
    """
    correction = suspect.correction
    if not correction or correction.term:
        return False
    if QUOTED.fullmatch(text[max(0, correction.word.start - 1) : correction.word.end + 1]):
        return False  # A word alone in quotes may be spelt so on purpose.
    is_slight = (
        correction.reason == "doubled" or {suspect.span.of(text), correction.fixes[0]} <= PARTICLES
    )
    is_sure = threshold is not None and suspect.confidence >= threshold
    return correction.always_wrong or (is_slight and is_sure)
