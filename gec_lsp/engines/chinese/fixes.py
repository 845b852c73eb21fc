"""Proposing fixes for a mistake, and keeping those that make the sentence more likely."""

from gec_lsp.core.text import Span, replace
from gec_lsp.engines.chinese.encoder import CANDIDATES, Candidate, Encoder
from gec_lsp.engines.chinese.lexicon import Lexicon
from gec_lsp.engines.chinese.tags import Suspect
from gec_lsp.engines.chinese.words import clauses, segment

# A fix is judged among the clauses within this reach, so that a long sentence costs no more.
_REACH = 24
_MOST_ORDERS = 8
# What a classifier from the table scores, if the model did not think of it.
_FROM_THE_TABLE = -3.0


def context(text: str, span: Span, reach: int = _REACH) -> Span:
    wanted = Span(max(span.start - reach, 0), min(span.end + reach, len(text)))
    near = [x for x in clauses(text) if x.overlaps(wanted)] or [wanted]
    return Span(max(near[0].start, wanted.start - reach), min(near[-1].end, wanted.end + reach))


def rotations(text: str, span: Span) -> list[str]:
    """It returns the span's rotations at word boundaries, or at every character if it is short."""
    wrong = span.of(text)
    cuts = [x.start - span.start for x in segment(text) if span.start < x.start < span.end]
    if len(wrong) <= 4 or not cuts:
        cuts = list(range(1, len(wrong)))
    cuts.sort(key=lambda cut: min(cut, len(wrong) - cut))
    return [wrong[cut:] + wrong[:cut] for cut in cuts[:_MOST_ORDERS]]


def _proposed(text: str, suspect: Suspect, encoder: Encoder, lexicon: Lexicon) -> list[Candidate]:
    span = suspect.span
    if suspect.kind == "R":
        return [Candidate("")]
    if suspect.kind == "D":
        return [Candidate(order) for order in rotations(text, span)]
    listed = [
        Candidate(text[span.start : x.at] + classifier, _FROM_THE_TABLE)
        for x in lexicon.classifier_uses(text, segment(text))
        if span.start <= x.at == span.end - 1
        for classifier in x.classifiers[:2]
    ]
    return encoder.fills(text, span) + listed


def fixes(text: str, suspect: Suspect, encoder: Encoder, lexicon: Lexicon) -> list[str]:
    """It returns the fixes that make the sentence more likely, best first."""
    # The tagging pass has already proposed characters.
    characters = encoder.prediction(text).others[suspect.start] if suspect.kind == "C" else None
    start, end = context(text, suspect.span)
    text, suspect = (
        text[start:end],
        suspect._replace(start=suspect.start - start, end=suspect.end - start),
    )
    before, ranked = encoder.prediction(text).log_prob_correct, dict[str, float]()
    proposed = _proposed(text, suspect, encoder, lexicon) if characters is None else characters
    for fix, score in proposed:
        if fix not in ranked and (fixed := replace(text, [(suspect.span, fix)])) != text:
            gain = encoder.prediction(fixed).log_prob_correct - before
            ranked |= {fix: score + gain} if gain > 0 else {}
    best = sorted(ranked, key=lambda fix: -ranked[fix])
    # A better fix with more words added is no alternative to it.
    best = [x for index, x in enumerate(best) if not x.startswith(tuple(best[:index]))]
    return best[: 1 if suspect.kind == "D" else CANDIDATES]
