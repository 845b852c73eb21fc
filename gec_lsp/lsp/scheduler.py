"""When documents are checked: after a pause in typing, a batch at a time, newest version only."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field

from gec_lsp.checking.document import LARGEST_DOCUMENT, TOO_LARGE, DocumentCheck, Mark
from gec_lsp.checking.workers import Workers
from gec_lsp.config.configuration import Configuration
from gec_lsp.core.codes import DIRECTIVE, TERM
from gec_lsp.core.errors import CheckError, log_fault
from gec_lsp.core.progress import CHECKING
from gec_lsp.core.text import Span
from gec_lsp.lsp.caret import Caret
from gec_lsp.lsp.changes import Change, carried
from gec_lsp.lsp.diagnostics import Result
from gec_lsp.lsp.documents import Document
from gec_lsp.lsp.status import Status
from gec_lsp.lsp.window import Parsed, window

# All in seconds.
DEBOUNCE = 0.3
WORD_PAUSE = 5.0  # After this, the word at the caret counts as finished.
LONG_CHECK = 1.0  # After this, a check shows its progress.
LONG_BATCH = 10.0  # After this, what is known is shown without waiting for the batch.
BACK_OFF = (2, 8, 30, 120)  # Before each new try at a check that failed.

# A document of more characters has the paragraphs around an edit checked first, and is parsed
# whole only after a longer pause.
LARGE, LARGE_PAUSE = 30_000, 1.0
# With no more sentences to go than this, a check shows nothing until it is done.
FEW = 6
# An edit changes one sentence, or cuts one in two. Its batch is no larger, so that it is quick.
EDITED = 2


@dataclass
class Open:
    """An open document's state. The offsets of `marks` always belong to `document`."""

    document: Document
    configuration: Configuration
    marks: Sequence[Mark] = ()
    caret: Caret | None = None
    parsed: Parsed | None = None
    published: Result | None = None
    failure: str | None = None
    task: asyncio.Task[None] | None = None  # Its current check.
    timer: asyncio.TimerHandle | None = None  # For the end of a pause, or a new try.
    busy: bool = False
    # Whether a writer is waiting for its first batch. Other documents then give way.
    urgent: bool = False

    def result(self) -> Result:
        text, caret = self.document.lines.text, self.caret
        shown = [x for x in self.marks if not (caret and caret.holds_back(text, x))]
        return Result(self.document, self.configuration, shown)


@dataclass
class Scheduler:
    """Its methods and its callbacks all run on the event loop."""

    publish: Callable[[Result], None]
    status: Status
    failed: Callable[[], None]  # Called when a document's `failure` has changed.
    documents: dict[str, Open] = field(default_factory=dict)
    workers: Workers = field(default_factory=Workers)
    # Clear while the editor is being asked for its settings, which may name another pack.
    configured: asyncio.Event = field(default_factory=asyncio.Event)
    # Large texts are parsed in turn, so that a version that is gone by its turn is never parsed.
    _parser: ThreadPoolExecutor = field(default_factory=lambda: ThreadPoolExecutor(1))
    # Likewise one thread waits on each language's worker, so cancelled batches never start.
    _turns: defaultdict[str, ThreadPoolExecutor] = field(
        default_factory=lambda: defaultdict(lambda: ThreadPoolExecutor(1))
    )
    _threads: ThreadPoolExecutor = field(default_factory=ThreadPoolExecutor)

    def open(self, document: Document, configuration: Configuration) -> None:
        self.close(document.uri)
        opened = self.documents[document.uri] = Open(document, configuration)
        self._start(opened)

    def change(self, document: Document, steps: Sequence[Sequence[Change]]) -> None:
        opened = self.documents[document.uri]
        on_save = opened.configuration.settings.check_on == "save"
        for step in steps:
            opened.marks = carried(opened.marks, step, keep_fixes=on_save)
        opened.document = document
        opened.caret = Caret.after(steps[-1][0]) if steps and not on_save else None
        self._cancel(opened)
        if on_save:
            self._later(opened, DEBOUNCE, lambda: self._show(opened))
        else:
            self._start(opened, DEBOUNCE, steps[-1][0].span.start if steps else 0)

    def save(self, uri: str) -> None:
        opened = self.documents[uri]
        # An editor that saves by itself does so in mid-sentence, so the caret stays.
        if opened.configuration.settings.check_on == "save" or opened.failure:
            self._start(opened)

    def configure(self, uri: str, configuration: Configuration) -> None:
        opened = self.documents[uri]
        same, opened.configuration = opened.configuration == configuration, configuration
        if not same:
            self._start(opened)

    async def checked(self, uri: str, offset: int | None) -> Result | None:
        """Once the sentence there is checked, or else all of them. None if the text changes."""
        opened = self.documents[uri]
        document, opened.caret = opened.document, None
        self._start(opened, focus=offset)
        while opened.busy and (offset is None or opened.urgent) and opened.document is document:
            await asyncio.sleep(0.01)
        current = self.documents.get(uri) is opened and opened.document is document
        return opened.result() if current else None

    def close(self, uri: str) -> None:
        if opened := self.documents.pop(uri, None):
            self._cancel(opened)

    def stop(self) -> None:
        for uri in list(self.documents):
            self.close(uri)
        self.workers.close()

    def _start(
        self, opened: Open, delay: float = 0, focus: int | None = None, tries: int = 0
    ) -> None:
        self._cancel(opened)
        if opened.document.format:
            opened.busy, opened.urgent = True, focus is not None
            opened.task = asyncio.create_task(self._run(opened, delay, focus or 0, tries))
            opened.task.add_done_callback(lambda _: self._rest())

    def _cancel(self, opened: Open) -> None:
        opened.busy = opened.urgent = False
        for pending in (opened.task, opened.timer):
            if pending:
                pending.cancel()

    def _later(self, opened: Open, delay: float, call: Callable[[], None]) -> None:
        opened.timer = asyncio.get_running_loop().call_later(delay, call)

    def _rest(self) -> None:
        if not any(x.busy for x in self.documents.values()):
            self.status.rest(next((x.failure for x in self.documents.values() if x.failure), None))

    def _report(self, message: str, done: float | None) -> None:
        if any(x.busy for x in self.documents.values()):
            self.status.progress(message, done)

    def _show(self, opened: Open, final: bool = True) -> None:
        """A check that is under way says nothing until it has something to change."""
        result, before = opened.result(), opened.published
        if result != before and (final or result.marks != (before.marks if before else [])):
            self.publish(result)
            opened.published = result

    def _pause(self, opened: Open) -> None:
        opened.caret = opened.caret and opened.caret._replace(typing=False)
        self._show(opened)

    async def _run(self, opened: Open, delay: float, focus: int, tries: int) -> None:
        await asyncio.sleep(delay)
        await self.configured.wait()
        document, failure, again = opened.document, None, False
        try:
            if opened.configuration.excluded or not document.format:
                opened.marks = []
            elif len(document.lines.text) > LARGEST_DOCUMENT:
                opened.marks, failure = [], f"{document.name} is not checked: {TOO_LARGE}"
            else:
                await self._check(opened, document.format, focus, edited=delay > 0)
        except CheckError as error:
            failure, again = str(error), tries < len(BACK_OFF)
        except Exception as error:
            log_fault(error)
            failure = f"{document.name} is not checked, because of a fault in gec-lsp: see its log"
        opened.busy = opened.urgent = False
        self._show(opened)
        if failure != opened.failure:
            opened.failure = failure
            self.failed()
        if again:
            self._later(opened, BACK_OFF[tries], lambda: self._start(opened, tries=tries + 1))
        elif opened.caret:
            self._later(opened, WORD_PAUSE, lambda: self._pause(opened))

    async def _check(self, opened: Open, format: str, focus: int, edited: bool) -> None:
        text = opened.document.lines.text
        large = len(text) > LARGE
        if large and edited and await self._check_window(opened, format, focus):
            self._show(opened)
            opened.urgent = False
            await asyncio.sleep(LARGE_PAUSE)
        parser = self._parser if large else self._threads
        check = await asyncio.wrap_future(
            parser.submit(DocumentCheck, self.workers, text, format, opened.configuration, focus)
        )
        opened.parsed = (
            Parsed(text, check.outline, check.silenced, check.options) if large else None
        )
        earlier, whole = opened.marks, Span(0, len(text))

        def show_so_far() -> None:
            opened.marks = _merged(earlier, check, whole)
            self._show(opened, final=False)

        failure, started = None, time.monotonic()
        due = started if opened.urgent else started + LONG_CHECK
        while check.remaining:
            most = EDITED if opened.urgent and check.remaining > FEW else None
            # An edit's answer does not wait for the other language, whose model may be far off.
            # Nor do house terms wait for a model that is loading.
            begun = check.remaining < check.total
            soon = edited if begun else bool(opened.configuration.settings.terms)
            patience = LONG_CHECK if soon else LONG_BATCH
            slow = asyncio.get_running_loop().call_later(patience, show_so_far)
            try:
                await self._advance(opened, check, most)
            except CheckError as error:
                failure = failure or error  # The other language goes on.
            finally:
                slow.cancel()
            now = time.monotonic()
            if most or (now >= due and check.remaining > FEW):
                show_so_far()
                opened.urgent = False
                # Each publishing sends all diagnostics, so they get a tenth of the time at most.
                due = now + max(LONG_CHECK / 2, 10 * (time.monotonic() - now))
            if check.remaining and now - started > LONG_CHECK:
                self.status.progress(CHECKING, 1 - check.remaining / check.total)
        opened.marks = _merged(earlier, check, whole)
        if failure:
            raise failure

    async def _check_window(self, opened: Open, format: str, focus: int) -> bool:
        text, run = opened.document.lines.text, self._threads.submit
        if not opened.parsed:
            return False
        if not (span := await asyncio.wrap_future(run(window, opened.parsed, text, format))):
            return False
        part, wanted = span.of(text), opened.configuration
        check = await asyncio.wrap_future(
            run(DocumentCheck, self.workers, part, format, wanted, focus - span.start)
        )
        if check.remaining:
            with suppress(CheckError):  # The check of the whole will meet it too, and report it.
                await self._advance(opened, check, EDITED)
        opened.marks = _merged(opened.marks, check, span)
        return True

    async def _advance(self, opened: Open, check: DocumentCheck, most: int | None) -> None:
        loop, deadline = asyncio.get_running_loop(), time.monotonic() + LONG_CHECK

        def report(message: str, done: float | None) -> None:
            loop.call_soon_threadsafe(self._report, message, done)

        self.status.begin()
        while not opened.urgent and time.monotonic() < deadline:
            if not any(x.urgent for x in self.documents.values()):
                break
            await asyncio.sleep(0.02)
        await loop.run_in_executor(self._turns[check.language], check.advance, report, most)


def _is_the_models(mark: Mark) -> bool:
    return not mark.finding.code.startswith((TERM, DIRECTIVE))


def _merged(earlier: Sequence[Mark], check: DocumentCheck, span: Span) -> list[Mark]:
    """With what a check of `span` has found.

    Until a sentence has its answer it keeps the model's old findings, so that none flickers.
    """
    found = check.marks() + check.warnings
    found = [mark.moved(span.start) for mark in found] if span.start else found
    answered = {mark.sentence for mark in found if _is_the_models(mark)}
    kept = [
        mark
        for mark in earlier
        if not span.start <= mark.finding.start < span.end
        or (
            _is_the_models(mark)
            and check.is_unchecked(mark.finding.start - span.start)
            and mark.sentence not in answered
        )
    ]
    return sorted(kept + found, key=lambda mark: mark.finding.start)
