"""Judging the one fix that a rule proposes."""

from collections.abc import Callable

from gec_lsp.engines.english.score.evidence import Opinion, margin, rule_evidence
from gec_lsp.engines.english.sentence import Judgement, Proposal


def judge_with(rule: str, odds: float) -> Callable[[Proposal, Opinion], Judgement]:
    """The model adds its opinion to the rule's log-odds."""

    def judge(proposal: Proposal, opinion: Opinion) -> Judgement:
        found = rule_evidence(rule, odds + margin(opinion), opinion.options[0], opinion)
        return Judgement([*proposal.options], proposal.code, found)

    return judge
