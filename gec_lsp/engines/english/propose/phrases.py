"""Fixed phrases that are misheard or garbled, and that no context makes right."""

from collections.abc import Iterator
from functools import cache

from gec_lsp.core.text import Span
from gec_lsp.engines.english.edits.words import split_words
from gec_lsp.engines.english.evidence import PRIOR, ModelScores
from gec_lsp.engines.english.lexicon.lists import table
from gec_lsp.engines.english.sentence import Judgement, Proposal, Sentence
from gec_lsp.engines.english.sggec.subwords import plain_marks

_ODDS = 2.5
_LONGEST = 8  # words


@cache
def _openings() -> frozenset[tuple[str, ...]]:
    return frozenset(tuple(x.text for x in split_words(wrong)[:2]) for wrong in table("phrases"))


def propose(sentence: Sentence) -> Iterator[Proposal]:
    words, text = sentence.words, sentence.text
    lower = sentence.source.lower(range(len(words)))
    for first in (i for i in range(len(words)) if tuple(lower[i : i + 2]) in _openings()):
        for last in reversed(range(first + 1, min(first + _LONGEST, len(words)))):
            span = Span(words[first].start, words[last].end)
            wrong = plain_marks(span.of(text))
            right = table("phrases").get(wrong.lower())
            # A capital inside it may be a name's, and a hyphen beside it makes another word.
            is_plain = wrong[1:].replace(" I", "").islower() and (not first or wrong[0].islower())
            if right and is_plain and "-" not in text[span.start - 1 :][:1] + text[span.end :][:1]:
                fix = right[0].upper() + right[1:] if wrong[0].isupper() else right
                reason = f"The phrase is ‘{right}’."
                yield Proposal(
                    range(first, last + 1), span, (fix,), "R:OTHER", _judge, reason=reason
                )
                break


def _judge(proposal: Proposal, _: ModelScores) -> Judgement:
    return Judgement([*proposal.options], proposal.code, {PRIOR: _ODDS, "phrase": 1.0})
