"""The table of rules. A new one is a module with `propose`, and a row here."""

from gec_lsp.engines.english.propose import (
    articles,
    confusables,
    dates,
    phrasal,
    pronouns,
    repeats,
    typos,
)
from gec_lsp.engines.english.sentence import Proposal, Sentence

# Where two propose an edit of the same words, the earlier one wins.
RULES = (
    repeats.propose,
    articles.propose,
    phrasal.propose,
    confusables.propose,
    dates.propose,
    pronouns.propose,
    typos.propose,
)


def by_rules(sentence: Sentence) -> list[Proposal]:
    """They need no decoder, and a sentence that has one passes the gate."""
    return [proposal for propose in RULES for proposal in propose(sentence)]
