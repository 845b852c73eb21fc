"""One copy of a language's engine, with a queue for writers and a queue for bulk jobs."""

import asyncio
import os
import time
from collections import Counter
from pathlib import Path

import ray
from ray import serve
from ray.serve import metrics

from gec_lsp.core.edit import Edit
from gec_lsp.core.errors import CheckError, log_fault
from gec_lsp.core.languages import LANGUAGES, Language
from gec_lsp.core.progress import announcer
from gec_lsp.packs.manifest import MANIFEST, checksum, find_pack, read_header
from gec_lsp.pool.options import Options
from gec_lsp.worker.client import TIMEOUT, skipped
from gec_lsp.worker.engines import Correct, load_engine
from gec_lsp.worker.fingerprint import digest, identity
from gec_lsp.worker.gpu import why_no_gpu
from gec_lsp.worker.pool_protocol import MAX_SENTENCES, CheckRequest, CheckResponse, Model
from gec_lsp.worker.protocol import CPU_BATCH

# How many requests each queue holds.
MAX_REQUESTS = {"edit": 64, "bulk": 24}
# A client keeps so many requests with each replica, which hides the time that they travel.
IN_FLIGHT = 4
# How many batches a replica on a CPU checks at once. More cores are better given to more replicas.
CONCURRENT_BATCHES = 2
_SECONDS = [0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30]

Edits = tuple[Edit, ...]


class Replica:
    def __init__(self, language: Language, options: Options) -> None:
        os.environ["ORT_INTRA_OP_NUM_THREADS"] = str(options.threads)  # Else it takes every core.
        pack = find_pack(options.packs[language], language)
        device = "cuda" if ray.get_gpu_ids() else "cpu"
        if device == "cuda" and (gpu_problem := why_no_gpu()):
            raise CheckError(f"{gpu_problem}, or set the device to cpu")
        self._correct, self._sample = self.load(pack, device), LANGUAGES[language].sample
        self._correct([self._sample])  # The first sentence is slow, and no writer should pay.
        thresholds = read_header(pack).calibration.thresholds
        fingerprint = digest(identity(device), checksum(pack / MANIFEST))
        self._model = Model(pack.name, device, fingerprint, thresholds)

        # A larger batch would hold up an edit on a CPU, where sentences take their turns anyway.
        batch = options.batch or (LANGUAGES[language].gpu_batch if device == "cuda" else 1)
        self._queues = {"edit": self._edits, "bulk": self._bulk}
        for queue in self._queues.values():
            queue.set_max_batch_size(batch)  # type: ignore[attr-defined]
        self._request_size = min(max(batch, CPU_BATCH), MAX_SENTENCES)
        self._in_flight = max(IN_FLIGHT, 2 * batch // self._request_size)
        self._engine = asyncio.Semaphore(
            min(options.threads, CONCURRENT_BATCHES) if device == "cpu" else 1
        )
        self._no_edits = asyncio.Event()
        self._no_edits.set()
        self._requests, self._sentences = Counter[str](), Counter[str]()  # In each queue.
        self._started: list[float] = []  # When each batch that is in the engine went in.
        self._broken = False

        tags = ("queue",)
        self._checked = metrics.Counter("gec_sentences", "Sentences answered.", tags)
        self._refused = metrics.Counter("gec_refused", "Requests that met a full queue.", tags)
        self._length = metrics.Gauge("gec_queue_length", "Sentences in open requests.", tags)
        self._latency = metrics.Histogram("gec_latency_seconds", "Of a request.", _SECONDS, tags)

    def load(self, pack: Path, device: str) -> Correct:
        return load_engine(pack, device, announcer(print))

    async def __call__(self, check: CheckRequest) -> CheckResponse | None:
        """It returns the response, or None if the request's queue is full."""
        edits: list[Edits] = []
        if sentences := check.sentences:
            queue, start = "edit" if check.urgent else "bulk", time.monotonic()
            if self._requests[queue] >= MAX_REQUESTS[queue]:
                self._refused.inc(1, {"queue": queue})
                return None
            self._count(queue, 1, len(sentences))
            try:
                # If this is cancelled, Serve drops the sentences that have not had their turn.
                edits = await asyncio.gather(*map(self._queues[queue], sentences))
            finally:
                self._count(queue, -1, -len(sentences))
            self._checked.inc(len(sentences), {"queue": queue})
            self._latency.observe(time.monotonic() - start, {"queue": queue})
        return CheckResponse(edits, self._model, self._request_size, self._in_flight)

    async def check_health(self) -> None:
        """It raises if the engine is broken or hung, and Serve then replaces the replica."""
        if self._broken or any(time.monotonic() - x > TIMEOUT for x in self._started):
            raise CheckError("the engine is broken" if self._broken else "the engine has hung")

    def _count(self, queue: str, requests: int, sentences: int) -> None:
        self._requests[queue] += requests
        self._sentences[queue] += sentences
        self._length.set(self._sentences[queue], {"queue": queue})
        self._no_edits.clear() if self._requests["edit"] else self._no_edits.set()

    @serve.batch(batch_wait_timeout_s=0, max_concurrent_batches=CONCURRENT_BATCHES)
    async def _edits(self, sentences: list[str]) -> list[Edits]:
        async with self._engine:
            return await self._run(sentences)

    @serve.batch(batch_wait_timeout_s=0, max_concurrent_batches=CONCURRENT_BATCHES)
    async def _bulk(self, sentences: list[str]) -> list[Edits]:
        while True:
            await self._no_edits.wait()
            async with self._engine:
                if self._no_edits.is_set():  # One may have come while this waited for the engine.
                    return await self._run(sentences)

    async def _run(self, sentences: list[str]) -> list[Edits]:
        self._started.append(start := time.monotonic())
        try:
            return await asyncio.to_thread(self._correct_or_skip, sentences)
        finally:
            self._started.remove(start)

    def _correct_or_skip(self, sentences: list[str]) -> list[Edits]:
        """It returns the edits. It halves a failing batch, so one sentence cannot fail the rest."""
        if (found := self._try(sentences)) is not None:
            return found
        if half := len(sentences) // 2:
            return self._correct_or_skip(sentences[:half]) + self._correct_or_skip(sentences[half:])
        if self._try([self._sample]) is None:
            self._broken = True
            raise CheckError("the engine is broken")
        return [(skipped(sentences[0]),)]

    def _try(self, sentences: list[str]) -> list[Edits] | None:
        try:
            return [tuple(edits) for edits in self._correct(sentences)]
        except Exception as error:  # Serve would log its message, which may quote a sentence.
            log_fault(error)
            return None
