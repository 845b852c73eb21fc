"""Judging the one fix that a rule proposes."""

from collections.abc import Callable

from gec_lsp.engines.english.evidence import ModelScores, margin, rule_evidence
from gec_lsp.engines.english.sentence import Judgement, Proposal


def judge_with(rule: str, odds: float) -> Callable[[Proposal, ModelScores], Judgement]:
    """It returns a judge that adds the model's preference to the rule's log-odds."""

    def judge(proposal: Proposal, model_scores: ModelScores) -> Judgement:
        found = rule_evidence(
            rule, odds + margin(model_scores), model_scores.options[0], model_scores
        )
        return Judgement([*proposal.options], proposal.code, found)

    return judge
