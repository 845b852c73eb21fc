"""Where one language's sentences go: the interface, and its form for a child process."""

from collections.abc import Sequence
from typing import Protocol

from gec_lsp.core.edit import Edit
from gec_lsp.core.errors import CheckError
from gec_lsp.core.languages import Language
from gec_lsp.core.progress import Report
from gec_lsp.packs.manifest import MANIFEST, Calibration, checksum, find_pack, read_header
from gec_lsp.worker.client import Worker
from gec_lsp.worker.fingerprint import digest


class Backend(Protocol):
    """One thread at a time may `correct`, or `ask`. Any may do the rest. Errors are CheckErrors."""

    @property
    def batch(self) -> int:
        """It returns how many sentences it likes at once."""

    def correct(self, sentences: Sequence[str], report: Report) -> list[tuple[Edit, ...]]:
        """It returns each sentence's edits, of every sensitivity."""

    def fingerprint(self, ask: bool = False) -> str | None:
        """It returns a hash of all that decides an answer or a threshold.

        None until a remote end has given its own. Only with `ask` may it wait for that.
        """

    def thresholds(self) -> Calibration:
        """It returns the thresholds that go with the fingerprint, once there is one, at once."""

    def close(self) -> None:
        """It stops for good. A running `correct` raises."""


class ChildBackend:
    """A pack on a worker process, here or at the end of a `worker_command`."""

    def __init__(self, pack: str, language: Language, worker: Worker) -> None:
        self._pack, self._worker = find_pack(pack, language), worker
        self._manifests = [x / MANIFEST for x in (self._pack, *map(find_pack, worker.search.packs))]

    @property
    def batch(self) -> int:
        return self._worker.batch

    def correct(self, sentences: Sequence[str], report: Report) -> list[tuple[Edit, ...]]:
        return self._worker.correct(self._pack, list(sentences), report)

    def fingerprint(self, ask: bool = False) -> str | None:
        try:
            # Read each time, since a pack may be recalibrated under a running server.
            packs = [*map(checksum, self._manifests)]
            identity = self._worker.identity(self._pack, ask)
        except OSError as error:
            raise CheckError(f"cannot read {error.filename}: {error.strerror}") from error
        return identity and digest(identity, packs, self._worker.search)

    def thresholds(self) -> Calibration:
        return read_header(self._pack).calibration

    def close(self) -> None:
        self._worker.close()
