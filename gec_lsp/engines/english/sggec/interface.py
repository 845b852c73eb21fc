"""What decoding needs of a runtime. onnxruntime and torch each provide it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from gec_lsp.engines.english.edits.words import Parse
from gec_lsp.engines.english.sggec.subwords import Reading

# A row of probabilities for each position: an array of numpy's or torch's, on the runtime's device.
Distributions = Any
# The chances of a few tokens at one position, with the best first.
Choices = dict[int, float]


class Step(NamedTuple):
    """Asks for a prediction at each position of `output` from `start` on, in one decoder pass."""

    output: list[int]
    start: int


class Prediction(NamedTuple):
    """What the model makes of one position, given the output before it."""

    best: int
    best_chance: float
    own_chance: float  # Of the token that the output has there.
    second: int = 0
    second_chance: float = 0.0


class Batch(NamedTuple):
    """Sentences that the lower layers have read. The upper layers wait for the first step."""

    parses: list[Parse]
    suspicions: list[list[float]]  # The detection head's log-odds for each word.
    # Takes a step for any of the sentences, by their places in the batch.
    advance: Callable[[Mapping[int, Step]], list[list[Prediction]]]
    # Takes any number of steps for each. It gives all their positions in order, a part at a time,
    # and where it cuts depends on the steps alone.
    distributions: Callable[[Sequence[tuple[int, Step]]], Iterator[Distributions]]
    # To be filled before the first step: more tokens that a short output layer scores for each.
    extra_tokens: Sequence[list[int]] = ()


class Model(Protocol):
    def read(self, readings: Sequence[Reading], parses: Sequence[Parse] | None = None) -> Batch:
        """It returns the sentences after the lower layers, with `parses` in place of its own."""
