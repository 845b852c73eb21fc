"""The order in which documents get the parsing threads and the workers."""

import asyncio
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

from gec_lsp.checking.document import DocumentCheck
from gec_lsp.checking.workers import Workers
from gec_lsp.lsp.open_document import OpenDocument
from gec_lsp.lsp.status import Status

T = TypeVar("T")

LONGEST_YIELD = 1.0  # The most seconds that a batch waits for a writer in another document.


class Dispatcher:
    """An edit goes first, then the document in view. All others share one place in the queue."""

    def __init__(self, status: Status) -> None:
        self.workers, self.status = Workers(), status
        self.active_uri = ""  # The URI of the document that was last opened, edited or looked at.
        self.no_urgent_work = asyncio.Event()  # Set while no writer is waiting.
        # Large texts are parsed in turn, so that a version that is gone by then is never parsed.
        self._parser, self._threads = ThreadPoolExecutor(1), ThreadPoolExecutor()
        # Likewise one thread waits on each language's worker, so cancelled batches never start.
        self._executors = defaultdict[str, ThreadPoolExecutor](lambda: ThreadPoolExecutor(1))
        self._background = defaultdict[str, asyncio.Lock](asyncio.Lock)

    async def parse(self, work: Callable[[], T], large: bool = False) -> T:
        return await asyncio.wrap_future((self._parser if large else self._threads).submit(work))

    async def advance(self, opened: OpenDocument, check: DocumentCheck, most: int | None) -> None:
        if opened.state.urgent:
            return await self._batch(check, most)
        if opened.document.uri == self.active_uri:
            await self._yield_to_edits()
            return await self._batch(check, most)
        async with self._background[check.language]:
            await self._yield_to_edits()
            await self._batch(check, most)

    async def _yield_to_edits(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(LONGEST_YIELD):
                await self.no_urgent_work.wait()

    async def _batch(self, check: DocumentCheck, most: int | None) -> None:
        loop, language = asyncio.get_running_loop(), check.language

        def report(message: str | None, done: float | None = None) -> None:
            loop.call_soon_threadsafe(self.status.loading, language, message, done)

        def work() -> None:
            try:
                check.advance(report, most)
            finally:
                report(None)  # From here, since a model goes on loading for a cancelled check.

        await loop.run_in_executor(self._executors[language], work)
