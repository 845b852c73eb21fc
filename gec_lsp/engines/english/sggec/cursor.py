"""Where in the source an output has got to. It depends on the tokens written so far alone."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Prefix

# The decoder tells apart the source's tokens up to this far from the cursor.
REACH = 6
# The costs of an alignment. A word is often several tokens, so passing one over is cheap.
_WRITE, _PASS = 5, 2


def cursors(source: Sequence[int], output: Sequence[int]) -> list[int]:
    """It returns the place of the source's next token: at the start, and after each one written."""
    same = Prefix.similarity(source, output)
    found, tokens = list(range(same + 1)), np.array(source)
    passed = _PASS * np.arange(len(source) + 1)
    # What it costs to align the output so far with each prefix of the source.
    costs = np.maximum(passed - _PASS * same, _WRITE * (same - np.arange(len(source) + 1)))
    for token in output[same:]:
        before, costs = costs, costs + _WRITE
        costs[1:] = np.where(tokens == token, before[:-1], costs[1:])
        costs = np.minimum.accumulate(costs - passed) + passed
        found.append(int(costs.argmin()))
    return [min(place, len(source) - 1) for place in found]


def offsets(places: NDArray[np.int64], length: int) -> NDArray[np.int64]:
    """It returns the index of the clipped distance from each cursor to each source token."""
    distances = np.clip(np.arange(length) - places[..., None], -REACH, REACH)
    return np.asarray(distances + REACH, np.int64)
