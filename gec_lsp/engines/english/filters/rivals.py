"""Choosing between proposals for the same words, so that none overlap."""

from collections.abc import Sequence

from gec_lsp.engines.english.sentence import Proposal


def settle(by_model: Sequence[Proposal], by_rules: Sequence[Proposal]) -> list[Proposal]:
    """In order. A rule takes over the model's edit where they agree, and else gives way to it."""
    kept = list(by_model)
    for rule in by_rules:
        match [other for other in kept if _disturbs(other, rule)]:
            case []:
                kept.append(rule)
            case [other] if other in by_model and other.span == rule.span:
                if rule.is_open or other.options == rule.options:
                    options = tuple(dict.fromkeys(other.options + rule.options))
                    kept[kept.index(other)] = rule._replace(options=options)
    return sorted((x for x in kept if x.options), key=lambda proposal: proposal.span)


def _disturbs(other: Proposal, rule: Proposal) -> bool:
    follows = rule.looks_ahead and not other.is_open and other.words.start == rule.words.stop
    return follows or (other.words.start < rule.words.stop and rule.words.start < other.words.stop)
