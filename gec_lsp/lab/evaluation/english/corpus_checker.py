"""Checking a test set as users' text is checked, at any threshold, for one pass of the model."""

from collections.abc import Sequence

from gec_lsp.checking.document import DocumentCheck
from gec_lsp.checking.engine_input import engine_input
from gec_lsp.checking.findings import Finding
from gec_lsp.checking.workers import CachedWorker
from gec_lsp.core.edit import Sensitivity
from gec_lsp.core.progress import Report
from gec_lsp.prose.formats.table import sentences
from gec_lsp.prose.language import language_of

# The pack's own thresholds, or one threshold for every code.
Level = Sensitivity | float


class CorpusChecker(CachedWorker):
    _level: Level = "normal"

    def threshold(self, sensitivity: Sensitivity, code: str = "") -> float:
        return super().threshold(self._level, code) if isinstance(self._level, str) else self._level

    def findings(
        self, texts: Sequence[str], format: str, level: Level, name: str, report: Report
    ) -> list[list[Finding]]:
        """It returns each text's findings. The texts share batches, or a GPU would idle."""
        every = (x for text in texts for x in sentences(text, format))
        cut = dict.fromkeys(engine_input(x) for x in every if language_of(x.text) == "en")
        known = self.recall(cut)
        waiting, done = [x for x in cut if x not in known], 0
        while batch := waiting[done : done + self.batch]:
            report(f"Checking {name}", done / len(waiting))
            self.correct(batch, report)
            done += len(batch)
        self._level = level
        return [DocumentCheck(self, text, format).finish(report).findings() for text in texts]
