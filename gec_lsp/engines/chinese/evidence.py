"""The judge's features for a proposed fix. Packs store their weights under these names."""

import re
from collections.abc import Sequence
from math import log, log1p

import numpy as np

from gec_lsp.core.text import Span, replace
from gec_lsp.engines.chinese.confusions import TableMatch
from gec_lsp.engines.chinese.encoder import Prediction
from gec_lsp.engines.chinese.fixes import context
from gec_lsp.engines.chinese.proposals import (
    COSTS,
    REACH,
    UNLISTED,
    Proposal,
    Proposer,
    confusion_fixes,
    windows,
)
from gec_lsp.engines.chinese.tags import PARTICLES
from gec_lsp.engines.chinese.usage import Usage
from gec_lsp.engines.chinese.words import is_han, is_word, segment

Evidence = dict[str, float]
QUOTED = re.compile("「[^」]{1,8}」|『[^』]{1,8}』|《[^》]*》|〈[^〉]*〉")
KNOWN_SLIP, KNOWN_CONTEXT = "known slip", "known context"
# Doubts this far from a change are put down to it.
_NEARBY = 2


def _error_scores(prediction: Prediction, span: Span) -> tuple[float, float]:
    """It returns the log of BERT's error score near the span, and in the rest of the text."""
    each = np.logaddexp(0, prediction.misspelt) - prediction.grammar[:, 0]
    near = float(each[max(0, span.start - _NEARBY) : span.end + _NEARBY].sum())
    return log(max(near, 0) + 1e-3), log(max(float(each.sum()) - near, 0) + 1e-3)


def _word_features(text: str, span: Span, usage: Usage) -> Evidence:
    """It returns features of the words that hold the span, or that meet at it if it is a gap."""
    reach = span if span.start < span.end else Span(max(span.start - 1, 0), span.end + 1)
    words = segment(text, guess=False)
    held = [x for x in words if reach.overlaps(x.span)] or words[-1:]
    beside = [x for x in words if x.end == held[0].start or x.start == held[-1].end]
    known = [x.of(text) for x in windows(text, reach) if x.of(text) in usage.words]
    guessed = [x for x in segment(text) if reach.overlaps(x.span)]
    return {
        "words": len(words),
        "length": min(4, *(len(x.text) for x in held)),
        "in the lexicon": all(x.text[1:] and x.text in usage.words for x in held),
        "count": log1p(min(usage.words.get(x.text, 0) for x in held)),
        "longest": max(map(len, known), default=0),
        "commonest": log1p(max(map(usage.words.__getitem__, known), default=0)),
        "loose ends": sum(
            is_han(x.text) and not x.text[1:] and not usage.stands_alone(x.text)
            for x in [*held, *beside]
        ),
        "name": any(x.is_name for x in guessed),
        "coined": any(x.text[1:] and not is_word(x.text) for x in guessed),
        "elsewhere": any(
            is_han(x.of(text)) and text.count(x.of(text)) > 1 for x in windows(text, reach, 2)
        ),
    }


def is_doubled(text: str, span: Span) -> bool:
    written = span.of(text)
    return text.startswith(written, span.end) or text.endswith(written, 0, span.start)


def _of_a_replacement(
    text: str, proposal: Proposal, prediction: Prediction, proposer: Proposer
) -> Evidence:
    span, fix, usage = proposal.span, proposal.fix, proposer.usage
    written, places = span.of(text), range(*span)
    seen = [dict(prediction.others[at]).get(x, UNLISTED) for at, x in zip(places, fix, strict=True)]
    likeness, slips = proposer.likeness(written, fix), usage.slips.get(written, {})
    counted = proposer.lexicon.classifier_uses(text, segment(text))
    return {name: name == likeness for name in COSTS} | {
        "misspelt": float(prediction.misspelt[span.start : span.end].mean()),
        "first sight": max(UNLISTED, sum(seen) / len(seen)),
        "written at first sight": log(
            1e-4 - float(prediction.written[span.start : span.end].mean())
        ),
        "written fits": max(proposal.written_fits, -20.0),
        "habit": log1p(slips.get(fix, 0)),
        "often wrong": log1p(sum(slips.values())),
        "confusable": (span, fix) in confusion_fixes(text, span),
        "particle": {written, fix} <= PARTICLES,
        "to 地 or 得": written == "的" and fix in PARTICLES,
        "pronoun": written in "他她它",
        "classifier": any(
            x.at == span.start and fix in x.classifiers and written not in x.classifiers
            for x in counted
        ),
    }


def evidence(
    text: str, proposal: Proposal, known: Sequence[TableMatch], proposer: Proposer
) -> Evidence:
    """It returns the fix's features. They cost one pass of BERT over the corrected context."""
    span, fix, usage = proposal.span, proposal.fix, proposer.usage
    fixed, new = replace(text, [(span, fix)]), Span(span.start, span.start + len(fix))
    prediction, around = proposer.encoder.prediction(text), context(fixed, new, REACH)
    doubt, elsewhere = _error_scores(prediction, span)
    again = proposer.encoder.prediction(around.of(fixed))
    left, _ = _error_scores(again, Span(new.start - around.start, new.end - around.start))
    written, counted = usage.trigrams.scores(text, span, [span.of(text), fix])
    before, after = _word_features(text, span, usage), _word_features(fixed, new, usage)
    entry = next((x for x in known if x.change(text) == (span, fix)), None)
    chance = min(max(proposal.chance, 0.01), 0.999)
    found: Evidence = {
        f"kind {proposal.kind}": 1,
        "chance": log(chance / (1 - chance)),
        "doubt": doubt,
        "doubt left": left,
        "doubt elsewhere": elsewhere,
        "fits": max(proposal.fits, -20.0),
        "surely fits": float(np.exp(proposal.fits)) * (proposal.kind in "CM"),
        "lead": proposal.lead,
        "counted gain": float(counted - written),
        "counted": float(counted) / (len(fix) + 2),
        "size": min(4, max(len(fix), span.end - span.start)),
        "fewer words": before.pop("words") - after.pop("words"),
        "listed": entry is not None,
        "doubled": not fix and is_doubled(text, span),
        "little word": usage.is_function_word(span.of(text) or fix),
        "的": (span.of(text) or fix) == "的",
        "quoted": any(x.start() < span.start < x.end() for x in QUOTED.finditer(text)),
        "beside Latin": not {"x", "5"}.isdisjoint(text[max(span.start - 1, 0) : span.end + 1]),
        "characters": log(len(text)),
    }
    found |= {f"{name} before": x for name, x in before.items()}
    found |= {f"{name} after": x for name, x in after.items()}
    if entry and entry.certain:
        found[KNOWN_CONTEXT if entry.entry.table == "contexts" else KNOWN_SLIP] = 1
    if proposal.kind == "C":
        found |= _of_a_replacement(text, proposal, prediction, proposer)
    return found
