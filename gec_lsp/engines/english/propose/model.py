"""The edits that turn a sentence into the model's correction."""

import unicodedata
from collections.abc import Iterator
from functools import partial

from gec_lsp.core.text import STAND_IN
from gec_lsp.engines.english.edits.alignment import Change, align
from gec_lsp.engines.english.edits.candidate import Candidate
from gec_lsp.engines.english.edits.classifier import classify
from gec_lsp.engines.english.edits.merger import merge
from gec_lsp.engines.english.evidence import ModelScores, evidence
from gec_lsp.engines.english.grammar.governors import Governors
from gec_lsp.engines.english.propose.features import edit_features
from gec_lsp.engines.english.sentence import Correction, Judgement, Proposal, Sentence, T5Sentence

# The detection head's log-odds from which a word's neighbours in spelling are looked up.
_SUSPECT = -2.0


def propose(sentence: Sentence, correction: Correction) -> Iterator[tuple[Candidate, Proposal]]:
    """It yields each edit twice: as the guards see it, and as it is scored."""
    source, (target, after) = sentence.source, correction
    changes = align(source, target)
    governors = Governors(source, target, changes, sentence.dictionary)
    for change in merge(changes, source, target):
        if _is_before_emoji(sentence, change):
            continue
        code = classify(change, source, target)
        span, replacement = change.in_text(sentence.words, target)
        candidate = Candidate(change, code, source, target, sentence.hidden, sentence.dictionary)
        residue = max(after[max(0, change.target.start - 1) : change.target.stop + 1], default=0.0)
        judge, governor = partial(_judge, candidate, residue), governors.of(change, code)
        yield candidate, Proposal(change.source, span, (replacement,), code, judge, governor)


def near_spellings(sentence: T5Sentence) -> Iterator[int]:
    """It yields the tokens of words one typo from a suspect one, for a short output layer."""
    for word, odds in zip(sentence.source.words, sentence.suspicions, strict=True):
        if odds > _SUSPECT and word.text.isalpha() and len(word.text) > 3:
            yield from sentence.subwords.tokens(" ".join(sentence.dictionary.slips(word.text)))


def _is_before_emoji(sentence: Sentence, change: Change) -> bool:
    """It returns whether the change inserts words before an emoji, which T5 takes for a noun."""
    following = sentence.words[change.source.stop : change.source.stop + 1]
    return not change.source and any(
        x.text != STAND_IN and unicodedata.category(x.text[0]) == "So" for x in following
    )


def _judge(
    candidate: Candidate, residue: float, proposal: Proposal, model: ModelScores
) -> Judgement:
    """It returns the edit's evidence. `residue` is the log-odds that its place is still wrong."""
    found = evidence(proposal.code, model.options[0], model.without, model.suspicion)
    found |= edit_features(candidate) | {"residue": residue / 4}
    return Judgement([*proposal.options], proposal.code, found)
