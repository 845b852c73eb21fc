"""Gives each open document the timer or the check that its state calls for."""

import asyncio
from collections.abc import Callable, Sequence

from gec_lsp.checking.document import LARGEST_DOCUMENT, TOO_LARGE
from gec_lsp.config.configuration import Configuration
from gec_lsp.core.errors import CheckError, log_fault
from gec_lsp.core.text import Change
from gec_lsp.lsp.caret import Caret
from gec_lsp.lsp.check_task import CheckTask
from gec_lsp.lsp.diagnostics import Result
from gec_lsp.lsp.dispatcher import Dispatcher
from gec_lsp.lsp.documents import Document
from gec_lsp.lsp.open_document import OpenDocument
from gec_lsp.lsp.states import Event, Phase, step
from gec_lsp.lsp.status import Status
from gec_lsp.lsp.tracking import moved_marks


class Scheduler:
    """Its methods and its callbacks all run on the event loop."""

    def __init__(
        self,
        publish: Callable[[Result], None],
        status: Status,
        on_event: Callable[[OpenDocument], None],
    ) -> None:
        """`on_event` is called after each of a document's events."""
        self.documents: dict[str, OpenDocument] = {}
        self.dispatcher = Dispatcher(status)
        self.workers = self.dispatcher.workers
        # Clear while the editor is being asked for its settings, which may name another pack.
        self.configured = asyncio.Event()
        self._publish, self._status, self._on_event = publish, status, on_event
        self._changed = asyncio.Event()
        self._left_at: dict[str, int] = {}  # Each closed document's focus.

    def open(self, document: Document, configuration: Configuration, paused: bool) -> None:
        self.close(document.uri)
        opened = OpenDocument(document, configuration, paused, self._left_at.pop(document.uri, 0))
        self.documents[document.uri] = opened
        if document.uri == document.file:
            self.dispatcher.active_uri = document.uri
        self._start(opened)

    def configure(self, uri: str, configuration: Configuration, paused: bool) -> None:
        opened = self.documents[uri]
        same = (opened.configuration, opened.paused) == (configuration, paused)
        same &= opened.configuration.sources == configuration.sources  # The baseline is only there.
        opened.configuration, opened.paused = configuration, paused
        if not same:
            opened.failure, opened.has_result = None, opened.has_result and not opened.failure
            self._start(opened)

    def change(self, document: Document, steps: Sequence[Sequence[Change]]) -> None:
        opened = self.documents[document.uri]
        on_save = opened.configuration.settings.check_on == "save"
        for changes in steps:
            opened.marks = moved_marks(opened.marks, changes, keep_fixes=on_save)
        opened.document, self.dispatcher.active_uri = document, document.uri
        opened.caret = Caret.after(steps[-1][0]) if steps and not on_save else None
        opened.focus = steps[-1][0].span.start if steps else opened.focus
        opened.typed += steps if opened.state.running else ()
        self._send(opened, Event.TYPED_UNSAVED if on_save else Event.TYPED)

    def set_focus(self, uri: str, view: int, caret: int) -> None:
        """It notes the writer's view and caret. An edit that awaits its answer stays first."""
        opened, self.dispatcher.active_uri = self.documents[uri], uri
        if not opened.state.urgent:
            opened.focus = view
        for each in self.documents.values():
            text = each.document.lines.text
            if each.caret and not (each is opened and each.caret.is_near(text, caret)):
                each.caret = None
                if not each.state.urgent:
                    self._show(each, final=False)
                    self._on_event(each)

    def save(self, uri: str) -> None:
        opened = self.documents[uri]
        # An editor that saves by itself does so in mid-sentence, so the caret stays.
        opened.caret, opened.autosaving = opened.caret if opened.autosaving else None, False
        self._send(opened, Event.SAVED)

    async def checked(self, uri: str, offset: int | None) -> Result | None:
        """It returns the result once that sentence, or all, is checked. None: the text changed."""
        if not (opened := self.documents.get(uri)):
            return None
        document, opened.caret = opened.document, None
        if offset is None:
            self._start(opened)
        else:
            opened.focus = offset
            self._send(opened, Event.ASKED)
        while opened.document is document and (
            opened.state.busy if offset is None else opened.state.urgent
        ):
            await self._changed.wait()
        current = self.documents.get(uri) is opened and opened.document is document
        return opened.result() if current else None

    def close(self, uri: str) -> None:
        if opened := self.documents.pop(uri, None):
            if opened.focus:
                self._left_at[uri] = opened.focus
            self._send(opened, Event.STOPPED)
            if opened.recorded:
                self._recheck_other_cells(opened)

    def stop(self) -> None:
        for uri in list(self.documents):
            self.close(uri)
        self.workers.close()

    def _other_cells(self, opened: OpenDocument) -> list[OpenDocument]:
        file = opened.document.file
        return [x for x in self.documents.values() if x.document.file == file and x is not opened]

    def _recheck_other_cells(self, opened: OpenDocument) -> None:
        """It checks the other cells, which may use a baseline entry that this one has freed."""
        for cell in self._other_cells(opened):
            if not all(mark.recorded for mark in cell.marks):
                self._start(cell)

    def _start(self, opened: OpenDocument) -> None:
        if opened.skip_reason:
            opened.marks, opened.failure, opened.has_result = [], None, False
        self._send(opened, Event.STOPPED if opened.skip_reason else Event.STARTED)

    def _send(self, opened: OpenDocument, event: Event) -> None:
        """It applies an event to a document's state, which nothing else changes."""
        opened.state, restart = step(opened.state, event)
        state = opened.state
        if restart:
            if opened.pending:
                opened.pending.cancel()
            opened.pending = self._pending(opened)
        if state.phase is Phase.CHECKED and opened.caret:
            opened.caret = opened.caret._replace(typing=False)
        if event in (Event.PROGRESSED, Event.ANSWERED):
            self._show(opened, final=False)
        elif event is Event.WINDOW_ANSWERED or not (state.busy or event is Event.TYPED_UNSAVED):
            self._show(opened)
        self._update_status()
        self._on_event(opened)

    def _pending(self, opened: OpenDocument) -> asyncio.Task[None] | asyncio.TimerHandle | None:
        if opened.state.running:
            run = CheckTask(
                opened, self.dispatcher, lambda event: self._send(opened, event), self._other_cells
            )
            return asyncio.create_task(self._run(opened, run))
        if (wait := opened.state.wait) is None:
            return None
        return asyncio.get_running_loop().call_later(wait, self._send, opened, Event.TIMED_OUT)

    async def _run(self, opened: OpenDocument, run: CheckTask) -> None:
        await self.configured.wait()
        name, event, failure = opened.document.name, Event.REFUSED, None
        held = {mark.key for mark, _ in opened.recorded}
        try:
            if len(opened.document.lines.text) > LARGEST_DOCUMENT:
                opened.marks, failure = [], f"{name} is not checked: {TOO_LARGE}"
            else:
                event = await run.finish()
        except CheckError as error:
            event, failure = Event.FAILED, str(error)
        except Exception as error:
            log_fault(error)
            failure = f"{name} is not checked, because of a fault in gec-lsp: see its log"
        if event is not Event.WINDOW_ANSWERED:
            opened.failure, opened.has_result = failure, True
        opened.pending = None
        self._send(opened, event)
        if held - {mark.key for mark, _ in opened.recorded}:
            self._recheck_other_cells(opened)

    def _show(self, opened: OpenDocument, final: bool = True) -> None:
        """It publishes the diagnostics. A running check does so only if they have changed."""
        document = opened.document
        if not document.format or self.documents.get(document.uri) is not opened:
            return
        result, before = opened.result(), opened.published
        if result != before and (final or result.marks != (before.marks if before else [])):
            self._publish(result)
            opened.published = result

    def _update_status(self) -> None:
        documents = self.documents.values()
        states = {x.state for x in documents}
        if any(x.urgent for x in states):
            self.dispatcher.no_urgent_work.clear()
        else:
            self.dispatcher.no_urgent_work.set()
        fault = next((x.fault for x in documents if x.fault), None)
        has_healthy_check = any(x.state.busy and not x.fault for x in documents)
        running, busy = any(x.running for x in states), any(x.busy for x in states)
        self._status.work(running, busy, fault, has_healthy_check)
        self._changed.set()  # It wakes those who are waiting now.
        self._changed.clear()
