"""What an engine says about a sentence."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Edit:
    """Offsets are into the sentence. An insertion has `start == end`."""

    start: int
    end: int
    replacements: tuple[str, ...]  # Best first.
    code: str
    message: str
    confidence: float
