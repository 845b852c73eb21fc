"""The table of rules. A new one is a module with `propose`, and a row here."""

from gec_lsp.engines.english.propose import (
    articles,
    comparatives,
    confusables,
    dates,
    phrasal,
    phrases,
    pronouns,
    repeats,
    typos,
)
from gec_lsp.engines.english.sentence import Proposal, Sentence

# Where two propose an edit of the same words, the earlier one wins.
RULES = {
    "repeats": repeats.propose,
    "phrases": phrases.propose,
    "articles": articles.propose,
    "phrasal": phrasal.propose,
    "confusables": confusables.propose,
    "comparatives": comparatives.propose,
    "dates": dates.propose,
    "pronouns": pronouns.propose,
    "typos": typos.propose,
}


def by_rules(sentence: Sentence) -> list[Proposal]:
    """It returns the rules' proposals, and notes in the sentence which rules made any."""
    found = {name: [*rule(sentence)] for name, rule in RULES.items() if name not in sentence.off}
    sentence.fired.update(name for name, proposals in found.items() if proposals)
    return [proposal for proposals in found.values() for proposal in proposals]
