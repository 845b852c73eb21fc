"""One check of one version of a document, a batch at a time."""

import asyncio
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from gec_lsp.checking.document import DocumentCheck, Mark
from gec_lsp.checking.terms import Terms
from gec_lsp.core.errors import CheckError
from gec_lsp.core.languages import Language
from gec_lsp.core.text import Span
from gec_lsp.lsp.baseline import recorded_among
from gec_lsp.lsp.dispatcher import Dispatcher
from gec_lsp.lsp.open_document import OpenDocument
from gec_lsp.lsp.states import Event, Phase
from gec_lsp.lsp.status import LONG_CHECK
from gec_lsp.lsp.tracking import moved_marks
from gec_lsp.lsp.window import Parsed, window
from gec_lsp.lsp.workspace import path_of
from gec_lsp.prose.language import language_of, seems_foreign

LONG_BATCH = 10.0  # Seconds after which what is known is shown without waiting for the batch.
# A document of more characters has the paragraphs around an edit checked first, and is parsed
# whole only after a longer pause.
LARGE = 30_000
# With no more sentences to go than this, a check shows nothing until it is done. With more, so
# many come first at the place in view.
SMALL_BATCH = 6
# An edit changes one sentence, or cuts one in two. Its batch is no larger, so that it is quick.
EDIT_BATCH = 2
_SAMPLE = 200  # So many sentences tell which language a document is in.


class CheckTask:
    """It keeps the document's marks current, and tells when they are worth showing."""

    def __init__(
        self,
        opened: OpenDocument,
        dispatcher: Dispatcher,
        notify: Callable[[Event], None],
        other_cells: Callable[[OpenDocument], list[OpenDocument]],
    ) -> None:
        self._opened, self._dispatcher = opened, dispatcher
        self._notify, self._other_cells = notify, other_cells
        self._document, self._earlier = opened.document, opened.marks
        self._format, self._text = opened.document.prose()
        self._edited = opened.state.phase is Phase.EDITED
        opened.typed = []

    async def finish(self) -> Event:
        """It returns how the check ended, or raises once the other language is done."""
        opened, text = self._opened, self._text
        large, focus = len(text) > LARGE, opened.focus
        if large and self._edited and await self._check_window():
            return Event.WINDOW_ANSWERED
        check = await self._dispatcher.parse(lambda: self._begin(text, focus), large)
        parsed = Parsed(text, check.outline, check.context_dependent, check.options, check.terms)
        opened.parsed = parsed if large else None
        languages = opened.configuration.settings.languages
        opened.readable, opened.foreign = await self._dispatcher.parse(
            lambda: _language_shares(check, languages)
        )
        await self._drain(check, focus)
        return Event.FINISHED

    def _begin(self, text: str, focus: int, terms: Terms | None = None) -> DocumentCheck:
        format, configuration = self._format, self._opened.configuration
        return DocumentCheck(
            self._dispatcher.workers, text, format, configuration, focus, terms=terms
        )

    async def _drain(self, check: DocumentCheck, focus: int) -> None:
        opened, whole = self._opened, Span(0, len(self._document.lines.text))
        task = asyncio.current_task()

        def show_so_far(event: Event = Event.PROGRESSED) -> None:
            if task and not task.cancelling():  # A timer may be due as the check is cancelled.
                self._keep(check, whole)
                self._notify(event)

        status, uri = self._dispatcher.status, self._document.uri
        status.advanced(uri, 0, check.remaining)
        if check.remaining > SMALL_BATCH and not opened.state.urgent:
            show_so_far()  # What the cache knows need not wait for a model to load.
        failure, in_view = None, not opened.state.urgent
        due = time.monotonic() + (LONG_CHECK if in_view else 0)
        while before := check.remaining:
            if focus != opened.focus and check.is_unchecked(opened.focus):
                check.prioritise(focus := opened.focus)
                in_view = True
            first = EDIT_BATCH if opened.state.urgent else SMALL_BATCH if in_view else None
            most = first if before > SMALL_BATCH and not failure else None
            # An edit's answer does not wait for the other language, whose model may be far off.
            # Nor do the passes' findings wait for a model that is loading.
            begun = before < check.total
            soon = self._edited if begun else bool(check.marks())
            timeout = LONG_CHECK if soon else LONG_BATCH
            slow = asyncio.get_running_loop().call_later(timeout, show_so_far)
            try:
                await self._dispatcher.advance(opened, check, most)
            except CheckError as error:
                failure = failure or error  # The other language goes on.
                continue
            finally:
                slow.cancel()
            now, in_view = time.monotonic(), False
            if check.remaining and (most or (now >= due and check.remaining > SMALL_BATCH)):
                show_so_far(Event.PROGRESSED if failure else Event.ANSWERED)
                # Each publishing sends all diagnostics, so they get a tenth of the time at most.
                due = now + max(LONG_CHECK / 2, 10 * (time.monotonic() - now))
            status.advanced(uri, before - check.remaining, check.remaining)
        self._keep(check, whole)
        if failure:
            raise failure

    async def _check_window(self) -> bool:
        opened, text, format = self._opened, self._text, self._format
        if not (parsed := opened.parsed):
            return False
        if not (span := await self._dispatcher.parse(lambda: window(parsed, text, format))):
            return False
        part, focus = span.of(text), opened.focus - span.start
        check = await self._dispatcher.parse(lambda: self._begin(part, focus, parsed.terms))
        if check.remaining:
            with suppress(CheckError):  # The check of the whole will meet it too, and report it.
                await self._dispatcher.advance(opened, check, EDIT_BATCH)
        self._keep(check, span)
        return True

    def _keep(self, check: DocumentCheck, span: Span) -> None:
        opened, found, path = self._opened, check.marks(), path_of(self._document.file)
        taken = [x for cell in self._other_cells(opened) for x in cell.recorded]
        opened.recorded = recorded_among(check.recordable(found), path, opened.configuration, taken)
        recorded = {mark for mark, _ in opened.recorded}
        found = [x._replace(recorded=True) if x in recorded else x for x in found]
        marks = _merged(self._earlier, found + check.warnings, check, span)
        for step in opened.typed:
            marks = moved_marks(marks, step, keep_fixes=True)
        opened.marks = marks


def _language_shares(check: DocumentCheck, languages: Sequence[Language]) -> tuple[int, int]:
    """It returns how many characters of a sample are in those languages, and how many are not."""
    readable = foreign = 0
    for _, text in check.outline[:: 1 + len(check.outline) // _SAMPLE]:
        if language_of(text) not in languages or seems_foreign(text):
            foreign += len(text)
        else:
            readable += len(text)
    return readable, foreign


def _merged(
    earlier: Sequence[Mark], found: list[Mark], check: DocumentCheck, span: Span
) -> list[Mark]:
    """It returns the earlier marks, updated with what a check of `span` has found.

    Until a sentence has its answer it keeps the model's old findings, so that none flickers. What
    a pass that needs the whole document found stays too, until the whole is checked.
    """
    found = [mark.moved(span.start) for mark in found] if span.start else found
    answered = {mark.sentence for mark in found if not mark.origin}
    kept = [
        mark
        for mark in earlier
        if not span.start <= mark.finding.start < span.end
        or (mark.origin and mark.origin not in check.passes)
        or (
            not mark.origin
            and check.is_unchecked(mark.finding.start - span.start)
            and mark.sentence not in answered
        )
    ]
    return sorted(kept + found, key=lambda mark: mark.finding.start)
