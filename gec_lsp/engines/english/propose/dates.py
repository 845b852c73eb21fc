"""A verb in the present, whose own words of time put it in the past."""

from collections.abc import Iterator

from gec_lsp.engines.english.edits.alignment import Parsed
from gec_lsp.engines.english.grammar.agreement import predicate_of, word_at
from gec_lsp.engines.english.lexicon.inflection import base_forms, past_tense
from gec_lsp.engines.english.propose.rule_odds import judge_with
from gec_lsp.engines.english.sentence import Proposal, Sentence

_PERIODS = frozenset("night week weekend month quarter year spring summer autumn winter".split())
_BE = {"am": "was", "is": "was", "are": "were"}
_judge = judge_with("date", odds=1.5)


def propose(sentence: Sentence) -> Iterator[Proposal]:
    source = sentence.source
    for index, word in enumerate(sentence.words):
        # "Has shipped" needs more than another form of one word.
        is_present = source.parse.form(index) in ("VBP", "VBZ")
        if not (is_present and word.text.islower() and source.parse.relations[index] != "aux"):
            continue
        if _is_dated(source, predicate_of(source, index)) and (past := _past(word.text)):
            yield Proposal(range(index, index + 1), word.span, (past,), "R:VERB:TENSE", _judge)


def _is_dated(source: Parsed, predicate: int) -> bool:
    """It returns whether words of time put it in the past, which "since last week" does not."""
    for time in source.dependents(predicate, "obl", "advmod"):
        word, before = word_at(source, time), source.lower(range(time))[-1:]
        is_past = word in ("yesterday", "ago") or (word in _PERIODS and before == ["last"])
        if is_past and not source.dependents(time, "case", "det"):
            return True
    return False


def _past(verb: str) -> str | None:
    lemma = base_forms(verb).get("VERB", [verb])[0]
    past = _BE.get(verb) or past_tense(lemma)
    return past if past != verb and verb.isalpha() else None
