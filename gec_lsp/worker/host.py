"""Answering requests: holding a pack's engine, and feeding it pieces that suit its device."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from gec_lsp.core.edit import Edit
from gec_lsp.core.errors import CheckError, log_fault
from gec_lsp.core.languages import LANGUAGES, Language
from gec_lsp.core.search import SearchError
from gec_lsp.packs.manifest import MANIFEST, checksum, find_pack
from gec_lsp.worker.engines import Correct, load_engine, shares_threads
from gec_lsp.worker.fingerprint import identity
from gec_lsp.worker.gpu import why_no_gpu
from gec_lsp.worker.protocol import CPU_BATCH, IDENTITY_VERSION, Reply, Request

GPU_BATCH = 256
# How many sentences a CPU checks at once. One sentence's products are too small to fill two cores.
AT_ONCE = 2


class Host:
    def __init__(self, reply: Callable[[Reply], None]) -> None:
        self._reply = reply
        self._engines: dict[object, Correct] = {}  # At most one.
        self._on_gpu, self._batch = False, CPU_BATCH
        self._threads = ThreadPoolExecutor(AT_ONCE)

    def answer(self, request: Request) -> None:
        if request.version == IDENTITY_VERSION:
            device = "cuda" if _wants_gpu(request) and not why_no_gpu() else "cpu"
            self._reply(Reply(identity=identity(device)))
            return
        try:
            correct = self._engine(request)
            if self._on_gpu:
                self._in_batches(correct, request.sentences)
            else:
                each = (
                    self._threads.map if shares_threads(request.language, request.search) else map
                )
                for edits in each(correct, ([text] for text in request.sentences)):
                    self._answer_with(edits)
        except Exception as error:  # Drivers and torch share no error type.
            if self._on_gpu and not isinstance(error, SearchError):
                cause = str(error).strip().partition("\n")[0] or type(error).__name__
                self._reply(Reply(gpu_error=cause))
            elif isinstance(error, CheckError):
                self._reply(Reply(error=str(error), not_downloaded=_is_not_downloaded(error)))
            elif self._engines:  # It has read the sentences.
                log_fault(error)
                raise SystemExit(1) from None
            else:
                raise

    def _engine(self, request: Request) -> Correct:
        key = request.checksum, request.device, request.search, request.search_checksums
        if key not in self._engines:
            self._engines.clear()
            self._on_gpu = False
            pack = _find(request.pack, request.language, request.checksum)
            for name, digest in zip(request.search.packs, request.search_checksums, strict=True):
                _find(name, request.language, digest)
            if _wants_gpu(request):
                obstacle = why_no_gpu()
                self._on_gpu = not obstacle or request.device == "cuda"
                if obstacle and self._on_gpu:
                    raise CheckError(obstacle)
            device, self._batch = ("cuda", GPU_BATCH) if self._on_gpu else ("cpu", CPU_BATCH)
            self._reply(Reply(loading=device))
            self._engines[key] = load_engine(
                pack, device, lambda *x: self._reply(Reply(progress=x)), request.search
            )
            self._reply(Reply(batch=self._batch, identity=identity(device)))
        return self._engines[key]

    def _answer_with(self, edits: list[list[Edit]]) -> None:
        self._reply(Reply(edits=[tuple(found) for found in edits]))

    def _in_batches(self, correct: Correct, waiting: list[str]) -> None:
        while waiting:
            piece = waiting[: self._batch]
            try:
                edits = correct(piece)
            except RuntimeError as error:
                if len(piece) == 1 or "out of memory" not in str(error):
                    raise
                self._batch = len(piece) // 2
                self._reply(Reply(batch=self._batch))
            else:
                self._answer_with(edits)
                waiting = waiting[len(piece) :]


def _wants_gpu(request: Request) -> bool:
    return request.device != "cpu" and LANGUAGES[request.language].on_gpu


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
