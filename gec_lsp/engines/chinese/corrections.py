"""Turning suspects into fixes with reasons, in a pack that has a judge."""

from collections.abc import Iterator, Sequence

from gec_lsp.core.text import Span, replace
from gec_lsp.engines.chinese.confusions import TableMatch, listed
from gec_lsp.engines.chinese.crf import without_overlaps
from gec_lsp.engines.chinese.encoder import CANDIDATES
from gec_lsp.engines.chinese.evidence import KNOWN_SLIP, Evidence, evidence, is_doubled
from gec_lsp.engines.chinese.judge import Judge
from gec_lsp.engines.chinese.proposals import Proposal, Proposer, confusion_fixes, windows
from gec_lsp.engines.chinese.tags import Correction, Kind, Suspect
from gec_lsp.engines.chinese.usage import Usage
from gec_lsp.engines.chinese.words import is_han, segment

# The confidence of what a rule is sure of.
CERTAIN = 0.99
# In proofread manuals, 28 of 29 listed misspellings were mistakes, and 19 of 25 listed contexts.
# BERT may have learnt a misspelling as a word, and the judge meets few misleading contexts. So the
# ends of those shares' 95% intervals are a floor for the one, and a ceiling for the other.
_MISSPELLING, _CONTEXT = 0.82, 0.91
# A second fix is offered if the judge gives it this chance.
_ALTERNATIVE = 0.05


def candidates_with_evidence(
    text: str, suspects: Sequence[Suspect], known: Sequence[TableMatch], proposer: Proposer
) -> list[tuple[Proposal, Evidence]]:
    """It returns each fix that is worth judging, with its evidence."""
    tabled = [proposer.from_a_table(text, x, suspects) for x in known if x.certain]
    settled = [Span(x.span.start - 1, x.span.end + 1) for x in known if x.certain]
    rest = [x for x in suspects if not any(y.start < x.start < y.end for y in settled)]
    proposals = tabled + proposer(text, rest, [x for x in known if not x.certain])
    return [(x, evidence(text, x, known, proposer)) for x in proposals]


def judged_suspects(
    text: str, suspects: Sequence[Suspect], proposer: Proposer, judge: Judge
) -> list[Suspect]:
    """It returns the mistakes that have a fix, each with the judge's confidence in that fix."""
    known = listed(text)
    found = candidates_with_evidence(text, suspects, known, proposer)
    chances = judge.chances([row for _, row in found])
    ranked = sorted(zip(chances, (x for x, _ in found), strict=True), key=lambda x: -x[0])
    tabled, judged = {x.change(text): x for x in known}, []
    for chance, proposal in ranked:
        if entry := tabled.get((proposal.span, proposal.fix)):
            judged.append(_from_a_table(text, entry, _confidence(entry, chance, judge)))
        else:
            rivals = [x.fix for y, x in ranked if x.span == proposal.span and y >= _ALTERNATIVE]
            fixes = tuple(dict.fromkeys([proposal.fix, *rivals]))[:CANDIDATES]
            kind, reason, word = _explained(text, proposal, proposer)
            term = _term(text, proposal, word, proposer.usage)
            correction = Correction(fixes, reason, word, term)
            judged.append(Suspect(*proposal.span, kind, chance, correction))
    return without_overlaps(judged)


def _confidence(known: TableMatch, chance: float, judge: Judge) -> float:
    """It returns the confidence in a table's fix, to which the judge gives that `chance`."""
    if not known.certain:
        return chance
    if KNOWN_SLIP not in judge.names:  # It was fitted on no match, so it cannot weigh one.
        return CERTAIN
    is_context = known.entry.table == "contexts"
    return min(chance, _CONTEXT) if is_context else max(chance, _MISSPELLING)


def _from_a_table(text: str, known: TableMatch, confidence: float) -> Suspect:
    (span, fix), entry = known.change(text), known.entry
    if len(fix) != span.end - span.start:
        return Suspect(*span, "M" if fix else "R", confidence, Correction((fix,), "", span))
    # A context may mislead, and a nonstandard form may be the writer's choice.
    always_wrong = known.certain and entry.table in ("words", "idioms")
    correction = Correction(
        (fix,), entry.table, known.span, None, entry.simplified_only, always_wrong
    )
    return Suspect(*span, "C", confidence, correction)


def _explained(text: str, proposal: Proposal, proposer: Proposer) -> tuple[Kind, str, Span]:
    """It returns a fix's kind, the name of its reason, and the word that the reason is about."""
    span, fix = proposal.span, proposal.fix
    if proposal.kind != "C":
        return proposal.kind, "doubled" if not fix and is_doubled(text, span) else "", span
    words = segment(replace(text, [(span, fix)]), guess=False)
    held = [x for x in words if span.overlaps(x.span)]
    word, likeness = Span(held[0].start, held[-1].end), proposer.likeness(span.of(text), fix)
    if likeness != "different":
        return "C", "idioms" if held[0].pos == "i" and word.end - word.start > 3 else likeness, word
    if (span, fix) in confusion_fixes(text, span):
        return "C", "contexts", word
    # Nothing ties the two together: it is a wrong word if it is a word, and else a wrong character.
    return "S" if word.of(text) in proposer.usage.words else "C", "", word


def _term(text: str, proposal: Proposal, word: Span, usage: Usage) -> Span | None:
    """It returns the span of what was written, if that may be a word that the lexicon lacks."""

    def options() -> Iterator[Span]:
        span = proposal.span
        if proposal.kind == "C" and word.end - word.start > 1:
            yield word
        elif proposal.fix or not is_doubled(text, span):
            pairs = [Span(span.start - 1, span.end + 1)] if proposal.kind == "M" else []
            for pair in pairs or windows(text, span, max(2, span.end - span.start)):
                if not any(map(usage.is_function_word, pair.of(text))):
                    yield pair

    unknown = (x for x in options() if is_han(x.of(text)) and x.of(text) not in usage.words)
    return next(unknown, None)
