"""Which fixes may be made unseen."""

from gec_lsp.engines.chinese.evidence import QUOTED
from gec_lsp.engines.chinese.remedies import CERTAIN
from gec_lsp.engines.chinese.tags import PARTICLES, Suspect

# The reasons of what is wrong wherever it stands. The table of contexts is too often mistaken,
# and a nonstandard form may be the writer's choice.
_LISTED = {"words", "idioms", "simplified", "traditional"}


def is_safe(text: str, suspect: Suspect, threshold: float | None) -> bool:
    """Returns whether a table is sure of it, or it reaches the pack's threshold and is slight.

    However sure the model is of another character, that may turn a term into a common word.
    """
    remedy = suspect.remedy
    if not remedy or remedy.term:
        return False
    if QUOTED.fullmatch(text[max(0, remedy.word.start - 1) : remedy.word.end + 1]):
        return False  # A word alone in quotes may be spelt so on purpose.
    if remedy.reason in _LISTED and suspect.confidence >= CERTAIN:
        return True
    is_slight = remedy.reason == "doubled" or {suspect.span.of(text), remedy.fixes[0]} <= PARTICLES
    return is_slight and threshold is not None and suspect.confidence >= threshold
