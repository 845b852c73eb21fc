"""Whether a confidence means what it says."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from gec_lsp.checking.findings import Finding
from gec_lsp.lab.corpora.m2 import Annotated
from gec_lsp.lab.evaluation.english.errant_scores import first_fixes, sentence_score

BINS = 10


class Bin(NamedTuple):
    low: float
    high: float
    findings: int
    confidence: float  # Their mean.
    right: float  # Their share.


def reliability(sentences: Sequence[Annotated], findings: Sequence[list[Finding]]) -> list[Bin]:
    """It returns the bins. A finding is right if its fix makes more right edits than wrong."""
    bins: dict[int, list[tuple[float, bool]]] = defaultdict(list)
    for sentence, found in zip(sentences, findings, strict=True):
        for finding in (x for x in found if x.replacements):
            alone = sentence_score(sentence, first_fixes([finding]))
            number = min(int(finding.confidence * BINS), BINS - 1)
            bins[number].append((finding.confidence, alone.right > alone.wrong))
    return [
        Bin(n / BINS, (n + 1) / BINS, len(rows), *map(fmean, zip(*rows, strict=True)))
        for n, rows in sorted(bins.items())
    ]


def calibration_error(bins: Sequence[Bin]) -> float:
    """It returns the mean gap between a bin's confidence and its share of right findings."""
    gaps = sum(x.findings * abs(x.confidence - x.right) for x in bins)
    return gaps / max(1, sum(x.findings for x in bins))
