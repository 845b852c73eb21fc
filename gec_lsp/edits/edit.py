"""What an engine says about a sentence."""

from dataclasses import dataclass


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
