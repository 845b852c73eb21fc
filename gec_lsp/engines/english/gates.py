"""Which sentences, and which of their words, are worth the decoder's time."""

from collections.abc import Mapping, Sequence, Set
from typing import NamedTuple

from gec_lsp.engines.english.evidence import logistic
from gec_lsp.engines.english.grammar.agreement import disagreements
from gec_lsp.engines.english.propose.rules import by_rules
from gec_lsp.engines.english.sentence import Proposal, T5Sentence
from gec_lsp.engines.english.sggec.subwords import Reading

# Entries of a pack's thresholds. Below the first, a sentence skips the upper layers and the
# decoder. Below the second, a word is copied unasked, unless it is beside one above.
GATE, LOCAL = "gate", "local"
# From this chance that a word is wrong, the decoder's second choice there is tried.
_SECOND_CHOICE_FROM = 0.3


class GatedSentence(NamedTuple):
    sentence: T5Sentence
    reading: Reading
    by_rules: Sequence[Proposal]
    # The words that disagree by the parse. The head often passes a verb far from its subject.
    disagreeing: Set[int]

    @classmethod
    def of(cls, sentence: T5Sentence, reading: Reading) -> "GatedSentence":
        disagreeing = {word for pair in disagreements(sentence.source) for word in pair}
        return cls(sentence, reading, by_rules(sentence), disagreeing)

    @property
    def suspicion(self) -> float:
        """It returns the top chance that a word is wrong, or 1 if a rule or the parse objects."""
        return 1.0 if self.by_rules or self.disagreeing else logistic(max(self.sentence.suspicions))

    def editable_positions(self, thresholds: Mapping[str, float]) -> set[int] | None:
        """It returns the tokens at which an edit may start, or None for all."""
        if not thresholds.get(LOCAL):
            return None
        words = self._words(thresholds[LOCAL])
        return self._around(words.union(self.disagreeing, *(x.words for x in self.by_rules)))

    def second_choice_positions(self) -> set[int]:
        """It returns the tokens at which to try a second choice. A rule's finding leaves none."""
        return set() if self.by_rules else self._around(self._words(_SECOND_CHOICE_FROM))

    def _words(self, least: float) -> set[int]:
        return {i for i, x in enumerate(self.sentence.suspicions) if logistic(x) >= least}

    def _around(self, words: set[int]) -> set[int]:
        end = len(self.reading.tokens)
        pieces = [*self.reading.pieces, (end - 1, end)]
        near = (piece for i in words for piece in pieces[max(0, i - 1) : i + 2])
        return {place for piece in near for place in range(*piece)}
