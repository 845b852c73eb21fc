"""Words that no dictionary has. The lexicon proposes, and the model chooses in context."""

from collections.abc import Iterator
from functools import partial

from gec_lsp.engines.english.edits.classifier import classify_unknown
from gec_lsp.engines.english.edits.words import space_before
from gec_lsp.engines.english.filters.names import is_name
from gec_lsp.engines.english.lexicon.dialects import ACCEPTED
from gec_lsp.engines.english.lexicon.spelling import SHORTEST, distance
from gec_lsp.engines.english.score.evidence import Opinion, spelling_evidence
from gec_lsp.engines.english.sentence import Judgement, Proposal, Sentence
from gec_lsp.engines.english.sggec.subwords import plain_marks

# A spelling is offered as an alternative if its log-probability is this close to the best one's.
_ALTERNATIVE = 3.0


def propose(sentence: Sentence) -> Iterator[Proposal]:
    for index, word in enumerate(sentence.words):
        if _is_unknown(sentence, index):
            options, judge = sentence.dictionary.candidates(word.text), partial(_judge, sentence)
            words = range(index, index + 1)
            yield Proposal(words, word.span, tuple(options), "R:SPELL", judge, is_open=True)


def _is_unknown(sentence: Sentence, index: int) -> bool:
    words, word, dictionary = sentence.words, sentence.words[index].text, sentence.dictionary
    if not (word.isascii() and word.isalpha()) or dictionary.knows(word):
        return False
    following = words[index + 1].text if index + 1 < len(words) else ""
    # Half of a hyphenated word, or the "wo" of "won't", need not be a word itself.
    attached = (index and words[index - 1].text == "-" and not space_before(words, index)) or (
        plain_marks(following) in ("-", "n't") and not space_before(words, index + 1)
    )
    return (
        len(word) >= SHORTEST
        and not attached
        and word.lower() not in ACCEPTED
        and not dictionary.is_jargon(word)
        and not is_name(sentence.source, index, dictionary)
    )


def _judge(sentence: Sentence, proposal: Proposal, opinion: Opinion) -> Judgement:
    word, without = proposal.span.of(sentence.text), opinion.without
    ranked = sorted(zip(opinion.options, proposal.options, strict=True), reverse=True)
    (best, choice), runner_up = ranked[0], max([without, *(score for score, _ in ranked[1:])])
    pieces = max(1, len(sentence.subwords.read(choice).tokens) - 1)
    found = spelling_evidence(
        word, distance(word, choice), pieces, best, runner_up, without, opinion.suspicion
    )
    offered = [option for score, option in ranked if score > best - _ALTERNATIVE]
    return Judgement(offered, classify_unknown(word, choice), found)
