"""An edit's confidence, by a pack's logistic model over its evidence."""

from collections.abc import Mapping

from gec_lsp.engines.english.evidence import (
    AMBIGUOUS,
    OPTIONAL_COMMA,
    PRIOR,
    RISKY,
    SMALL,
    Evidence,
    logistic,
)


def confidence(found: Evidence, weights: Mapping[str, float], comma_cap: float = 1.0) -> float:
    """It returns the chance that the edit is right. An optional comma gets `comma_cap` at most."""
    learnt = sum(weights.get(name, 0.0) * value for name, value in found.items())
    return min(
        logistic(found.get(PRIOR, 0.0) + learnt), comma_cap if OPTIONAL_COMMA in found else 1.0
    )


def may_be_safe(found: Evidence) -> bool:
    return SMALL in found and RISKY not in found and not found.get(AMBIGUOUS)
