"""Starting the worker, asking it for a batch, and starting it again if it dies."""

import contextlib
import json
import subprocess
import sys
import weakref
from collections.abc import Callable, Sequence
from pathlib import Path

import cattrs

from gec_lsp.edits.edit import Edit
from gec_lsp.errors import CheckError
from gec_lsp.progress import Report
from gec_lsp.worker.protocol import VERSION, Reply, Request, send


def _stop(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    with contextlib.suppress(OSError), process:  # Closes the pipes, and waits.
        pass


class Worker:
    """The process starts with the first batch. One batch at a time; any thread may `close`."""

    def __init__(self, device: str = "auto", command: Sequence[str] = ()) -> None:
        self.batch = 6  # How many sentences it likes at once. Read it again before each batch.
        self._device = device
        # -P: a folder that is being checked must not be able to supply modules.
        self._command = list(command) or [sys.executable, "-P", "-m", "gec_lsp.worker"]
        self._process: subprocess.Popen[bytes] | None = None
        self._stop: Callable[[], object] = lambda: None

    def correct(self, pack: Path, sentences: list[str], report: Report) -> list[tuple[Edit, ...]]:
        if self._process is None or self._process.poll() is not None:
            self.close()
            self._process = subprocess.Popen(
                self._command, stdin=subprocess.PIPE, stdout=subprocess.PIPE
            )
            self._stop = weakref.finalize(self, _stop, self._process)
        try:
            reply = self._ask(
                self._process,
                Request(VERSION, str(pack.resolve()), sentences, self._device),
                report,
            )
        except BaseException:
            self.close()  # Otherwise this request's reply would be taken for the next one's.
            raise
        if reply.edits is None:
            raise CheckError(reply.error)
        return reply.edits

    @staticmethod
    def _ask(process: subprocess.Popen[bytes], request: Request, report: Report) -> Reply:
        assert process.stdin and process.stdout
        with contextlib.suppress(BrokenPipeError, ValueError):  # It died, or `close` was called.
            send(process.stdin, request)
            for line in process.stdout:
                reply = cattrs.structure(json.loads(line), Reply)
                if not reply.progress:
                    return reply
                report(*reply.progress)
        raise CheckError("the worker process stopped unexpectedly")

    def close(self) -> None:
        self._stop()
