"""The other of "a" and "an", where the next word's first sound asks for it."""

from collections.abc import Iterator

from gec_lsp.engines.english.evidence import ModelScores, sound_evidence
from gec_lsp.engines.english.grammar.governors import by_sound
from gec_lsp.engines.english.lexicon.articles import other_article
from gec_lsp.engines.english.sentence import Judgement, Proposal, Sentence


def propose(sentence: Sentence) -> Iterator[Proposal]:
    for index, word in enumerate(sentence.words):
        if new := other_article(sentence.source, index, sentence.dictionary):
            words, governor = range(index, index + 1), by_sound(sentence.source, index, new)
            yield Proposal(words, word.span, (new,), "R:DET", _judge, governor, looks_ahead=True)


def _judge(proposal: Proposal, model: ModelScores) -> Judgement:
    found = sound_evidence(proposal.code, model.options[0], model.without, model.suspicion)
    return Judgement([*proposal.options], proposal.code, found)
