"""Decoding, and comparing candidate corrections, for any runtime.

The functions are generators that yield when they need the model, so that `run_batched` can serve
many sentences with one pass.
"""

import math
from collections.abc import Callable, Collection, Generator, Mapping, Sequence
from typing import TypeVar

from rapidfuzz.distance import Postfix, Prefix

from gec_lsp.engines.english.sggec.interface import Batch, Choices, Prediction, Step
from gec_lsp.engines.english.sggec.subwords import END

T = TypeVar("T")
Question = TypeVar("Question")
Answer = TypeVar("Answer")
Decoding = Generator[Step, list[Prediction], T]

# After an edit, how far ahead in the source to look for the token just written.
_REALIGN_WINDOW = 5
# After an edit another one is likely, and the draft past it would be wasted.
_DRAFT = 17
# Candidates are compared up to this many tokens past their last difference.
_CONTEXT = 3
# The tokens are in order of frequency. Those below this are small words, marks and endings.
_SMALL = 100
# How much of a guessed draft is read. So few positions cost hardly more than one.
_GUESS = 6
# The least chance of a second choice that is tried.
_SECOND_CHOICE_MIN_CHANCE = 0.05


def run_batched(batch: Batch, decodings: Mapping[int, Decoding[T]]) -> dict[int, T]:
    """It returns each decoding's result. The keys are the sentences' places in the batch."""
    return run_generators(batch.advance, decodings)


def run_generators(
    advance: Callable[[Mapping[int, Question]], list[Answer]],
    decodings: Mapping[int, Generator[Question, Answer, T]],
) -> dict[int, T]:
    results: dict[int, T] = {}
    answers: dict[int, Answer | None] = dict.fromkeys(decodings)
    while answers:
        steps = {}
        for row, answer in answers.items():
            try:
                steps[row] = next(decodings[row]) if answer is None else decodings[row].send(answer)
            except StopIteration as end:
                results[row] = end.value
        answers = dict(zip(steps, advance(steps), strict=True)) if steps else {}
    return results


class Decoder:
    """What the model has said so far about one sentence's output.

    If the model has to run, it reads the whole `draft` of what may follow in the same pass.
    """

    def __init__(self) -> None:
        self._best: dict[tuple[int, ...], int] = {}
        self._chances: dict[tuple[tuple[int, ...], int], float] = {}
        self.seconds: dict[tuple[int, ...], tuple[float, int]] = {}  # With its chance first.

    def best(self, prefix: Sequence[int], draft: Sequence[int]) -> Decoding[int]:
        if tuple(prefix) not in self._best:
            yield from self._ask(prefix, draft or [END])
        return self._best[tuple(prefix)]

    def chance(self, prefix: Sequence[int], draft: Sequence[int]) -> Decoding[float]:
        """It returns the chance of the draft's first token."""
        key = tuple(prefix), draft[0]
        if key not in self._chances:
            yield from self._ask(prefix, draft)
        return self._chances[key]

    def learn(self, prefix: tuple[int, ...], choices: Choices) -> None:
        self._best[prefix] = next(iter(choices))
        self._chances.update(((prefix, token), chance) for token, chance in choices.items())

    def _ask(self, prefix: Sequence[int], draft: Sequence[int]) -> Decoding[None]:
        output = [*prefix, *draft]
        predictions = yield Step(output, len(prefix))
        for length, x in enumerate(predictions, len(prefix)):
            before = tuple(output[:length])
            self._best[before], self.seconds[before] = x.best, (x.second_chance, x.second)
            if x.second_chance:
                self._chances[before, x.second] = x.second_chance
            self._chances[before, x.best] = x.best_chance
            self._chances[before, output[length]] = x.own_chance


def greedy(
    decoder: Decoder,
    source: Sequence[int],
    suspects: Collection[int] | None = None,
    opening: Sequence[int] = (),
) -> Decoding[list[int] | None]:
    """It returns the greedy output, with the source as its draft (Sun et al. 2021).

    Given the places of `suspects` in the source, an edit may start only at those, and the rest is
    copied unasked. The output begins with `opening`, whatever the model says. None if the model
    runs on, far past the length of the source.
    """
    suspects = range(len(source)) if suspects is None else suspects
    end = max(suspects, default=0) + 1 + _CONTEXT
    output: list[int] = []
    cursor, copied, draft = 0, _CONTEXT, source[:end]
    while len(output) < longest_output(source):
        if len(output) < len(opening):
            token = opening[len(output)]
        # Just after an edit the cursor is a guess, which the next tokens must bear out.
        elif cursor in suspects or copied < _CONTEXT:
            token = yield from decoder.best(output, draft)
        else:
            token = source[cursor]
        output.append(token)
        if token == END:
            return output
        copied = copied + 1 if token == source[cursor] else 0
        cursor, draft = realign(source, cursor, token)
        if copied > len(output):  # Nothing has changed yet, so the whole draft is likely to hold.
            draft = source[cursor:]
        draft = (draft or _guess(source, cursor, token))[: max(end - cursor, _CONTEXT)]
    return None


def _guess(source: Sequence[int], cursor: int, token: int) -> Sequence[int]:
    """It returns a draft. A small token before a larger one is likely put in, not swapped."""
    return source[cursor + (not token < _SMALL <= source[cursor]) :][:_GUESS]


def greedy_or_second_choice(
    decoder: Decoder,
    source: Sequence[int],
    suspects: Collection[int] | None,
    retry_at: Collection[int],
) -> Decoding[list[int] | None]:
    """It returns the greedy output or, if that changes nothing, one with the best second choice."""
    output = yield from greedy(decoder, source, suspects)
    if output != list(source):
        return output
    seconds = [(*x, at) for at in retry_at if (x := decoder.seconds.get(tuple(source[:at])))]
    chance, token, place = max(seconds, default=(0.0, 0, 0))
    if chance < _SECOND_CHOICE_MIN_CHANCE:
        return output
    return (yield from greedy(decoder, source, suspects, [*source[:place], token]))


def longest_output(source: Sequence[int]) -> int:
    return 2 * len(source) + 8


def realign(source: Sequence[int], cursor: int, token: int) -> tuple[int, Sequence[int]]:
    """It returns the place in the source after the token, and the draft of what follows."""
    if token not in source[cursor : cursor + _REALIGN_WINDOW]:
        return cursor, ()
    cursor = source.index(token, cursor) + 1
    return cursor, source[cursor : cursor + _DRAFT]


def compare(decoder: Decoder, candidates: Sequence[Sequence[int]]) -> Decoding[list[float]]:
    """It returns each candidate's log-probability over the stretch where they differ."""
    start = min(Prefix.similarity(candidates[0], other) for other in candidates)
    shared_end = min(
        Postfix.similarity(candidates[0][start:], other[start:]) for other in candidates
    )
    scores = []
    for tokens in candidates:
        end, score = len(tokens) - max(0, shared_end - _CONTEXT), 0.0
        for index in range(start, end):
            chance = yield from decoder.chance(tokens[:index], tokens[index:end])
            score += math.log(max(chance, 1e-30))
        scores.append(score)
    return scores
