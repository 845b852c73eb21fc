"""The edits that turn a sentence into the model's correction."""

from collections.abc import Iterator
from functools import partial

from gec_lsp.engines.english.edits.alignment import Parsed, align
from gec_lsp.engines.english.edits.classifier import classify
from gec_lsp.engines.english.edits.merger import merge
from gec_lsp.engines.english.explain.governors import Governors
from gec_lsp.engines.english.filters.candidate import Candidate
from gec_lsp.engines.english.score.evidence import Opinion, evidence
from gec_lsp.engines.english.score.traits import traits
from gec_lsp.engines.english.sentence import Judgement, Proposal, Sentence


def propose(sentence: Sentence, target: Parsed) -> Iterator[tuple[Candidate, Proposal]]:
    """Each as the guards see it, and as it is scored."""
    source = sentence.source
    changes = align(source, target)
    governors = Governors(source, target, changes, sentence.dictionary)
    for change in merge(changes, source, target):
        code = classify(change, source, target)
        span, replacement = change.in_text(sentence.words, target)
        candidate = Candidate(change, code, source, target, sentence.hidden, sentence.dictionary)
        judge, governor = partial(_judge, candidate), governors.of(change, code)
        yield candidate, Proposal(change.source, span, (replacement,), code, judge, governor)


def _judge(candidate: Candidate, proposal: Proposal, opinion: Opinion) -> Judgement:
    found = evidence(proposal.code, opinion.options[0], opinion.without, opinion.suspicion)
    return Judgement([*proposal.options], proposal.code, found | traits(candidate))
