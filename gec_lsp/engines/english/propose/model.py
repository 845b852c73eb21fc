"""The edits that turn a sentence into the model's correction."""

import unicodedata
from collections.abc import Iterator
from functools import partial

from gec_lsp.core.text import STAND_IN
from gec_lsp.engines.english.edits.alignment import Change, align
from gec_lsp.engines.english.edits.classifier import classify
from gec_lsp.engines.english.edits.merger import merge
from gec_lsp.engines.english.explain.governors import Governors
from gec_lsp.engines.english.filters.candidate import Candidate
from gec_lsp.engines.english.score.evidence import Opinion, evidence
from gec_lsp.engines.english.score.traits import traits
from gec_lsp.engines.english.sentence import Correction, Decodable, Judgement, Proposal, Sentence

# The detection head's log-odds from which a word's neighbours in spelling are looked up.
_SUSPECT = -2.0


def propose(sentence: Sentence, correction: Correction) -> Iterator[tuple[Candidate, Proposal]]:
    """Each as the guards see it, and as it is scored."""
    source, (target, after) = sentence.source, correction
    changes = align(source, target)
    governors = Governors(source, target, changes, sentence.dictionary)
    for change in merge(changes, source, target):
        if _is_for_a_picture(sentence, change):
            continue
        code = classify(change, source, target)
        span, replacement = change.in_text(sentence.words, target)
        candidate = Candidate(change, code, source, target, sentence.hidden, sentence.dictionary)
        residue = max(after[max(0, change.target.start - 1) : change.target.stop + 1], default=0.0)
        judge, governor = partial(_judge, candidate, residue), governors.of(change, code)
        yield candidate, Proposal(change.source, span, (replacement,), code, judge, governor)


def like_suspects(sentence: Decodable) -> Iterator[int]:
    """The tokens of words a slip away from a suspect one, which a short output layer may lack."""
    for word, odds in zip(sentence.source.words, sentence.suspicions, strict=True):
        if odds > _SUSPECT and word.text.isalpha() and len(word.text) > 3:
            yield from sentence.subwords.tokens(" ".join(sentence.dictionary.slips(word.text)))


def _is_for_a_picture(sentence: Sentence, change: Change) -> bool:
    """The model sees an emoji as it sees code, as a noun, and would join that to the sentence."""
    following = sentence.words[change.source.stop : change.source.stop + 1]
    return not change.source and any(
        x.text != STAND_IN and unicodedata.category(x.text[0]) == "So" for x in following
    )


def _judge(candidate: Candidate, residue: float, proposal: Proposal, opinion: Opinion) -> Judgement:
    """`residue` is the suspicion that the edit leaves around it. A right one leaves little."""
    found = evidence(proposal.code, opinion.options[0], opinion.without, opinion.suspicion)
    found |= traits(candidate) | {"residue": residue / 4}
    return Judgement([*proposal.options], proposal.code, found)
