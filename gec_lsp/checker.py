"""A document in, findings out."""

import logging
import threading
from collections import OrderedDict
from collections.abc import Iterable, Sequence
from typing import Self

from gec_lsp.edits.edit import Edit
from gec_lsp.errors import CheckError
from gec_lsp.findings import Finding, place
from gec_lsp.packs.manifest import find_pack, read_manifest
from gec_lsp.progress import CHECKING, Report, announcer
from gec_lsp.prose.formats import FORMATS, sentences
from gec_lsp.settings import Sensitivity, Settings
from gec_lsp.worker.client import Worker

# Small enough that diagnostics keep coming, and that an edit does not wait long behind a batch.
BATCH = 6
CACHED_SENTENCES = 50_000
LARGEST_DOCUMENT = 5_000_000  # characters
TOO_LARGE = f"the text is over the limit of {LARGEST_DOCUMENT:,} characters"

_log = logging.getLogger("gec_lsp")


class Corrector:
    """A pack's worker, behind a cache of what it said about each sentence."""

    def __init__(self, pack: str) -> None:
        self._pack = find_pack(pack)
        self._thresholds = read_manifest(self._pack).calibration.thresholds
        self._worker = Worker()
        self._cache: OrderedDict[str, tuple[Edit, ...]] = OrderedDict()
        self._busy = threading.Lock()

    def correct(self, texts: Sequence[str], report: Report) -> dict[str, tuple[Edit, ...]]:
        with self._busy:
            if missing := [text for text in texts if text not in self._cache]:
                found = self._worker.correct(self._pack, missing, report)
                self._cache.update(zip(missing, found, strict=True))
            answers = self.recall(texts)
            for text in answers:
                self._cache.move_to_end(text)
            while len(self._cache) > CACHED_SENTENCES:
                self._cache.popitem(last=False)
            return answers

    def recall(self, texts: Iterable[str]) -> dict[str, tuple[Edit, ...]]:
        """Those that are in the cache. It never waits for the worker."""
        return {text: edits for text in texts if (edits := self._cache.get(text)) is not None}

    def threshold(self, sensitivity: Sensitivity) -> float:
        return self._thresholds[sensitivity]

    def close(self) -> None:
        self._worker.close()


class Check:
    """The check of one text, which advances a batch at a time."""

    def __init__(self, corrector: Corrector, source: str, format: str) -> None:
        if format not in FORMATS:
            raise CheckError(f"the format must be one of {', '.join(FORMATS)}, not {format!r}")
        if len(source) > LARGEST_DOCUMENT:
            raise CheckError(TOO_LARGE)
        self._corrector, self._source = corrector, source
        self._sentences = sentences(source, format)
        self._edits = corrector.recall(sentence.text for sentence in self._sentences)
        self._waiting = list(
            dict.fromkeys(x.text for x in self._sentences if x.text not in self._edits)
        )
        self.total = len(self._waiting)

    @property
    def remaining(self) -> int:
        return len(self._waiting)

    def advance(self, report: Report) -> None:
        self._edits |= self._corrector.correct(self._waiting[:BATCH], report)
        del self._waiting[:BATCH]

    def finish(self, report: Report) -> Self:
        while self.remaining:
            self.advance(report)
            report(CHECKING, 1 - self.remaining / self.total)
        return self

    def findings(self, sensitivity: Sensitivity) -> list[Finding]:
        """For the sentences checked so far, in order."""
        threshold = self._corrector.threshold(sensitivity)
        return [
            finding
            for sentence in self._sentences
            if (
                edits := [
                    x for x in self._edits.get(sentence.text, ()) if x.confidence >= threshold
                ]
            )
            for finding in place(self._source, sentence, edits)
        ]


class Checker:
    """Checks any number of texts with one worker process, which starts when it is first needed.

    `english_pack` is the name of a shipped pack, or a pack's folder. Use the checker in a `with`
    block, or call `close`, to stop the process.
    """

    def __init__(
        self,
        *,
        sensitivity: Sensitivity = Settings.sensitivity,
        english_pack: str = Settings.english_pack,
    ) -> None:
        self._settings = Settings(sensitivity, english_pack)
        self._corrector = Corrector(english_pack)

    def check(self, text: str, *, format: str = "plaintext") -> list[Finding]:
        """The findings, in order. `format` is "plaintext" or "markdown". May raise `CheckError`."""
        check = Check(self._corrector, text, format).finish(announcer(_log.warning))
        return check.findings(self._settings.sensitivity)

    def close(self) -> None:
        self._corrector.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
