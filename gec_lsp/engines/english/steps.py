"""The four steps from a sentence to its edits: propose, filter, score and explain."""

from collections.abc import Sequence
from typing import NamedTuple

from gec_lsp.core.stand_ins import StandIn
from gec_lsp.engines.english.edits.words import Word
from gec_lsp.engines.english.filters.guards import is_allowed
from gec_lsp.engines.english.filters.rivals import settle
from gec_lsp.engines.english.propose import model
from gec_lsp.engines.english.score.weighing import Weighed, weigh
from gec_lsp.engines.english.sentence import Correction, Decodable, Proposal, Sentence
from gec_lsp.engines.english.sggec.decoding import Decoding


class Asked(NamedTuple):
    """An English sentence, as a corrector of either design gets it."""

    text: str
    words: list[Word]
    stand_ins: Sequence[StandIn]


class Checked(NamedTuple):
    sentence: Sentence
    found: Sequence[Weighed]
    suspicion: float  # The chance that it has a mistake, which the gate goes by.


def weighed_edits(
    sentence: Decodable, by_rules: Sequence[Proposal], correction: Correction | None
) -> Decoding[list[Weighed]]:
    """In order, and ready for `explain`. `correction` is the model's, if it made one."""
    proposed = model.propose(sentence, correction) if correction else ()
    allowed = [proposal for candidate, proposal in proposed if is_allowed(candidate, sentence)]
    return weigh(sentence, settle(sentence, allowed, by_rules))
