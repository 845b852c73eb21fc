"""Choosing between proposals for the same words, so that none overlap."""

from collections.abc import Sequence

from gec_lsp.core.text import Span, replace
from gec_lsp.engines.english.lexicon.channel import is_unknown
from gec_lsp.engines.english.sentence import Proposal, Sentence

_CHOICES = frozenset({"R:ADJ", "R:NOUN", "R:VERB"})


def resolve_overlaps(
    sentence: Sentence, by_model: Sequence[Proposal], by_rules: Sequence[Proposal]
) -> list[Proposal]:
    """It returns the proposals that are kept, in order.

    A rule takes over the model's edit where they agree. Otherwise it gives way, but not to a mere
    choice of another word, such as "recommend" for "advice".
    """

    def result(proposal: Proposal) -> str:
        return replace(sentence.text, [(proposal.span, proposal.options[0])])

    kept = list(by_model)
    for rule in by_rules:
        for other in (x for x in by_model if x in kept):
            if result(other) == result(rule) or (rule.is_guess and other.span == rule.span):
                own = other.options if rule.is_guess else ()
                rule = rule._replace(options=(*dict.fromkeys(own + rule.options),), is_guess=False)
                kept.remove(other)
            elif other.span == rule.span and other.code in _CHOICES:
                kept.remove(other)
        if not any(_conflicts(other, rule) for other in kept):
            kept.append(rule)
    # An unknown word that no rule took up is a term, whatever the model makes of it.
    guesses = [
        x
        for x in by_model
        if is_unknown(word := x.span.of(sentence.text), sentence.dictionary)
        and x.options[0].lower() != word
    ]
    return sorted((x for x in kept if x not in guesses), key=lambda proposal: proposal.span)


def _conflicts(other: Proposal, rule: Proposal) -> bool:
    follows = rule.looks_ahead and not other.is_guess and other.words.start == rule.words.stop
    # A disagreement is mended at its subject or at its verb, never at both.
    subject = rule.governor.words if rule.governor and rule.code == "R:VERB:SVA" else range(0)
    is_mended = other.code != "R:ORTH" and _overlap(other.words, subject)
    return follows or is_mended or _overlap(other.words, rule.words)


def _overlap(these: range, those: range) -> bool:
    return Span(these.start, these.stop).overlaps(Span(those.start, those.stop))
