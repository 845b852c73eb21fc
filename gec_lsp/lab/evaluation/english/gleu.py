"""GLEU, the score of JFLEG (Napoles et al. 2015, as they revised it in 2016)."""

import math
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean, geometric_mean

from gec_lsp.lab.corpora.benchmarks import Rewritten

ORDER = 4
# The score is the mean over so many draws of one reference for each sentence.
DRAWS = 500


def _ngrams(tokens: Sequence[str], n: int) -> Counter[tuple[str, ...]]:
    return Counter(tuple(tokens[start : start + n]) for start in range(len(tokens) - n + 1))


def _counts(source: list[str], reference: list[str], output: list[str]) -> Iterator[int]:
    """It yields the two lengths; then for each order, the n-grams that earn credit, and all."""
    yield from (len(output), len(reference))
    for n in range(1, ORDER + 1):
        old, wanted, given = (_ngrams(tokens, n) for tokens in (source, reference, output))
        uncorrected = sum(count for gram, count in (given & old).items() if gram not in wanted)
        yield from (max(0, (given & wanted).total() - uncorrected), given.total())


def _score(totals: Sequence[int]) -> float:
    if not all(totals):
        return 0.0
    given, wanted, *rest = totals
    precisions = (credit / count for credit, count in zip(rest[::2], rest[1::2], strict=True))
    return 100 * math.exp(min(0, 1 - wanted / given)) * geometric_mean(precisions)


def gleu(sentences: Sequence[Rewritten], outputs: Sequence[list[str]]) -> float:
    options = [
        [list(_counts(source, reference, output)) for reference in references]
        for (source, references), output in zip(sentences, outputs, strict=True)
    ]
    scores = []
    for draw in range(DRAWS):
        # Python 2's `randint` with these seeds, so that the draws are those of published scores.
        rng = random.Random(101 * draw)
        chosen = (rows[int(rng.random() * len(rows))] for rows in options)
        scores.append(_score([sum(column) for column in zip(*chosen, strict=True)]))
    return fmean(scores)
