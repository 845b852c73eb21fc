"""Sentences in, edits out: a worker for each pack, behind a cache."""

import threading
from collections import OrderedDict
from collections.abc import Iterable, Sequence

from gec_lsp.edits.edit import Edit
from gec_lsp.packs.manifest import find_pack, read_header
from gec_lsp.progress import Report
from gec_lsp.settings import Sensitivity, Settings
from gec_lsp.text import Language
from gec_lsp.worker.client import Worker

CACHED_SENTENCES = 50_000


class Corrector:
    """A pack's worker, behind a cache of what it said about each sentence."""

    def __init__(
        self, pack: str, language: Language = "en", settings: Settings | None = None
    ) -> None:
        settings = settings or Settings(cache=False)
        self._pack, self._language = find_pack(pack, language), language
        self._thresholds = read_header(self._pack).calibration.thresholds
        self._worker = Worker(settings.device, settings.worker_command)
        self._cache: OrderedDict[str, tuple[Edit, ...]] = OrderedDict()
        self._busy = threading.Lock()

    def of(self, language: Language, settings: Settings) -> "Corrector | None":
        """On its own, it checks its pack's language and leaves the others alone."""
        return self if language == self._language else None

    @property
    def batch(self) -> int:
        return self._worker.batch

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


class Correctors:
    """One corrector for each pack, made when its language is first seen."""

    def __init__(self) -> None:
        self._made: dict[object, Corrector] = {}
        self._making = threading.Lock()

    def of(self, language: Language, settings: Settings) -> Corrector:
        pack = settings.pack(language)
        key = (language, pack, settings.device, settings.worker_command, settings.cache)
        with self._making:
            if key not in self._made:
                self._made[key] = Corrector(pack, language, settings)
            return self._made[key]

    def close(self) -> None:
        for corrector in list(self._made.values()):
            corrector.close()
