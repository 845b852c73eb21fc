"""A verb that disagrees with a pronoun that can only be its subject, as in "she have"."""

from collections.abc import Iterator

from gec_lsp.engines.english.grammar.agreement import disagreements, word_at
from gec_lsp.engines.english.grammar.governors import Governor
from gec_lsp.engines.english.lexicon.inflection import base_forms, third_person
from gec_lsp.engines.english.propose.rule_odds import judge_with
from gec_lsp.engines.english.sentence import Proposal, Sentence

# Not "it" or "you", which may end a longer subject, as in "the tests for it are slow".
_PRESENT_OF_BE = {"i": "am", "he": "is", "she": "is", "we": "are", "they": "are"}
_judge = judge_with("pronoun", odds=1.0)


def propose(sentence: Sentence) -> Iterator[Proposal]:
    source = sentence.source
    for subject, verb in disagreements(source):
        word, pronoun = sentence.words[verb], word_at(source, subject)
        is_alone = source.parse.form(subject) == "PRP" and source.parse.relations[subject] != "conj"
        be = _PRESENT_OF_BE.get(pronoun)
        before = source.lower(range(subject)[-1:])
        # As in "we ask that she have a key".
        may_be_subjunctive = be == "is" and before in (["that"], ["lest"])
        if is_alone and be and not may_be_subjunctive and (right := _agreeing(word.text, be)):
            governor = Governor("subject", range(subject, subject + 1))
            words = range(verb, verb + 1)
            yield Proposal(words, word.span, (right,), "R:VERB:SVA", _judge, governor)


def _agreeing(verb: str, be: str) -> str | None:
    """It returns the verb in the number of `be`. "Were" stays, since it may be a subjunctive."""
    if verb in ("am", "is", "are"):
        return be
    if verb in ("was", "were"):
        return "were" if verb == "was" else None
    if be == "is":
        return third_person(verb)
    return next((x for x in base_forms(verb).get("VERB", ()) if third_person(x) == verb), None)
