"""One editor's connection: its documents, and keeping their settings current."""

import asyncio
from collections.abc import Iterable
from concurrent.futures import Future
from contextlib import suppress
from functools import cache
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from gec_lsp.config.user_files import stamp
from gec_lsp.core.errors import CheckError
from gec_lsp.lsp.capabilities import STATUS, UNTRUSTED, Client
from gec_lsp.lsp.diagnostics import SOURCE, Result, diagnostics
from gec_lsp.lsp.document_status import DocumentStatus, document_status
from gec_lsp.lsp.documents import Document
from gec_lsp.lsp.open_document import OpenDocument
from gec_lsp.lsp.positions import to_offset
from gec_lsp.lsp.scheduler import Scheduler
from gec_lsp.lsp.status import Status
from gec_lsp.lsp.workspace import Workspace, path_of

# Checks start after this many seconds even if the editor has not answered with its settings.
SETTINGS_WAIT = 2.0
_UNTITLED = "untitled:"


class Session:
    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self.workspace, self.status = Workspace(), Status(server)
        self.scheduler = Scheduler(self._publish, self.status, self._on_event)
        self.scheduler.configured.set()
        self._asking: object = None
        self._statuses: dict[str, DocumentStatus] = {}  # Each file's, as last sent.
        self._dirty: set[str] = set()
        self._closed_paused: dict[str, str | None] = {}  # Untitled buffers, with their formats.

    def start(self, params: types.InitializeParams, encoding: str) -> None:
        options = _table(params.initialization_options)
        client = self.status.client = Client.of(params, options, encoding)
        folders = [folder.uri for folder in params.workspace_folders or ()]
        # Helix sends its whole table, in which the settings may have a section of their own.
        settings = {x: options[x] for x in options if x not in (STATUS, UNTRUSTED, SOURCE)}
        self.workspace = Workspace(
            client,
            folders or ([params.root_uri] if params.root_uri else []),
            settings | _table(options.get(SOURCE)),
        )

    def open(self, items: Iterable[types.TextDocumentItem], notebook: str | None = None) -> None:
        configuration = cache(self.workspace.configuration)
        for item in items:
            document = Document.opened(item, notebook)
            if (file := document.file).startswith(_UNTITLED) and not self.parts_of(file):
                # Another language for a buffer closes it and opens it. A new one starts empty.
                was_paused = file in self._closed_paused
                is_same = was_paused and self._closed_paused.pop(file) != (document.format or "")
                if is_same or not item.text:
                    self._pause_untitled(file, bool(item.text) or None)
            self.scheduler.open(document, configuration(file), self.workspace.is_paused(file))

    def change(
        self,
        name: types.VersionedTextDocumentIdentifier,
        events: Iterable[types.TextDocumentContentChangeEvent],
    ) -> None:
        if (opened := self.scheduler.documents.get(name.uri)) and opened.document.format:
            encoding = self.workspace.client.encoding
            self.scheduler.change(*opened.document.changed(name.version, events, encoding))

    def set_focus(self, uri: str, view: types.Position, caret: types.Position) -> None:
        if opened := self.scheduler.documents.get(uri):
            lines, encoding = opened.document.lines, self.workspace.client.encoding
            self.scheduler.set_focus(uri, *(to_offset(lines, x, encoding) for x in (view, caret)))

    def pause(self, uri: str, paused: bool) -> None:
        """It pauses or resumes a file or, with no URI, the workspace."""
        pauses, folders = self.workspace.pauses, self.workspace.folders
        try:
            if uri:
                pauses.set_file(self.file_of(uri), folders, paused)
            else:
                files = {x.document.file for x in self.scheduler.documents.values()}
                pauses.set_workspace(files, folders, paused)
        except CheckError as error:
            raise CheckError(f"that lasts only until the server stops: {error}") from error
        finally:
            self.refresh()

    def _pause_untitled(self, file: str, paused: bool | None) -> None:
        with suppress(CheckError):  # The writer was told when the pause could not be stored.
            self.workspace.pauses.set_file(file, self.workspace.folders, paused)

    def close(self, names: Iterable[types.TextDocumentIdentifier]) -> None:
        for name in names:
            opened = self.scheduler.documents.get(name.uri)
            self.scheduler.close(name.uri)
            if (
                opened
                and (file := opened.document.file).startswith(_UNTITLED)
                and not self.parts_of(file)
            ):
                if opened.paused:
                    self._closed_paused[file] = opened.document.format
                self._pause_untitled(file, None)  # The next buffer will have its name.
            cleared = types.PublishDiagnosticsParams(name.uri, [])
            self._server.text_document_publish_diagnostics(cleared)

    def file_of(self, uri: str) -> str:
        """It returns the URI of a document's file or notebook, by default the active one's."""
        opened = self.scheduler.documents.get(uri or self.scheduler.dispatcher.active_uri)
        return opened.document.file if opened else uri

    def parts_of(self, file: str) -> list[OpenDocument]:
        """It returns a notebook's cells, or else the one document."""
        return [x for x in self.scheduler.documents.values() if x.document.file == file]

    def settings_sent(self, settings: object) -> None:
        if SOURCE in (sections := _table(settings)):
            self.workspace.sent = _table(sections[SOURCE])
        self.ask_for_settings()

    def ask_for_settings(self) -> None:
        if not self.workspace.client.gives_settings:
            self.refresh()
            return
        scopes = [None, *self.workspace.folders]
        items = [types.ConfigurationItem(scope, SOURCE) for scope in scopes]
        request = self._asking = self._server.workspace_configuration(
            types.ConfigurationParams(items)
        )
        self.scheduler.configured.clear()
        asyncio.get_running_loop().call_later(SETTINGS_WAIT, self.scheduler.configured.set)

        def answered(reply: Future[Any]) -> None:
            if reply is self._asking and not reply.cancelled():
                tables = () if reply.exception() else reply.result() or ()
                pairs = zip(scopes, tables, strict=False)
                self.workspace.given = {x: _table(table) for x, table in pairs if _table(table)}
                self.refresh()
                self.scheduler.configured.set()

        request.add_done_callback(answered)

    def refresh(self) -> None:
        documents, changed = self.scheduler.documents, False
        configuration_of = cache(self.workspace.configuration)
        for uri, opened in documents.items():
            configuration = configuration_of(file := opened.document.file)
            changed |= configuration.settings != opened.configuration.settings
            self.scheduler.configure(uri, configuration, self.workspace.is_paused(file))
        if changed:
            self.scheduler.workers.keep_only(x.configuration.settings for x in documents.values())

    def poll_files(self) -> None:
        """It reloads changed settings. Not every editor watches files, and none the user's."""
        documents = self.scheduler.documents.values()
        sources = {source for x in documents for source in x.configuration.sources.items()}
        latex = (x.document for x in documents if x.document.format == "latex")
        unsaved = {path: x.lines.text for x in latex if (path := path_of(x.uri))}
        if unsaved != self.workspace.unsaved or any(stamp(x) != known for x, known in sources):
            self.workspace.unsaved = unsaved
            self.refresh()

    def _publish(self, result: Result) -> None:
        document, found = result.document, diagnostics(result, self.workspace.client)
        self._server.text_document_publish_diagnostics(
            types.PublishDiagnosticsParams(document.uri, found, document.version)
        )

    def _on_event(self, opened: OpenDocument) -> None:
        """It schedules one report for all the events of a moment, such as a notebook's cells'."""
        if not self._dirty:
            asyncio.get_running_loop().call_soon(self._report)
        self._dirty.add(opened.document.file)

    def _report(self) -> None:
        files, self._dirty = self._dirty, set()
        for file in files if self.workspace.client.status else ():
            before = self._statuses.pop(file, None)
            if parts := self.parts_of(file):
                now = self._statuses[file] = document_status(parts)
                if now != before:
                    params = {"uri": file, **now._asdict()}
                    self._server.protocol.notify("gec-lsp/documentStatus", params)
        documents = self.scheduler.documents.values()
        problems = [problem for x in documents for problem in x.configuration.problems]
        faults = [self.workspace.pauses.problem, *problems, *(x.failure for x in documents)]
        self.status.faults(filter(None, faults))


def _table(value: object) -> dict[str, object]:
    """It returns the settings. For none, editors send null, an empty table or an empty list."""
    return value if isinstance(value, dict) else {}
