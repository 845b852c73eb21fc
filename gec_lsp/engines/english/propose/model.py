"""The edits that turn a sentence into the model's correction."""

import unicodedata
from collections.abc import Iterator
from functools import partial

from gec_lsp.core.text import STAND_IN
from gec_lsp.engines.english.edits.alignment import Change, Parsed, align
from gec_lsp.engines.english.edits.classifier import classify
from gec_lsp.engines.english.edits.merger import merge
from gec_lsp.engines.english.explain.governors import Governors
from gec_lsp.engines.english.filters.candidate import Candidate
from gec_lsp.engines.english.lexicon.spelling import distance
from gec_lsp.engines.english.score.evidence import Opinion, evidence
from gec_lsp.engines.english.score.traits import traits
from gec_lsp.engines.english.sentence import Judgement, Proposal, Sentence

# The detection head's log-odds from which a word's neighbours in spelling are looked up.
_SUSPECT = -2.0


def propose(sentence: Sentence, target: Parsed) -> Iterator[tuple[Candidate, Proposal]]:
    """Each as the guards see it, and as it is scored."""
    source = sentence.source
    changes = align(source, target)
    governors = Governors(source, target, changes, sentence.dictionary)
    for change in merge(changes, source, target):
        if _is_for_a_picture(sentence, change):
            continue
        code = classify(change, source, target)
        span, replacement = change.in_text(sentence.words, target)
        candidate = Candidate(change, code, source, target, sentence.hidden, sentence.dictionary)
        judge, governor = partial(_judge, candidate), governors.of(change, code)
        yield candidate, Proposal(change.source, span, (replacement,), code, judge, governor)


def like_suspects(sentence: Sentence) -> Iterator[int]:
    """The tokens of words a slip away from a suspect one, which a short output layer may lack."""
    for word, odds in zip(sentence.source.words, sentence.suspicions, strict=True):
        if odds > _SUSPECT and word.text.isalpha() and len(word.text) > 3:
            for other in sentence.dictionary.candidates(word.text):
                if distance(word.text, other) == 1:
                    yield from sentence.subwords.tokens(other)


def _is_for_a_picture(sentence: Sentence, change: Change) -> bool:
    """The model sees an emoji as it sees code, as a noun, and would join that to the sentence."""
    following = sentence.words[change.source.stop : change.source.stop + 1]
    return not change.source and any(
        x.text != STAND_IN and unicodedata.category(x.text[0]) == "So" for x in following
    )


def _judge(candidate: Candidate, proposal: Proposal, opinion: Opinion) -> Judgement:
    found = evidence(proposal.code, opinion.options[0], opinion.without, opinion.suspicion)
    return Judgement([*proposal.options], proposal.code, found | traits(candidate))
