"""Answering requests: holding a pack's engine, and feeding it pieces that suit its device."""

import math
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from gec_lsp.core.cores import usable_cores
from gec_lsp.core.edit import Edit
from gec_lsp.core.errors import CheckError, log_fault
from gec_lsp.core.languages import LANGUAGES, Language
from gec_lsp.packs.builds import build_of
from gec_lsp.packs.manifest import MANIFEST, checksum, find_pack
from gec_lsp.worker.client import skipped
from gec_lsp.worker.engines import Correct, load_engine
from gec_lsp.worker.fingerprint import identity
from gec_lsp.worker.gpu import GpuError, wants_gpu, why_no_gpu
from gec_lsp.worker.protocol import CPU_BATCH, Reply, Request

# A CPU checks a piece on each core, since one sentence's products are too small to fill two. The
# Python around the graphs runs on one core at a time, so more threads than this would only wait.
MAX_THREADS = 8
# The sentences of a piece share their products, so the weights are read once for them all.
LARGEST_PIECE = 4
_FULL = "CUDA out of memory."


class Host:
    def __init__(self, reply: Callable[[Reply], None]) -> None:
        self._reply = reply
        self._engines: dict[object, Correct] = {}  # At most one.
        self._on_gpu, self._batch = False, CPU_BATCH
        self._cores = min(usable_cores(), MAX_THREADS)
        self._threads = ThreadPoolExecutor(self._cores)

    def answer(self, request: Request) -> None:
        try:
            if not request.sentences:
                pack = _find(request.pack, request.language, request.checksum)
                device = "cuda" if wants_gpu(pack, request.device) and not why_no_gpu() else "cpu"
                self._reply(Reply(identity=identity(device)))
                return
            correct = self._engine(request)
            if self._on_gpu:
                self._in_batches(correct, request.sentences, LANGUAGES[request.language].sample)
            elif request.search.parser == "pack":  # Stanza may keep state, so it gets one thread.
                for edits in self._threads.map(correct, self._pieces(request)):
                    self._answer_with(edits)
            else:
                for text in request.sentences:
                    self._answer_with(correct([text]))
        except GpuError as error:
            self._reply(Reply(gpu_error=str(error)))
        except CheckError as error:
            self._reply(Reply(error=str(error), not_downloaded=_is_not_downloaded(error)))
        except Exception as error:
            if not self._engines:
                raise
            log_fault(error)  # It has read the sentences.
            raise SystemExit(1) from None

    def _pieces(self, request: Request) -> Iterator[list[str]]:
        """It yields the sentences in shrinking pieces, so that the threads finish together."""
        waiting, largest = request.sentences, LARGEST_PIECE if _is_batchable(request) else 1
        while waiting:
            size = min(largest, math.ceil(len(waiting) / (1.5 * self._cores)))
            yield waiting[:size]
            waiting = waiting[size:]

    def _engine(self, request: Request) -> Correct:
        key = request.checksum, request.device, request.search, request.search_checksums
        if key not in self._engines:
            self._engines.clear()
            self._on_gpu = False
            pack = _find(request.pack, request.language, request.checksum)
            for name, digest in zip(request.search.packs, request.search_checksums, strict=True):
                _find(name, request.language, digest)
            if wants_gpu(pack, request.device):
                gpu_problem = why_no_gpu()
                self._on_gpu = not gpu_problem or request.device == "cuda"
                if gpu_problem and self._on_gpu:
                    raise GpuError(gpu_problem)
            cores = self._cores if _is_batchable(request) else math.ceil(self._cores / 2)
            on_gpu, on_cpu = LANGUAGES[request.language].gpu_batch, CPU_BATCH * cores
            device, self._batch = ("cuda", on_gpu) if self._on_gpu else ("cpu", on_cpu)
            self._reply(Reply(loading=device))
            self._engines[key] = self._load(pack, device, request)
            self._reply(Reply(batch=self._batch, identity=identity(device)))
        return self._engines[key]

    def _answer_with(self, edits: list[list[Edit]]) -> None:
        self._reply(Reply(edits=[tuple(found) for found in edits]))

    def _load(self, pack: Path, device: str, request: Request) -> Correct:
        try:
            return load_engine(
                pack, device, lambda *x: self._reply(Reply(progress=x)), request.search
            )
        except CheckError as error:
            built = build_of(pack) if self._on_gpu and _is_not_downloaded(error) else None
            if built and built.exists():  # The CPU needs no download.
                raise GpuError(str(error)) from error
            raise
        except Exception as error:  # Drivers and torch share no error type.
            if self._on_gpu:
                raise _blamed_on_gpu(error) from error
            raise

    def _in_batches(self, correct: Correct, waiting: list[str], sample: str) -> None:
        most = len(waiting)  # Less while a sentence that makes the engine fail is being sought.
        while waiting:
            piece = waiting[: min(most, self._batch)]
            try:
                edits = correct(piece)
            except CheckError:
                raise
            except Exception as error:
                if isinstance(error, RuntimeError) and str(error).startswith(_FULL):
                    if len(piece) == 1:
                        raise GpuError(_FULL) from error
                    self._batch = len(piece) // 2
                    self._reply(Reply(batch=self._batch))
                    continue
                _try_sample(correct, sample)
                if len(piece) > 1:
                    most = len(piece) // 2
                    continue
                log_fault(error)
                edits, most = [[skipped(piece[0])]], len(waiting)
            self._answer_with(edits)
            waiting = waiting[len(piece) :]


def _try_sample(correct: Correct, sample: str) -> None:
    """It raises `GpuError` if our own sentence fails too. That message quotes no user."""
    try:
        correct([sample])
    except Exception as error:
        raise _blamed_on_gpu(error) from error


def _blamed_on_gpu(error: Exception) -> GpuError:
    return GpuError(str(error).strip().partition("\n")[0] or type(error).__name__)


def _is_batchable(request: Request) -> bool:
    return LANGUAGES[request.language].packs_sentences and request.search.is_greedy


def _is_not_downloaded(error: CheckError) -> bool:
    from huggingface_hub.errors import LocalEntryNotFoundError  # A built pack never needs the hub.

    return isinstance(error.__cause__, LocalEntryNotFoundError)


def _find(name: str, language: Language, digest: str) -> Path:
    try:
        pack = find_pack(name, language)
    except CheckError as error:
        raise CheckError(f"on the worker's machine, {error}") from error
    if checksum(pack / MANIFEST) != digest:
        raise CheckError(
            f"the pack {name} differs on the worker's machine: install the same one at both ends"
        )
    return pack
