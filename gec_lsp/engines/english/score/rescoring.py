"""Scoring each proposal with T5's decoder."""

from collections.abc import Sequence

from gec_lsp.core.text import replace
from gec_lsp.engines.english.evidence import ModelScores
from gec_lsp.engines.english.grammar.agreement import disagreeing_verb
from gec_lsp.engines.english.sentence import Proposal, Scored, T5Sentence
from gec_lsp.engines.english.sggec.decoding import Decoding, compare


def rescore(sentence: T5Sentence, proposals: Sequence[Proposal]) -> Decoding[list[Scored]]:
    """It returns the proposals scored, by decoding the sentence with each option in its place."""
    found = []
    # From the end backwards, so that each comparison finds its prefix still in the cache.
    for proposal in reversed(proposals):
        others = [(x.span, x.options[0]) for x in proposals if _applied_with(proposal, x)]
        texts = (
            replace(sentence.text, [*others, (proposal.span, option)])
            for option in (*proposal.options, proposal.span.of(sentence.text))
        )
        tokens = [sentence.subwords.read(text).tokens for text in texts]
        *scores, without = yield from compare(sentence.decoder, tokens)
        suspicion = max(
            sentence.suspicions[x] for x in _blamed_words(sentence, proposal, proposals)
        )
        model = ModelScores(scores, without, suspicion)
        found.append(Scored(proposal, proposal.judge(proposal, model)))
    return found[::-1]


def _applied_with(proposal: Proposal, other: Proposal) -> bool:
    """It returns whether `other` is made first. One that touches it may be accepted alone."""
    these, those = proposal.words, other.words
    touches = these.start <= those.stop and those.start <= these.stop
    return other is not proposal and not other.is_guess and (other.code == "R:SPELL" or not touches)


def _blamed_words(
    sentence: T5Sentence, proposal: Proposal, proposals: Sequence[Proposal]
) -> list[int]:
    """It returns the edit's words, and a noun's verb, on which the head blames a disagreement."""
    words = proposal.words
    if proposal.code == "R:NOUN:NUM":
        verb = disagreeing_verb(sentence.source, words.start)
        if verb is not None and not any(verb in other.words for other in proposals):
            return [*words, verb]
    return [*words] or [words.start]
