"""Mistakes, and their encoding as sequence tags."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from gec_lsp.core.text import Span, replace

# Redundant, missing, selection and disorder, as in the paper; and a wrong character.
Kind = Literal["R", "M", "S", "D", "C"]
SPANNING: tuple[Kind, ...] = ("R", "S", "D")
# A span's tags say whether it is a Unit, or Begins, is Inside or Ends here.
GRAMMAR_TAGS = ("O", "M", *(f"{kind}-{place}" for kind in SPANNING for place in "UBIE"))
# Said alike, and the commonest typo of all.
PARTICLES = frozenset("的地得")


class Mistake(NamedTuple):
    """A missing word has `start == end`. `fix` replaces the span, if it is known."""

    start: int
    end: int
    kind: Kind
    fix: str | None = None

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)

    def shifted(self, by: int) -> "Mistake":
        return self._replace(start=self.start + by, end=self.end + by)


class Correction(NamedTuple):
    fixes: tuple[str, ...]  # Best first.
    reason: str  # Its name in messages.py. If it is empty, the kind of mistake is the reason.
    word: Span  # The whole word that the fix is in.
    term: Span | None = None  # What it takes for a slip, if that may as well be a rare word.
    simplified_only: bool = False
    always_wrong: bool = False  # What was written is a mistake wherever it stands.


class Suspect(NamedTuple):
    """A mistake that a tagger found, with the probability of that kind at that span."""

    start: int
    end: int
    kind: Kind
    confidence: float
    correction: Correction | None = None  # Only a pack with a judge knows it by now.

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)

    def touches(self, other: "Suspect") -> bool:
        """It returns whether they overlap. A gap counts as the character after it."""
        return self.start < max(other.end, other.start + 1) and other.start < max(
            self.end, self.start + 1
        )


def grammar_tags(length: int, mistakes: Iterable[Mistake]) -> list[str]:
    """It returns a tag for each character and the end. The shortest of overlapping spans wins."""
    tags = ["O"] * (length + 1)
    for start, end, kind, _ in sorted(mistakes, key=lambda x: max(x.end - x.start, 1.5)):
        if kind != "C" and set(tags[start : max(end, start + 1)]) == {"O"}:
            places = "U" if end - start == 1 else f"B{'I' * (end - start - 2)}E"
            new = ["M"] if kind == "M" else [f"{kind}-{place}" for place in places]
            tags[start : start + len(new)] = new
    return tags


def spelling_tags(length: int, mistakes: Iterable[Mistake]) -> list[str]:
    wrong = {mistake.start for mistake in mistakes if mistake.kind == "C"}
    return ["C" if index in wrong else "O" for index in range(length + 1)]


def corrected(text: str, mistakes: Sequence[Mistake]) -> str | None:
    """It returns the text with the fixes applied, or None if one is unknown or two overlap."""
    spans = sorted(mistake.span for mistake in mistakes)
    fixes = [(x.span, x.fix) for x in mistakes if x.fix is not None]
    if len(fixes) < len(spans) or any(a.end > b.start for a, b in pairwise(spans)):
        return None
    return replace(text, fixes)
