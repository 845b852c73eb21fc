"""Which sentences, and which of their words, are worth the decoder's time."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from gec_lsp.engines.english.score.evidence import logistic
from gec_lsp.engines.english.sentence import Proposal, Sentence
from gec_lsp.engines.english.sggec.subwords import Reading

# Entries of a pack's thresholds. Below the first, a sentence skips the upper layers, and below the
# second the decoder. Below the third, a word is copied unasked, unless it is beside one above.
GATE, REVIEW, LOCAL = "gate", "review", "local"
# From this chance of the review head's, the decoder's second choice at a word is worth weighing.
_BOLD = 0.25


class Suspicion(NamedTuple):
    """By each head, the chance that a sentence's most suspect word is wrong.

    It is 1 if a rule has found something, or if the head has not run.
    """

    gate: float = 1.0
    review: float = 1.0


class Suspect(NamedTuple):
    sentence: Sentence
    reading: Reading
    by_rules: Sequence[Proposal]

    @property
    def suspicion(self) -> Suspicion:
        heads = () if self.by_rules else (self.sentence.suspicions, self.sentence.reviews)
        return Suspicion(*(logistic(max(odds)) for odds in heads if odds))

    def places(self, thresholds: Mapping[str, float]) -> set[int] | None:
        """Of the tokens at which an edit may start. None for all."""
        if not thresholds.get(LOCAL):
            return None
        odds = self.sentence.reviews or self.sentence.suspicions
        words = {i for i, x in enumerate(odds) if logistic(x) >= thresholds[LOCAL]}
        return self._around(words.union(*(x.words for x in self.by_rules)))

    def bold_places(self) -> set[int]:
        """None where a rule has found something, which explains the suspicion."""
        words = {i for i, x in enumerate(self.sentence.reviews) if logistic(x) >= _BOLD}
        return set() if self.by_rules else self._around(words)

    def _around(self, words: set[int]) -> set[int]:
        end = len(self.reading.tokens)
        pieces = [*self.reading.pieces, (end - 1, end)]
        near = (piece for i in words for piece in pieces[max(0, i - 1) : i + 2])
        return {place for piece in near for place in range(*piece)}
