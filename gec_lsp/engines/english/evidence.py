"""An edit's features. Packs store their calibration's weights under these names."""

import math
from typing import NamedTuple

Evidence = dict[str, float]

# The entry that counts as it is, beside what a pack's weights add.
PRIOR = "prior"
# It marks a tagger's own edit, whose prior is the chance of its tags.
TAGGED = "tagged"
# It is 1 if the tagger's decoder wrote the edit.
DECODED = "decoded"
# It is 1 if another fix may as well be the right one. Such an edit is never safe.
AMBIGUOUS = "rivalled"
# It marks a comma that many editors would leave out. In a pack's thresholds, it is their cap.
OPTIONAL_COMMA = "taste"
# It marks an edit that takes out or replaces a content word. A wrong one changes the meaning.
CONTENT = "content word"
# It marks an edit of small words, endings or marks alone. The surest of those are safe.
SMALL = "small"
# It marks a kind of edit that harms too often to be safe, however sure. It gets no weight.
RISKY = "risky"

# The log-odds against a writer's meaning the article that the next word's sound contradicts.
_SOUND = 6.0


class ModelScores(NamedTuple):
    """What the model makes of one proposal."""

    options: list[float]  # The log-probability of the text with each.
    without: float  # And of the text as it stands.
    suspicion: float  # The detection head's log-odds that the words are wrong.


def logistic(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2


def log_odds(chance: float) -> float:
    chance = min(max(chance, 1e-4), 1 - 1e-4)
    return math.log(chance / (1 - chance))


def code_evidence(code: str) -> Evidence:
    operation, _, kind = code.partition(":")
    return dict.fromkeys([code, f"{operation}:*", f"*:{kind.partition(':')[0]}"], 1.0)


def _squash(value: float) -> float:
    return math.copysign(math.log1p(abs(value)), value)


def evidence(code: str, with_edit: float, without: float, suspicion: float) -> Evidence:
    """It returns the features of a model's edit, from the text's log-probabilities."""
    return {
        "bias": 1.0,
        "margin": _squash(with_edit - without),
        "certainty": _squash(with_edit),
        "suspicion": suspicion / 4,
        **code_evidence(code),
    }


def sound_evidence(code: str, with_edit: float, without: float, suspicion: float) -> Evidence:
    """It returns the features of an edit of "a" or "an" that the next word's sound asks for.

    The model says whether an indefinite article belongs here, and the sound says which. So the
    chance of either counts for the edit, even in a pack that has no weight for "sound". The
    detection head cannot hear a word, so it may speak for the edit but not against it.
    """
    either = max(with_edit, without) + math.log1p(math.exp(-abs(with_edit - without)))
    return evidence(code, either, without - _SOUND, max(0.0, suspicion)) | {"sound": 1.0}


def rule_evidence(rule: str, odds: float, with_edit: float, model: ModelScores) -> Evidence:
    """It returns the features of a rule's edit. Its own log-odds make it work in any pack."""
    return {
        PRIOR: odds,
        rule: 1.0,
        f"{rule} margin": _squash(with_edit - model.without),
        f"{rule} suspicion": model.suspicion / 4,
    }


def margin(model: ModelScores) -> float:
    """It returns how much the model prefers the first option, as log-odds that a rule can add."""
    return _squash(model.options[0] - model.without)
