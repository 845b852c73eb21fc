"""One language's sentences on a pool, in as many requests at once as will fill it."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing

from gec_lsp.core.edit import Edit
from gec_lsp.core.errors import CheckError
from gec_lsp.core.languages import Language
from gec_lsp.core.progress import Report
from gec_lsp.packs.manifest import Calibration
from gec_lsp.worker.pool_client import PoolClient
from gec_lsp.worker.pool_protocol import CheckRequest, CheckResponse, Model
from gec_lsp.worker.protocol import CPU_BATCH

# A bulk batch fills the pool so many times over, since it runs dry at the end of each.
ROUNDS = 8


class PoolBackend:
    """Unless it is for a `bulk` job, it sends one request at a time, ahead of such jobs."""

    def __init__(self, url: str, language: Language, bulk: bool = False) -> None:
        self._url, self._language, self._bulk = url, language, bulk
        self.model: Model | None = None  # The one that answered last.
        self._fingerprint: str | None = None
        self._size, self._requests = CPU_BATCH, 1
        self._client: PoolClient | None = None
        self._closed = False

    @property
    def batch(self) -> int:
        return self._size * self._requests * (ROUNDS if self._bulk else 1)

    def correct(self, sentences: Sequence[str], report: Report) -> list[tuple[Edit, ...]]:
        starts = range(0, len(sentences), self._size)
        answers = self._ask([list(sentences[x : x + self._size]) for x in starts] or [[]])
        return [edits for answer in answers for edits in answer.edits]

    def fingerprint(self, ask: bool = False) -> str | None:
        if ask and not self._fingerprint:
            self._ask([[]])
        return self._fingerprint

    def thresholds(self) -> Calibration:
        assert self.model
        return Calibration(thresholds=self.model.thresholds)

    def close(self) -> None:
        self._closed = True
        if self._client:
            self._client.close()

    def _ask(self, pieces: list[list[str]]) -> list[CheckResponse]:
        client = self._client = PoolClient(self._url, known=bool(self.model))
        if self._closed:
            raise CheckError("the worker was closed")
        # The link closes first, so that after a failure or Ctrl-C no thread is left to wait for.
        with ThreadPoolExecutor(self._requests) as threads, closing(client):
            checks = (CheckRequest(self._language, x, urgent=not self._bulk) for x in pieces)
            asked = [threads.submit(client.ask, check) for check in checks]
            answers = [x.result() for x in as_completed(asked)]
        last = answers[-1]
        self.model, self._size = last.model, last.batch
        self._requests = last.requests if self._bulk else 1
        # Midway through an upgrade the replicas differ, and no fingerprint is true of all answers.
        agree = all(x.model == last.model for x in answers)
        self._fingerprint = last.model.fingerprint if agree else os.urandom(8).hex()
        return [x.result() for x in asked]
