"""Judging the one fix that a rule proposes."""

from collections.abc import Callable

from gec_lsp.engines.english.evidence import ModelScores, margin, rule_evidence
from gec_lsp.engines.english.sentence import Judgement, Proposal


def judge_with(rule: str, odds: float) -> Callable[[Proposal, ModelScores], Judgement]:
    """It returns a judge that adds the model's preference to the rule's log-odds."""

    def judge(proposal: Proposal, model: ModelScores) -> Judgement:
        found = rule_evidence(rule, odds + margin(model), model.options[0], model)
        return Judgement([*proposal.options], proposal.code, found)

    return judge
