"""Beam search, and re-ranking its n-best list from right to left (section 4.2 of the paper)."""

import math
from collections.abc import Generator, Iterable, Sequence
from heapq import nlargest
from statistics import fmean
from typing import NamedTuple

from gec_lsp.engines.english.sggec.decoding import Decoder, longest_output, realign
from gec_lsp.engines.english.sggec.ensemble import Ensemble
from gec_lsp.engines.english.sggec.interface import Choices, Step
from gec_lsp.engines.english.sggec.subwords import END

# An output stays in the n-best list if its log-probability is this close to the best one's.
PRUNING_MARGIN = 3.0


class Hypothesis(NamedTuple):
    score: float  # Its log-probability.
    tokens: tuple[int, ...]
    cursor: int = 0  # How far it has come in the source.
    draft: Sequence[int] = ()  # What is likely to follow.


Searching = Generator[list[Step], list[list[Choices]], list[Hypothesis]]


class Beam:
    """The search for one sentence. What the model says along the way also goes to `decoder`.

    It is input-guided like `greedy`: the model runs only for hypotheses that have left their draft,
    and for all of those in one pass.
    """

    def __init__(self, decoder: Decoder, source: Sequence[int]) -> None:
        self._decoder, self._source = decoder, source
        self._choices: dict[tuple[int, ...], Choices] = {}

    def search(self, width: int, reranked: bool) -> Searching:
        """It returns up to `width` whole outputs, best first, or none if the model runs on.

        The greedy output comes cheap, and sets the score that the others must come near. A score
        only falls, so dropping a hypothesis that is below that already loses nothing.
        """
        first = yield from self._search(1, 0.0, [])
        # A sentence that is left alone needs no runner-up, unless a re-ranker may prefer one.
        unchanged = [x.tokens for x in first] == [tuple(self._source)]
        margin = PRUNING_MARGIN if reranked or not unchanged else 0.0
        return (yield from self._search(width, margin, first))

    def _search(self, width: int, margin: float, ended: list[Hypothesis]) -> Searching:
        live = [Hypothesis(0.0, (), 0, self._source)]
        for _ in range(longest_output(self._source)):
            if unknown := [x for x in live if x.tokens not in self._choices]:
                steps = [Step([*x.tokens, *(x.draft or [END])], len(x.tokens)) for x in unknown]
                self._learn(steps, (yield steps))
            longer = [
                Hypothesis(
                    x.score + math.log(chance),
                    (*x.tokens, token),
                    *realign(self._source, x.cursor, token),
                )
                for x in live
                for token, chance in self._choices[x.tokens].items()
                if chance > 0
            ]
            kept = _best(width, longer)
            ended = _best(width, [*ended, *(x for x in kept if x.tokens[-1] == END)])
            floor = ended[0].score - margin if ended else -math.inf
            ended = [x for x in ended if x.score >= floor]
            floor = ended[-1].score if len(ended) == width else floor
            live = [x for x in kept if x.tokens[-1] != END and x.score >= floor]
            if not live:
                break
        return ended

    def _learn(self, steps: list[Step], answers: list[list[Choices]]) -> None:
        for (output, start), answer in zip(steps, answers, strict=True):
            for length, choices in enumerate(answer, start):
                prefix = tuple(output[:length])
                # The first answer stands: another pass may round differently.
                self._decoder.learn(prefix, self._choices.setdefault(prefix, choices))


def _best(count: int, hypotheses: list[Hypothesis]) -> list[Hypothesis]:
    return nlargest(count, {x.tokens: x for x in hypotheses}.values(), key=lambda x: x.score)


def rerank(
    lists: Sequence[list[Hypothesis]], right_to_left: Iterable[Ensemble]
) -> list[list[Hypothesis]]:
    """It returns the lists sorted again, with the mean right-to-left score added to each."""
    backwards = [[[*x.tokens[-2::-1], END] for x in hypotheses] for hypotheses in lists]
    by_model = [model.scores(dict(enumerate(backwards))) for model in right_to_left]
    reranked = []
    for hypotheses, *scores in zip(lists, *by_model, strict=True):
        rescored = [
            x._replace(score=x.score + fmean(others))
            for x, *others in zip(hypotheses, *scores, strict=True)
        ]
        reranked.append(_best(len(rescored), rescored))
    return reranked
