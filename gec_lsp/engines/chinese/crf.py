"""The conditional random field (equation 1), and the mistakes that its marginals point to."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import pycrfsuite

from gec_lsp.engines.chinese.tags import SPANNING, Suspect

Features = dict[str, float]
Marginals = dict[str, float]
# Below this, a mistake is of no interest at any sensitivity.
MIN_MARGINAL = 0.1


class Crf:
    """A CRFsuite model. The caller verifies the file, since crfsuite crashes on a truncated one."""

    def __init__(self, path: Path, min_marginal: float = MIN_MARGINAL) -> None:
        self._min_marginal = min_marginal
        self._tagger, self._lock = pycrfsuite.Tagger(), threading.Lock()  # It keeps state.
        # On Windows it opens only ASCII paths. It keeps no copy of the bytes, so we hold them.
        self._model = path.read_bytes()
        self._tagger.open_inmemory(self._model)
        self._tags = [tag for tag in self._tagger.labels() if tag != "O"]

    def marginals(self, sequence: Sequence[Features]) -> list[Marginals]:
        """It returns each item's marginal probability of every likely tag but O."""
        with self._lock:
            self._tagger.set(sequence)
            marginal = self._tagger.marginal
            return [
                {x: chance for x in self._tags if (chance := marginal(x, at)) >= self._min_marginal}
                for at in range(len(sequence))
            ]


def spans(marginals: Sequence[Marginals]) -> Iterator[Suspect]:
    """It yields each span that the tags may form, with the probability of its least likely tag."""
    for start, first in enumerate(marginals):
        if "M" in first:
            yield Suspect(start, start, "M", first["M"])
        for kind in SPANNING:
            if f"{kind}-U" in first:
                yield Suspect(start, start + 1, kind, first[f"{kind}-U"])
            chance = first.get(f"{kind}-B", 0.0)
            for at in range(start + 1, len(marginals)):
                if not chance:
                    break
                if last := marginals[at].get(f"{kind}-E"):
                    yield Suspect(start, at + 1, kind, min(chance, last))
                chance = min(chance, marginals[at].get(f"{kind}-I", 0.0))


def without_overlaps(suspects: Iterable[Suspect]) -> list[Suspect]:
    """It returns the suspects in text order, keeping the most confident of any that overlap."""
    kept: list[Suspect] = []
    for suspect in sorted(suspects, key=lambda x: -x.confidence):
        if not any(suspect.touches(other) for other in kept):
            kept.append(suspect)
    return sorted(kept)
