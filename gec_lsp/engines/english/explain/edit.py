"""A scored proposal as an edit, with its reason and its confidence."""

import math
import re

from gec_lsp.core.edit import SURE, Edit
from gec_lsp.core.text import Span
from gec_lsp.engines.english.edits.words import space_before
from gec_lsp.engines.english.evidence import OPTIONAL_COMMA, PRIOR
from gec_lsp.engines.english.explain.reasons import (
    governed_reason,
    is_hyphenation,
    reason,
    tentative_reason,
)
from gec_lsp.engines.english.grammar.agreement import may_be_subjunctive
from gec_lsp.engines.english.score.confidence import confidence, may_be_safe
from gec_lsp.engines.english.sentence import Scored, Sentence
from gec_lsp.packs.manifest import Calibration

# The log-odds of a doubled word that its rule is sure of, and that the model does not defend.
_SURE_REPEAT = 3.0


def explain(sentence: Sentence, scored: Scored, calibration: Calibration) -> Edit:
    proposal, (replacements, code, found) = scored
    text, governor = sentence.text, proposal.governor
    if "’" in text:
        replacements = [replacement.replace("'", "’") for replacement in replacements]
    wrong, right = proposal.span.of(text), replacements[0]
    if is_hyphenation(wrong, right) and right[0] in " -":  # The message names the whole compound.
        first = re.split(r"[\W_]", text[: proposal.span.start])[-1]
        wrong, right = first + wrong, first + right
    chance = confidence(found, calibration.weights, calibration.thresholds.get(OPTIONAL_COMMA, 1.0))
    safe = chance >= calibration.threshold("normal") and _is_sure_rule(sentence, scored)
    safe = safe or (may_be_safe(found) and chance >= calibration.thresholds.get("safe", math.inf))
    named = (governor and _written(sentence, governor.words)) or Span(0, 0)
    if code == "R:VERB:SVA" and may_be_subjunctive(sentence.source, proposal.words.start, right):
        message, named, safe = tentative_reason(code, wrong, right), Span(0, 0), False
    elif chance < SURE and not safe:
        message = tentative_reason(code, wrong, right, named.of(text))
    elif governor and named.end:
        message = governed_reason(governor.role, named.of(text), wrong, right)
    else:
        message = proposal.reason or reason(code, wrong, right)
    return Edit(
        *proposal.span,
        tuple(replacements),
        code,
        message,
        chance,
        governor_start=named.start,
        governor_end=named.end,
        term=proposal.term,
        safe=safe,
    )


def _is_sure_rule(sentence: Sentence, scored: Scored) -> bool:
    """Returns whether it mends "a" or "an", a doubled word, or a misspelling that has one fix."""
    proposal, (replacements, _, found) = scored
    if "repeat" in found:
        return found[PRIOR] >= _SURE_REPEAT
    wrong = proposal.span.of(sentence.text)
    # A capital inside a sentence may be a name's.
    is_plain = wrong.islower() or (wrong.istitle() and not proposal.words.start)
    listed = [x.lower() for x in sentence.dictionary.corrections(wrong)]
    return "sound" in found or (is_plain and listed == [replacements[0].lower()])


def _written(sentence: Sentence, indices: range) -> Span | None:
    """It returns the words' span with all that is joined to them, or None if any is hidden."""
    words, (first, stop) = sentence.source.words, (indices.start, indices.stop)

    def joined(index: int) -> bool:
        if not 0 < index < len(words) or space_before(words, index):
            return False
        return all(x.text == "-" or x.text[-1].isalnum() for x in words[index - 1 : index + 1])

    while joined(first):
        first -= 1
    while joined(stop):
        stop += 1
    if sentence.hidden.intersection(range(first, stop)):
        return None
    return Span(sentence.words[first].start, sentence.words[stop - 1].end)
