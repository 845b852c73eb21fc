"""Asking the worker for a batch, and carrying on when it dies, hangs or loses its GPU."""

import logging
import shlex
import sys
import threading
import weakref
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from gec_lsp.core.codes import SKIPPED
from gec_lsp.core.edit import Edit
from gec_lsp.core.errors import CheckError
from gec_lsp.core.languages import LANGUAGES
from gec_lsp.core.progress import Report
from gec_lsp.core.search import GREEDY, Search
from gec_lsp.core.stand_ins import undescribed
from gec_lsp.packs.manifest import MANIFEST, checksum, find_pack, read_header
from gec_lsp.worker.child import Child
from gec_lsp.worker.fingerprint import identity
from gec_lsp.worker.gpu import gpu_is_likely, wants_gpu
from gec_lsp.worker.protocol import CPU_BATCH, Reply, Request

# Seconds of silence after which the worker has hung: while it checks, and while it loads, which may
# mean waiting for another process's download.
TIMEOUT, LOADING_TIMEOUT = 60.0, 600.0
# Seconds before a restart. They double with each failure in a row.
FIRST_WAIT, LONGEST_WAIT = 0.1, 10.0
# After so many failures in a row, it gives up on a GPU, a sentence or a command. After two
# sentences in a row, the fault is the worker's.
TRIES = 3

_PACKAGE = Path(__file__).resolve().parents[1]
_log = logging.getLogger("gec_lsp")


class NotDownloadedError(CheckError):
    """The base model is not on the worker's machine, and the hub is out of reach."""


class Worker:
    """The process starts with the first batch. One batch at a time; any thread may `close` it.

    `command` starts a worker elsewhere. A GPU that cannot be used gets one warning on the `gec_lsp`
    logger. After `idle_minutes` without a request, if not 0, it exits to give its memory back.
    """

    def __init__(
        self,
        device: str = "auto",
        command: Sequence[str] = (),
        idle_minutes: float = 0,
        search: Search = GREEDY,
    ) -> None:
        self.batch = CPU_BATCH  # How many sentences it likes at once. It changes with the device.
        self._device, self._idle, self.search = device, 60 * idle_minutes, search
        # -P: a folder that is being checked must not be able to supply modules.
        self._command = list(command) or [sys.executable, "-P", "-m", "gec_lsp.worker"]
        self._name = f"the worker `{shlex.join(command)}`" if command else "the worker"
        self._is_remote = bool(command)
        self._identity: str | None = None  # As far as it has said.
        self._process: Child | None = None
        self._stop: Callable[[], object] = lambda: None
        self._starting, self._closed = threading.Lock(), threading.Event()
        self._failures, self._wait = 0, 0.0

    def correct(self, pack: Path, sentences: list[str], report: Report) -> list[tuple[Edit, ...]]:
        found: list[tuple[Edit, ...]] = []
        while len(found) < len(sentences):
            # A CPU works on several sentences at once, so only one sent alone can take the blame.
            end = len(found) + 1 if self._failures and self.device != "cuda" else len(sentences)
            child = self._running()
            try:
                child.ask(self._request(pack, sentences[len(found) : end]))
                last = self._collect(child, pack, found, end, report)
            except (EOFError, TimeoutError) as failure:
                child.stop()
                if self._should_skip(child, pack, str(failure)):
                    found.append((skipped(sentences[len(found)]),))
            except BaseException:
                child.stop()  # Otherwise this request's replies would be taken for the next one's.
                raise
            else:
                if last and last.error:
                    raise (NotDownloadedError if last.not_downloaded else CheckError)(last.error)
        return found

    def identity(self, pack: Path, ask: bool = False) -> str | None:
        """It returns a hash of what decides its answers besides the pack. A remote one is asked."""
        if not (self._identity or self._is_remote):
            return identity("cuda" if wants_gpu(pack, self._device) and gpu_is_likely() else "cpu")
        while ask and not self._identity:
            child = self._running()
            try:
                child.ask(self._request(pack, []))
                if not (reply := child.reply(LOADING_TIMEOUT)).identity:
                    raise CheckError(reply.error or f"{self._name} did not identify itself")
                self._identity, self._failures, self._wait = reply.identity, 0, 0.0
            except (EOFError, TimeoutError) as failure:
                child.stop()
                self._should_skip(child, pack, str(failure))
            except BaseException:
                child.stop()
                raise
        return self._identity

    @property
    def device(self) -> str | None:
        """It returns where the model last ran, as the worker has said."""
        return self._process.device if self._process else None

    def close(self) -> None:
        with self._starting:
            self._closed.set()
            self._stop()

    def _running(self) -> Child:
        if self._process and self._process.poll() is None:
            return self._process
        self._closed.wait(self._wait)
        with self._starting:
            if self._closed.is_set():
                raise CheckError("the worker was closed")
            self._stop()
            try:
                self._process = Child(self._command)
            except OSError as error:
                raise CheckError(f"cannot start {self._name}: {error.strerror}") from error
            self._stop = weakref.finalize(self, self._process.stop)
            return self._process

    def _request(self, pack: Path, sentences: list[str]) -> Request:
        search = self.search
        ensemble, rerank = ([*map(find_pack, x)] for x in (search.ensemble, search.rerank))
        return Request(
            _name(pack),
            read_header(pack).language,
            checksum(pack / MANIFEST),
            self._device,
            self._idle,
            sentences,
            replace(search, ensemble=(*map(_name, ensemble),), rerank=(*map(_name, rerank),)),
            tuple(checksum(x / MANIFEST) for x in ensemble + rerank),
        )

    def _collect(
        self, child: Child, pack: Path, found: list[tuple[Edit, ...]], total: int, report: Report
    ) -> Reply | None:
        """It adds to `found` until that has `total`, and returns any reply with an error."""
        timeout = TIMEOUT * self.search.beam * (1 + len(self.search.packs))
        while len(found) < total:
            reply = child.reply(timeout if child.loaded else LOADING_TIMEOUT)
            self.batch = reply.batch or self.batch
            self._identity = reply.identity or self._identity
            if reply.progress:
                report(*reply.progress)
            if reply.edits:
                found += reply.edits
                self._failures, self._wait = 0, 0.0
            if reply.gpu_error:
                child.stop()  # Only a new process is rid of torch, and of the GPU's memory.
                self._leave_gpu(pack, reply.gpu_error)
            if reply.error or reply.gpu_error:
                return reply
        return None

    def _should_skip(self, child: Child, pack: Path, failure: str) -> bool:
        """It counts a failure, and returns whether to blame the next sentence, or raises."""
        if self._closed.is_set():
            raise CheckError("the worker was closed")
        self._failures += 1
        self._wait = min(max(2 * self._wait, FIRST_WAIT), LONGEST_WAIT)
        if self._failures < TRIES:
            return False
        if child.device == "cuda":
            self._leave_gpu(pack, f"the worker {failure}")
            return False
        if child.loaded and self._failures <= 2 * TRIES:
            return self._failures % TRIES == 0
        raise CheckError(f"{self._name} keeps failing: it {failure}")

    def _leave_gpu(self, pack: Path, cause: str) -> None:
        name = LANGUAGES[read_header(pack).language].name
        _log.warning("Checking %s on the CPU, because the GPU cannot be used: %s", name, cause)
        self._device, self.batch, self._failures = "cpu", CPU_BATCH, 0


def _name(pack: Path) -> str:
    """It returns a shipped pack's name, since another machine keeps it elsewhere, or the folder."""
    folder = pack.resolve()
    return folder.name if folder.is_relative_to(_PACKAGE) else str(folder)


def skipped(sentence: str) -> Edit:
    message = "This sentence was not checked: it keeps stopping the checker."
    in_chinese = "此句未检查：它反复使检查器中止。"
    return Edit(0, len(undescribed(sentence)[0]), (), SKIPPED, message, 1.0, in_chinese)
