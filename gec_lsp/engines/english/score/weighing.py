"""Asking the model what it thinks of each proposal."""

from collections.abc import Sequence
from typing import NamedTuple

from gec_lsp.core.text import replace
from gec_lsp.engines.english.explain.agreement import verb_at_odds
from gec_lsp.engines.english.score.evidence import Opinion
from gec_lsp.engines.english.sentence import Decodable, Judgement, Proposal
from gec_lsp.engines.english.sggec.decoding import Decoding, compare


class Weighed(NamedTuple):
    proposal: Proposal
    judgement: Judgement


def weigh(sentence: Decodable, proposals: Sequence[Proposal]) -> Decoding[list[Weighed]]:
    """Each option is tried in its place, with the other edits made that it may count on."""
    found = []
    # From the end backwards, so that each comparison finds its prefix still in the cache.
    for proposal in reversed(proposals):
        others = [(x.span, x.options[0]) for x in proposals if _counts_on(proposal, x)]
        texts = (
            replace(sentence.text, [*others, (proposal.span, option)])
            for option in (*proposal.options, proposal.span.of(sentence.text))
        )
        tokens = [sentence.subwords.read(text).tokens for text in texts]
        *scores, without = yield from compare(sentence.decoder, tokens)
        suspicion = max(sentence.suspicions[x] for x in _mended(sentence, proposal, proposals))
        opinion = Opinion(scores, without, suspicion)
        found.append(Weighed(proposal, proposal.judge(proposal, opinion)))
    return found[::-1]


def _counts_on(proposal: Proposal, other: Proposal) -> bool:
    """Not on one that it touches: the two may be halves of a rewrite, and be accepted singly."""
    these, those = proposal.words, other.words
    touches = these.start <= those.stop and those.start <= these.stop
    return other is not proposal and not other.is_open and (other.code == "R:SPELL" or not touches)


def _mended(sentence: Decodable, proposal: Proposal, proposals: Sequence[Proposal]) -> list[int]:
    """The detection head blames a disagreement on the verb, also where the noun is mended."""
    words = proposal.words
    if proposal.code == "R:NOUN:NUM":
        verb = verb_at_odds(sentence.source, words.start)
        if verb is not None and not any(verb in other.words for other in proposals):
            return [*words, verb]
    return [*words] or [words.start]
