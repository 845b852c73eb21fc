"""The four steps from a sentence to its edits: propose, filter, score and explain."""

from collections.abc import Sequence

from gec_lsp.engines.english.filters.guards import is_allowed
from gec_lsp.engines.english.filters.rivals import settle
from gec_lsp.engines.english.propose import model
from gec_lsp.engines.english.score.weighing import Weighed, weigh
from gec_lsp.engines.english.sentence import Correction, Proposal, Sentence
from gec_lsp.engines.english.sggec.decoding import Decoding


def weighed_edits(
    sentence: Sentence, by_rules: Sequence[Proposal], correction: Correction | None
) -> Decoding[list[Weighed]]:
    """In order, and ready for `explain`. `correction` is the model's, if it made one."""
    proposed = model.propose(sentence, correction) if correction else ()
    allowed = [proposal for candidate, proposal in proposed if is_allowed(candidate)]
    return weigh(sentence, settle(sentence, allowed, by_rules))
