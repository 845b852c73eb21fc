"""BLiMP (Warstadt et al. 2020) for a checker, which flags sentences and does not score them."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean

from gec_lsp.checking.findings import Finding
from gec_lsp.core.text import replace
from gec_lsp.lab.corpora.benchmarks import MinimalPair
from gec_lsp.lab.evaluation.english.errant_scores import first_fixes

Found = Mapping[str, Sequence[Finding]]

_COLUMNS = ("bad flagged", "good flagged", "restored", "told apart")


def _outcomes(pair: MinimalPair, shown: Found, every: Found) -> tuple[bool, ...]:
    good, bad = (max((x.confidence for x in every[text]), default=0.0) for text in pair)
    restored = replace(pair.bad, first_fixes(shown[pair.bad])) == pair.good
    return bool(shown[pair.bad]), bool(shown[pair.good]), restored, bad > good


def table(paradigms: Mapping[str, list[MinimalPair]], shown: Found, every: Found) -> Iterator[str]:
    """It yields the rows. `shown` has the findings at a sensitivity, and `every` has them all."""
    rows = [*paradigms.items(), ("all", [pair for pairs in paradigms.values() for pair in pairs])]
    width = max(len(name) for name, _ in rows)
    yield f"{'':<{width}}{'pairs':>7}" + "".join(f"{name:>14}" for name in _COLUMNS)
    for name, pairs in rows:
        columns = zip(*(_outcomes(pair, shown, every) for pair in pairs), strict=True)
        yield f"{name:<{width}}{len(pairs):>7}" + "".join(
            f"{100 * fmean(x):>14.1f}" for x in columns
        )
