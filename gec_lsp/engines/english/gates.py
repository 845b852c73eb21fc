"""Which sentences, and which of their words, are worth the decoder's time."""

from collections.abc import Mapping, Sequence, Set
from typing import NamedTuple

from gec_lsp.engines.english.explain.agreement import disagreements
from gec_lsp.engines.english.propose.rules import by_rules
from gec_lsp.engines.english.score.evidence import logistic
from gec_lsp.engines.english.sentence import Decodable, Proposal
from gec_lsp.engines.english.sggec.subwords import Reading

# Entries of a pack's thresholds. Below the first, a sentence skips the upper layers and the
# decoder. Below the second, a word is copied unasked, unless it is beside one above.
GATE, LOCAL = "gate", "local"
# From this chance that a word is wrong, the decoder's second choice there is worth weighing.
_BOLD = 0.3


class Suspect(NamedTuple):
    sentence: Decodable
    reading: Reading
    by_rules: Sequence[Proposal]
    # The words that disagree by the parse. The head often passes a verb far from its subject.
    at_odds: Set[int]

    @classmethod
    def of(cls, sentence: Decodable, reading: Reading) -> "Suspect":
        at_odds = {word for pair in disagreements(sentence.source) for word in pair}
        return cls(sentence, reading, by_rules(sentence), at_odds)

    @property
    def suspicion(self) -> float:
        """The chance that its most suspect word is wrong, or 1 if a rule or the parse says so."""
        return 1.0 if self.by_rules or self.at_odds else logistic(max(self.sentence.suspicions))

    def places(self, thresholds: Mapping[str, float]) -> set[int] | None:
        """Of the tokens at which an edit may start. None for all."""
        if not thresholds.get(LOCAL):
            return None
        words = self._words(thresholds[LOCAL])
        return self._around(words.union(self.at_odds, *(x.words for x in self.by_rules)))

    def bold_places(self) -> set[int]:
        """None where a rule has found something, which explains the suspicion."""
        return set() if self.by_rules else self._around(self._words(_BOLD))

    def _words(self, least: float) -> set[int]:
        return {i for i, x in enumerate(self.sentence.suspicions) if logistic(x) >= least}

    def _around(self, words: set[int]) -> set[int]:
        end = len(self.reading.tokens)
        pieces = [*self.reading.pieces, (end - 1, end)]
        near = (piece for i in words for piece in pieces[max(0, i - 1) : i + 2])
        return {place for piece in near for place in range(*piece)}
