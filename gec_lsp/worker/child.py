"""A worker's process, with a thread on each pipe, so that a hung one cannot hang its parent."""

import contextlib
import os
import subprocess
import threading
from collections.abc import Sequence
from queue import Empty, SimpleQueue

from gec_lsp.worker.protocol import Reply, Request, receive, send

# On Linux, huge pages for the heap. With small ones, a product waits on its weights' addresses.
_TUNING = {"GLIBC_TUNABLES": "glibc.malloc.hugetlb=1"}


class Child(subprocess.Popen[bytes]):
    def __init__(self, command: Sequence[str]) -> None:
        environment = _TUNING | dict(os.environ)
        super().__init__(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)
        self.device: str | None = None  # As far as it has said.
        self.loaded = False
        self._requests: SimpleQueue[Request | None] = SimpleQueue()
        self._lines: SimpleQueue[bytes | None] = SimpleQueue()
        for pump in (self._write, self._read):
            threading.Thread(target=pump, daemon=True).start()

    def ask(self, request: Request) -> None:
        self._requests.put(request)

    def reply(self, timeout: float) -> Reply:
        """It returns the next reply, or raises `EOFError` or `TimeoutError`."""
        try:
            line = self._lines.get(timeout=timeout)
        except Empty:
            raise TimeoutError(f"gave no answer for {timeout:g} seconds") from None
        if line is None:
            raise EOFError(f"stopped with status {self.returncode}")
        reply = receive(line, Reply)
        if reply.loading:
            self.device, self.loaded = reply.loading, False
        elif reply.batch:
            self.loaded = True
        return reply

    def stop(self) -> None:
        """It kills the process and closes its input, which stops any worker behind it."""
        self.kill()
        self.wait()
        self._requests.put(None)
        self._lines.put(None)

    def _write(self) -> None:
        assert self.stdin
        with contextlib.suppress(OSError), self.stdin:
            for request in iter(self._requests.get, None):
                send(self.stdin, request)

    def _read(self) -> None:
        assert self.stdout
        with self.stdout:
            for line in self.stdout:
                if line.endswith(b"\n"):  # Otherwise it was cut short by the process's death.
                    self._lines.put(line)
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.wait(1)  # For its own exit status.
        self.stop()
