"""Words that no dictionary has. The noisy channel proposes, and the model chooses in context."""

import math
from collections.abc import Iterator, Sequence
from functools import partial

from gec_lsp.engines.english.edits.classifier import classify_unknown
from gec_lsp.engines.english.edits.words import Word
from gec_lsp.engines.english.evidence import ModelScores, log_odds, logistic, rule_evidence
from gec_lsp.engines.english.lexicon.channel import Guess, guess, is_unknown, option_score
from gec_lsp.engines.english.lexicon.lists import look_up
from gec_lsp.engines.english.lexicon.spelling import Dictionary
from gec_lsp.engines.english.sentence import Judgement, Proposal, Sentence
from gec_lsp.engines.english.sggec.subwords import plain_marks

TYPO = "typo"  # The name of this rule in its evidence.
# Below these log-odds of a typo, nothing that the model says would make a finding of it.
_MIN_ODDS = -4.0
# The model chooses among so many candidates, of those whose score is this close to the best one's.
_CANDIDATES, _WITHIN = 4, 6.0
# The channel and the model both see the typo's letters, so neither counts in full.
_TRUST = 0.7
# A spelling is offered as an alternative if it has this chance.
_ALTERNATIVE = 0.05


def guesses(words: Sequence[Word], dictionary: Dictionary) -> Iterator[tuple[int, Guess]]:
    """It yields the index of each word that may be a typo, with its likely spellings."""
    for index, word in enumerate(words):
        # The "wo" of "won't" is no word itself.
        negated = [plain_marks(x.text) for x in words[index + 1 : index + 2]] == ["n't"]
        if is_unknown(plain_marks(word.text), dictionary) and not negated:
            found = guess(words, index, dictionary)
            if found and found.odds > _MIN_ODDS:
                yield index, found


def propose(sentence: Sentence) -> Iterator[Proposal]:
    for index, found in guesses(sentence.words, sentence.dictionary):
        word = sentence.words[index]
        text, least = plain_marks(word.text), max(found.options.values()) - _WITHIN
        best = [x for x, score in found.options.items() if score > least][:_CANDIDATES]
        yield Proposal(
            range(index, index + 1),
            word.span,
            tuple(x[0].upper() + x[1:] if text[0].isupper() else x for x in best),
            "R:SPELL",
            partial(_judge, sentence, found),
            is_guess=True,
            term="" if sentence.dictionary.is_misspelling(text) else text,
        )


def _judge(sentence: Sentence, found: Guess, proposal: Proposal, model: ModelScores) -> Judgement:
    word = plain_marks(proposal.span.of(sentence.text))

    def by_channel(option: str) -> float:
        return found.options.get(option) or option_score(word.lower(), option, sentence.dictionary)

    in_context = dict(zip(proposal.options, model.options, strict=True))
    weights = {x: math.exp(_TRUST * (by_channel(x.lower()) + y)) for x, y in in_context.items()}
    total = sum(weights.values()) or 1.0
    choice, *others = sorted(weights, key=weights.__getitem__, reverse=True)
    chance = min(max(logistic(found.odds) * weights[choice] / total, 1e-3), 1 - 1e-3)
    evidence = rule_evidence(TYPO, log_odds(chance), in_context[choice], model)
    if proposal.term and look_up("rare", word.lower()) is not None:
        # The model takes any rare word for a slip, so it may only speak for one that exists.
        evidence |= {
            name: min(0.0, x) for name, x in evidence.items() if name.startswith(f"{TYPO} ")
        }
    offered = [choice, *(x for x in others if weights[x] > _ALTERNATIVE * total)]
    return Judgement(offered, classify_unknown(word, choice), evidence)
