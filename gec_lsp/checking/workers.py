"""Sentences in, edits out: a worker for each pack, behind a cache."""

import threading
from collections.abc import Iterable, Sequence

from gec_lsp.checking.cache import Answers, Cache
from gec_lsp.config.settings import Settings
from gec_lsp.core.edit import Sensitivity
from gec_lsp.core.languages import LANGUAGES, Language
from gec_lsp.core.progress import Report
from gec_lsp.core.search import GREEDY, Search
from gec_lsp.packs.manifest import MANIFEST, find_pack, read_header
from gec_lsp.worker.client import SKIPPED, Worker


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
    ) -> None:
        settings = settings or Settings(cache=False)
        self._pack, self._language = find_pack(pack, language), language
        self._calibration = read_header(self._pack).calibration
        search = search if LANGUAGES[language].searches else GREEDY
        self._worker = Worker(
            settings.device, settings.worker_command, settings.idle_minutes, search
        )
        packs = self._pack, *map(find_pack, search.packs)
        model = b"".join((pack / MANIFEST).read_bytes() for pack in packs)
        model += repr((settings.device, settings.worker_command, search)).encode()
        # Stanza's models have no checksum, so nothing would tell that they had changed.
        self._cache = Cache(model if settings.cache and search.parser == "pack" else None)
        self._busy = threading.Lock()

    def of(self, language: Language, settings: Settings) -> "CachedWorker | None":
        """On its own, it checks its pack's language and leaves the others alone."""
        return self if language == self._language else None

    @property
    def batch(self) -> int:
        return self._worker.batch

    def recall(self, texts: Iterable[str]) -> Answers:
        """Those that are in the cache. It never waits for the worker."""
        return self._cache.recall(texts)

    def correct(self, texts: Sequence[str], report: Report) -> Answers:
        with self._busy:
            answers = self.recall(texts)
            if missing := [text for text in texts if text not in answers]:
                found = self._worker.correct(self._pack, missing, report)
                answers |= (new := dict(zip(missing, found, strict=True)))
                self._cache.hold(new)
                # The next run tries a skipped sentence again.
                self._cache.save({x: new[x] for x in new if all(e.code != SKIPPED for e in new[x])})
            return answers

    def threshold(self, sensitivity: Sensitivity, code: str = "") -> float:
        return self._calibration.threshold(sensitivity, code)

    def close(self) -> None:
        self._worker.close()


class Workers:
    """One worker for each pack, made when its language is first seen."""

    def __init__(self, search: Search = GREEDY) -> None:
        self._search = search
        self._made: dict[object, CachedWorker] = {}
        self._making = threading.Lock()

    def of(self, language: Language, settings: Settings) -> CachedWorker:
        with self._making:
            if (key := _key(language, settings)) not in self._made:
                self._made[key] = CachedWorker(
                    settings.pack(language), language, settings, self._search
                )
            return self._made[key]

    def keep_only(self, wanted: Iterable[Settings]) -> None:
        """Stop the workers that none of these settings would use."""
        keys = {_key(language, settings) for settings in wanted for language in settings.languages}
        with self._making:
            for key in self._made.keys() - keys:
                self._made.pop(key).close()

    def close(self) -> None:
        for worker in list(self._made.values()):
            worker.close()


def _key(language: Language, settings: Settings) -> object:
    pack = settings.pack(language)
    worker = settings.device, settings.worker_command, settings.idle_minutes
    return language, pack, worker, settings.cache
