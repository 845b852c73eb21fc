"""When documents are checked: after a pause in typing, a batch at a time, newest version only."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from gec_lsp.checker import Check, Corrector
from gec_lsp.errors import CheckError
from gec_lsp.lsp.diagnostics import Result
from gec_lsp.lsp.documents import Document
from gec_lsp.progress import CHECKING, Report
from gec_lsp.settings import Settings

DEBOUNCE = 0.3  # seconds
# A check shows its progress once it has taken this many seconds.
LONG_CHECK = 1.0


@dataclass
class Scheduler:
    """Its methods and its callbacks all run on the event loop."""

    publish: Callable[[Result], None]
    fail: Callable[[str], None]
    progress: Report
    idle: Callable[[], None]
    settings: Settings = field(default_factory=Settings)
    _corrector: Corrector | None = None
    _tasks: dict[str, asyncio.Task[None]] = field(default_factory=dict)
    # One thread waits on the worker, so documents take turns, and cancelled batches never start.
    _turns: ThreadPoolExecutor = field(default_factory=lambda: ThreadPoolExecutor(1))

    def configure(self, settings: Settings) -> None:
        if settings.english_pack != self.settings.english_pack:
            self.stop()
        self.settings = settings

    def schedule(self, document: Document, delay: float = 0) -> None:
        self.cancel(document.uri)
        if document.format:
            task = asyncio.create_task(self._run(document, document.format, delay))
            task.add_done_callback(self._finished)
            self._tasks[document.uri] = task

    def cancel(self, uri: str) -> None:
        if task := self._tasks.pop(uri, None):
            task.cancel()

    def stop(self) -> None:
        for uri in list(self._tasks):
            self.cancel(uri)
        if self._corrector:
            self._corrector.close()
        self._corrector = None

    def _finished(self, task: asyncio.Task[None]) -> None:
        if all(other.done() for other in self._tasks.values()):
            self.idle()

    def _report(self, message: str, done: float | None) -> None:
        if not all(task.done() for task in self._tasks.values()):
            self.progress(message, done)

    async def _run(self, document: Document, format: str, delay: float) -> None:
        await asyncio.sleep(delay)
        loop, started = asyncio.get_running_loop(), time.monotonic()

        def report(message: str, done: float | None) -> None:
            loop.call_soon_threadsafe(self._report, message, done)

        try:
            self._corrector = self._corrector or Corrector(self.settings.english_pack)
            check = await asyncio.to_thread(Check, self._corrector, document.lines.text, format)
            published = None
            # The first batch comes before the first publishing, so that the diagnostics of the
            # sentence just edited are replaced, not cleared and then shown again.
            while published is None or check.remaining:
                if check.remaining:
                    await loop.run_in_executor(self._turns, check.advance, report)
                findings = await asyncio.to_thread(check.findings, self.settings.sensitivity)
                if findings != published:
                    self.publish(Result(document, published := findings))
                if check.remaining and time.monotonic() - started > LONG_CHECK:
                    self.progress(CHECKING, 1 - check.remaining / check.total)
        except CheckError as error:
            self.publish(Result(document, []))
            self.fail(str(error))
