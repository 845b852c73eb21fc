"""One editor's connection: its documents, and keeping their settings current."""

import asyncio
from concurrent.futures import Future
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from gec_lsp.config.user_files import stamp
from gec_lsp.lsp.capabilities import STATUS, UNTRUSTED, Client
from gec_lsp.lsp.diagnostics import SOURCE, Result, diagnostics
from gec_lsp.lsp.documents import Document
from gec_lsp.lsp.scheduler import Scheduler
from gec_lsp.lsp.status import Status
from gec_lsp.lsp.workspace import Workspace

# Checks start after this many seconds even if the editor has not answered with its settings.
SETTINGS_WAIT = 2.0


class Session:
    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self.workspace, self.status = Workspace(), Status(server)
        self.scheduler = Scheduler(self._publish, self.status, self._report_faults)
        self.scheduler.configured.set()
        self._asking: object = None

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

    def open(self, document: Document) -> None:
        if document.format:
            self.scheduler.open(document, self.workspace.configuration(document.uri))
            self._report_faults()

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
        for uri, opened in documents.items():
            configuration = self.workspace.configuration(uri)
            changed |= configuration.settings != opened.configuration.settings
            self.scheduler.configure(uri, configuration)
        if changed:
            self.scheduler.workers.keep_only(x.configuration.settings for x in documents.values())
        self._report_faults()

    def look_around(self) -> None:
        """Not every editor watches files, and none watches the user's folder. So ask the disk."""
        documents = self.scheduler.documents.values()
        sources = {source for x in documents for source in x.configuration.sources.items()}
        if any(stamp(path) != known for path, known in sources):
            self.refresh()

    def _publish(self, result: Result) -> None:
        document, found = result.document, diagnostics(result, self.workspace.client)
        self._server.text_document_publish_diagnostics(
            types.PublishDiagnosticsParams(document.uri, found, document.version)
        )

    def _report_faults(self) -> None:
        documents = self.scheduler.documents.values()
        problems = [problem for x in documents for problem in x.configuration.problems]
        self.status.faults([*problems, *(x.failure for x in documents if x.failure)])


def _table(value: object) -> dict[str, object]:
    """For no settings, editors send null, an empty table or an empty list."""
    return value if isinstance(value, dict) else {}
