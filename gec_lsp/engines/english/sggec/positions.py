"""Relative positions, as both runtimes index their tables by them."""

import numpy as np
from numpy.typing import NDArray

BUCKETS = 32
FARTHEST = 128
# The parser tells apart distances between a word and its head up to this many words.
ARC_REACH = 16


def buckets(start: int, end: int, *, causal: bool) -> NDArray[np.int64]:
    """It returns T5's position bucket for each query in `start:end` and each key in `0:end`."""
    offset = np.arange(end)[None, :] - np.arange(start, end)[:, None]
    count = BUCKETS if causal else BUCKETS // 2
    distance = np.maximum(-offset, 0) if causal else np.abs(offset)
    exact = count // 2
    growth = np.log(np.maximum(distance, 1) / exact) / np.log(FARTHEST / exact)
    far = np.minimum(exact + (growth * (count - exact) + 1e-9).astype(np.int64), count - 1)
    bucket = np.where(distance < exact, distance, far)
    return np.asarray(bucket if causal else bucket + count * (offset > 0), np.int64)


def arc_distances(words: int) -> NDArray[np.int64]:
    """It returns the index of the clipped distance from each word (row) to each head (column)."""
    offset = np.arange(words)[None, :] - np.arange(words)[:, None]
    return np.asarray(np.clip(offset, -ARC_REACH, ARC_REACH) + ARC_REACH, np.int64)
