"""Whether two packs differ by more than chance, by the paired t-test of the SG-GEC paper."""

import random
from collections.abc import Sequence
from typing import TypeVar

from scipy.stats import ttest_1samp

from gec_lsp.core.errors import CheckError
from gec_lsp.lab.evaluation.english.errant_scores import Score

T = TypeVar("T")

SUBSETS = 10


def _shuffled(count: int, seed: int) -> list[int]:
    return random.Random(seed).sample(range(count), count)


def seeded_sample(items: Sequence[T], sample: int | None) -> list[T]:
    """It returns a sample, in order. A larger one holds the smaller, whose results are cached."""
    return [items[index] for index in sorted(_shuffled(len(items), 1)[:sample])]


def p_value(ours: Sequence[Score], theirs: Sequence[Score]) -> float:
    """It returns the two-sided p-value, from each side's F0.5 on the same random subsets."""
    if len(ours) != len(theirs) or len(ours) < SUBSETS:
        raise CheckError(f"a comparison needs the same sentences for both, and at least {SUBSETS}")
    order = _shuffled(len(ours), 0)
    gains = [
        sum((ours[n] for n in subset), Score()).f() - sum((theirs[n] for n in subset), Score()).f()
        for subset in (order[first::SUBSETS] for first in range(SUBSETS))
    ]
    if len(set(gains)) == 1:
        return 0.0 if any(gains) else 1.0
    return float(ttest_1samp(gains, 0).pvalue)
