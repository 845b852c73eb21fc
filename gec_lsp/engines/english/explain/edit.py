"""A weighed proposal as an edit, with its reason and its confidence."""

from gec_lsp.core.edit import Edit
from gec_lsp.core.text import Span
from gec_lsp.engines.english.edits.words import space_before
from gec_lsp.engines.english.explain.reasons import governed_reason, reason
from gec_lsp.engines.english.score.evidence import PRIOR, TASTE, confidence
from gec_lsp.engines.english.score.weighing import Weighed
from gec_lsp.engines.english.sentence import Sentence
from gec_lsp.packs.manifest import Calibration

# The log-odds of a doubled word that its rule is sure of, and that the model does not defend.
_SURE_REPEAT = 3.0


def explain(sentence: Sentence, weighed: Weighed, calibration: Calibration) -> Edit:
    proposal, (replacements, code, found) = weighed
    text, governor = sentence.text, proposal.governor
    if "’" in text:
        replacements = [replacement.replace("'", "’") for replacement in replacements]
    wrong, right = proposal.span.of(text), replacements[0]
    message, named = proposal.reason or reason(code, wrong, right), Span(0, 0)
    if governor and (written := _written(sentence, governor.words)):
        message = governed_reason(governor.role, written.of(text), wrong, right)
        named = written
    chance = confidence(found, calibration.weights, calibration.thresholds.get(TASTE, 1.0))
    return Edit(
        *proposal.span,
        tuple(replacements),
        code,
        message,
        chance,
        governor_start=named.start,
        governor_end=named.end,
        term=proposal.term,
        safe=chance >= calibration.threshold("normal") and _is_sure_rule(sentence, weighed),
    )


def _is_sure_rule(sentence: Sentence, weighed: Weighed) -> bool:
    """Returns whether it mends "a" or "an", a doubled word, or a misspelling that has one fix."""
    proposal, (replacements, _, found) = weighed
    if "repeat" in found:
        return found[PRIOR] >= _SURE_REPEAT
    wrong = proposal.span.of(sentence.text)
    # A capital inside a sentence may be a name's.
    is_plain = wrong.islower() or (wrong.istitle() and not proposal.words.start)
    listed = [x.lower() for x in sentence.dictionary.corrections(wrong)]
    return "sound" in found or (is_plain and listed == [replacements[0].lower()])


def _written(sentence: Sentence, indices: range) -> Span | None:
    """The words with all that is joined to them, as in "can't", unless some of it is hidden."""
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
