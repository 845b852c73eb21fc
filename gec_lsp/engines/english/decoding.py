"""Decoding, and comparing candidate corrections, over any runtime's decoder step."""

import math
from collections.abc import Sequence

from rapidfuzz.distance import Postfix, Prefix

from gec_lsp.engines.english.runtime import Array, Step
from gec_lsp.engines.english.subwords import END, PAD

# After an edit, how far ahead in the source to look for the token just written.
_REJOIN = 5
# After an edit another one is likely, and the draft past it would be wasted.
_DRAFT = 16
# Candidates are compared up to this many tokens past their last difference.
_CONTEXT = 3


class Decoder:
    """The model's next-token distributions for one sentence. Each prefix is computed once."""

    def __init__(self, step: Step) -> None:
        self._step = step
        self._cached: list[int] = []
        self._after: dict[tuple[int, ...], Array] = {}

    def after(self, prefix: Sequence[int], draft: Sequence[int] = ()) -> Array:
        """If the model has to run, it reads the `draft` of what may follow in the same pass."""
        if tuple(prefix) not in self._after:
            tokens = [PAD, *prefix, *draft]
            kept = min(len(prefix), Prefix.similarity(self._cached, tokens))
            for length, row in enumerate(self._step(kept, tokens[kept:]), kept):
                self._after[tuple(tokens[1 : length + 1])] = row
            self._cached = tokens
        return self._after[tuple(prefix)]


def greedy(decoder: Decoder, source: Sequence[int]) -> list[int] | None:
    """Input-guided decoding (Sun et al. 2021): greedy decoding, with the source as its draft.

    None if the model runs on, far past the length of the source.
    """
    output: list[int] = []
    cursor, draft = 0, source[:-1]
    while len(output) < 2 * len(source) + 8:
        token = int(decoder.after(output, draft).argmax())
        output.append(token)
        if token == END:
            return output
        if token in source[cursor : cursor + _REJOIN]:
            cursor = source.index(token, cursor) + 1
            draft = source[:-1][cursor : cursor + _DRAFT]
        else:
            draft = ()
    return None


def compare(decoder: Decoder, candidates: Sequence[Sequence[int]]) -> list[float]:
    """Each candidate's log-probability over the stretch where the candidates differ."""
    start = min(Prefix.similarity(candidates[0], other) for other in candidates)
    shared_end = min(
        Postfix.similarity(candidates[0][start:], other[start:]) for other in candidates
    )
    scores = []
    for tokens in candidates:
        end = len(tokens) - max(0, shared_end - _CONTEXT)
        chances = (
            decoder.after(tokens[:i], tokens[i : end - 1])[tokens[i]] for i in range(start, end)
        )
        scores.append(sum(math.log(max(float(chance), 1e-30)) for chance in chances))
    return scores
