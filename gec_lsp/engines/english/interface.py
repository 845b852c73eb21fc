"""What decoding needs of a runtime. onnxruntime and torch each provide it."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, Protocol

from gec_lsp.edits.words import Parse
from gec_lsp.engines.english.subwords import Reading


class Step(NamedTuple):
    """Asks for a prediction at each position of `output` from `start` on, in one decoder pass."""

    output: list[int]
    start: int


class Prediction(NamedTuple):
    """What the model makes of one position, given the output before it."""

    best: int
    best_chance: float
    own_chance: float  # Of the token that the output has there.


class Batch(NamedTuple):
    """Sentences that the lower layers have read. The upper layers wait for the first step."""

    parses: list[Parse]
    suspicions: list[list[float]]  # The detection head's log-odds for each word.
    # Takes a step for any of the sentences, by their places in the batch.
    advance: Callable[[Mapping[int, Step]], list[list[Prediction]]]


class Model(Protocol):
    def read(self, readings: Sequence[Reading]) -> Batch: ...
