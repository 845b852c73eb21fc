"""An edit: one correction that an engine proposes for a sentence."""

from dataclasses import dataclass
from typing import Literal, get_args

# Each names one of a pack's thresholds on an edit's confidence.
Sensitivity = Literal["low", "normal", "high"]
SENSITIVITIES: tuple[Sensitivity, ...] = get_args(Sensitivity)
# Below this confidence, a message says what may be wrong, and does not state why.
SURE = 0.8


@dataclass(frozen=True)
class Edit:
    """Offsets are into the sentence. An insertion has `start == end`."""

    start: int
    end: int
    replacements: tuple[str, ...]  # Best first. There may be none.
    code: str
    message: str
    confidence: float
    chinese_message: str = ""  # For a reader of Chinese, if the engine has one.
    # If it is for some writers alone: "american", "british", "simplified" or "traditional".
    dialect: str = ""
    # The words that the message names as calling for the fix. The range is empty if there are none.
    governor_start: int = 0
    governor_end: int = 0
    # The word that it takes for a typo, if that may as well be a term that no dictionary has.
    term: str = ""
    # Whether its first replacement almost never harms, so it may be applied unreviewed.
    safe: bool = False
