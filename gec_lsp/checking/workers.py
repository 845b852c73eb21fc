"""Sentences in, edits out: a worker for each pack, behind a cache."""

import threading
import time
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from gec_lsp.checking.cache import Answers, Cache
from gec_lsp.config.settings import Settings
from gec_lsp.core.codes import SKIPPED
from gec_lsp.core.edit import Edit, Sensitivity
from gec_lsp.core.errors import CheckError
from gec_lsp.core.languages import LANGUAGES, Language
from gec_lsp.core.progress import Report
from gec_lsp.core.search import GREEDY, Search
from gec_lsp.packs.manifest import Calibration
from gec_lsp.worker.backend import Backend, ChildBackend
from gec_lsp.worker.client import Worker

# Seconds for which a sentence stays skipped, by how often it has been. The cause may have passed,
# but each new try can cost three restarts.
RETRY_AFTER = (0, 60, 600, 3600)


class _Skip(NamedTuple):
    edits: tuple[Edit, ...]
    times: int
    until: float


def _backend(
    pack: str, language: Language, settings: Settings, search: Search, bulk: bool
) -> Backend:
    if settings.worker_url:
        from gec_lsp.worker.pool_backend import PoolBackend  # Its ssl is slow to import.

        if not search.is_greedy:
            raise CheckError("a pool takes no search flags: drop them, or unset worker_url")
        return PoolBackend(settings.worker_url, language, bulk)
    worker = Worker(settings.device, settings.worker_command, settings.idle_minutes, search)
    return ChildBackend(pack, language, worker)


class CachedWorker:
    """A pack's worker, behind a cache. Without `settings`, nothing is kept on disk.

    `search` means nothing to a language whose engine takes none.
    """

    def __init__(
        self,
        pack: str,
        language: Language = "en",
        settings: Settings | None = None,
        search: Search = GREEDY,
        bulk: bool = False,
    ) -> None:
        settings = settings or Settings(cache=False)
        search = search if LANGUAGES[language].searches else GREEDY
        self._language, self._backend = language, _backend(pack, language, settings, search, bulk)
        # Stanza's models have no checksum, so nothing would tell that they had changed.
        self._on_disk = settings.cache and search.parser == "pack"
        self._fingerprint: str | None = None
        self._cache, self._calibration = Cache(None), Calibration()
        self._skipped: dict[str, _Skip] = {}
        self._busy, self._renewing = threading.Lock(), threading.Lock()
        self._current()

    def of(self, language: Language, settings: Settings) -> "CachedWorker | None":
        """It returns itself for its pack's language, so that it can take the place of `Workers`."""
        return self if language == self._language else None

    @property
    def batch(self) -> int:
        return self._backend.batch

    def recall(self, texts: Iterable[str]) -> Answers:
        """It returns the answers that are in the cache. It never waits for the worker."""
        texts, cache, now = list(texts), self._current(), time.monotonic()
        skipped = ((text, self._skipped.get(text)) for text in texts)
        return {text: x.edits for text, x in skipped if x and now < x.until} | cache.recall(texts)

    def correct(self, texts: Sequence[str], report: Report) -> Answers:
        with self._busy:
            self._backend.fingerprint(ask=True)
            cache, answers = self._current(), self.recall(texts)
            if missing := [text for text in texts if text not in answers]:
                new = dict(zip(missing, self._backend.correct(missing, report), strict=True))
                # If the device or the pack changed meanwhile, they may be from before or after.
                if self._current() is cache:
                    self._keep(cache, new)
                answers |= new
            return answers

    def threshold(self, sensitivity: Sensitivity, code: str = "") -> float:
        return self._calibration.threshold(sensitivity, code)

    def close(self) -> None:
        self._backend.close()

    def _current(self) -> Cache:
        """It returns the cache for the backend as it is now."""
        with self._renewing:
            if (fingerprint := self._backend.fingerprint()) and fingerprint != self._fingerprint:
                self._calibration, self._skipped = self._backend.thresholds(), {}
                self._cache = Cache(fingerprint.encode() if self._on_disk else None)
                self._fingerprint = fingerprint
            return self._cache

    def _keep(self, cache: Cache, answers: Answers) -> None:
        checked = {}
        for text, edits in answers.items():
            earlier = self._skipped.pop(text, None)
            if any(edit.code == SKIPPED for edit in edits):
                times = min(earlier.times + 1, len(RETRY_AFTER)) if earlier else 1
                self._skipped[text] = _Skip(edits, times, time.monotonic() + RETRY_AFTER[times - 1])
            else:
                checked[text] = edits
        cache.hold(checked)
        cache.save(checked)


class Workers:
    """One worker for each pack, made when its language is first seen.

    A `bulk` job fills a pool, and yields there to those who are typing.
    """

    def __init__(self, search: Search = GREEDY, bulk: bool = False) -> None:
        self._search, self._bulk = search, bulk
        self._made: dict[object, CachedWorker] = {}
        self._making, self._closed = threading.Lock(), False

    def of(self, language: Language, settings: Settings) -> CachedWorker:
        with self._making:
            if self._closed:
                raise CheckError("the worker was closed")
            if (key := _key(language, settings)) not in self._made:
                self._made[key] = CachedWorker(
                    settings.pack(language), language, settings, self._search, self._bulk
                )
            return self._made[key]

    def keep_only(self, wanted: Iterable[Settings]) -> None:
        """It stops the workers that none of these settings would use."""
        keys = {_key(language, settings) for settings in wanted for language in settings.languages}
        with self._making:
            for key in self._made.keys() - keys:
                self._made.pop(key).close()

    def close(self) -> None:
        """It stops all workers for good, so that a running check cannot start another."""
        with self._making:
            self._closed = True
        self.keep_only(())


def _key(language: Language, settings: Settings) -> object:
    pack = settings.pack(language)
    worker = settings.device, settings.worker_command, settings.worker_url, settings.idle_minutes
    return language, pack, worker, settings.cache
