"""The protocol's handlers."""

import logging
import sys
from collections.abc import Generator
from importlib.metadata import version
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol, lsp_method

from gec_lsp.layers import read_layer
from gec_lsp.lsp.capabilities import Client
from gec_lsp.lsp.diagnostics import SOURCE, Result, diagnostic, quick_fixes
from gec_lsp.lsp.documents import Document
from gec_lsp.lsp.progress import WorkDone
from gec_lsp.lsp.scheduler import DEBOUNCE, Scheduler
from gec_lsp.progress import CHECKING
from gec_lsp.settings import Settings
from gec_lsp.worker.protocol import take_stdout


class _Protocol(LanguageServerProtocol):
    @lsp_method(types.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(
        self, params: types.DidChangeTextDocumentParams
    ) -> Generator[Any, Any, None]:
        """Skips pygls's copy of the text, which goes wrong after U+2028 or a form feed."""
        yield self.fm.features[types.TEXT_DOCUMENT_DID_CHANGE], (params,), None


class Server(LanguageServer):
    def __init__(self) -> None:
        super().__init__(SOURCE, version("gec-lsp"), protocol_cls=_Protocol)
        self.client = Client()
        self.documents: dict[str, Document] = {}
        self.results: dict[str, Result] = {}
        self._said: set[str] = set()
        self._work = WorkDone(self.work_done_progress)
        self.scheduler = Scheduler(self.publish, self.say, self._progress, self._work.end)

    def publish(self, result: Result) -> None:
        document = result.document
        self.results[document.uri] = result
        found = [diagnostic(document, finding, self.client) for finding in result.findings]
        self.text_document_publish_diagnostics(
            types.PublishDiagnosticsParams(document.uri, found, document.version)
        )

    def say(self, message: str, kind: types.MessageType = types.MessageType.Error) -> None:
        """Once: a fault comes back with every keystroke."""
        if message not in self._said:
            self._said.add(message)
            self.window_show_message(types.ShowMessageParams(kind, f"{SOURCE}: {message}"))

    def _progress(self, message: str, done: float | None) -> None:
        if self.client.progress:
            self._work.show(message, done)
        elif message != CHECKING:
            self.say(message, types.MessageType.Info)

    def configure(self, table: object) -> None:
        if not isinstance(table, dict):
            return
        layer = read_layer(table, Path.cwd())
        settings = Settings(**layer.values)
        for problem in layer.problems:
            self.say(problem)
        if settings != self.scheduler.settings:
            self.scheduler.configure(settings)
            for document in self.documents.values():
                self.scheduler.schedule(document)


server = Server()


@server.feature(types.INITIALIZE)
def initialize(params: types.InitializeParams) -> None:
    server.client = Client.of(params.capabilities, server.workspace.position_encoding or "utf-16")
    server.configure(params.initialization_options)


@server.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
def did_change_configuration(params: types.DidChangeConfigurationParams) -> None:
    if isinstance(params.settings, dict):
        server.configure(params.settings.get(SOURCE))


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
def did_open(params: types.DidOpenTextDocumentParams) -> None:
    document = server.documents[params.text_document.uri] = Document.opened(params.text_document)
    server.scheduler.schedule(document)


@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def did_change(params: types.DidChangeTextDocumentParams) -> None:
    uri, number = params.text_document.uri, params.text_document.version
    if known := server.documents.get(uri):
        server.documents[uri] = known.changed(
            number, params.content_changes, server.client.encoding
        )
        server.scheduler.schedule(server.documents[uri], DEBOUNCE)


@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def did_close(params: types.DidCloseTextDocumentParams) -> None:
    uri = params.text_document.uri
    server.scheduler.cancel(uri)
    server.documents.pop(uri, None)
    server.results.pop(uri, None)
    server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))


@server.feature(
    types.TEXT_DOCUMENT_CODE_ACTION,
    types.CodeActionOptions(code_action_kinds=[types.CodeActionKind.QuickFix]),
)
def code_action(params: types.CodeActionParams) -> list[types.CodeAction]:
    uri, only = params.text_document.uri, params.context.only
    result = server.results.get(uri)
    if result is None or result.document is not server.documents.get(uri):
        return []  # The text has changed since: those findings' ranges may now be wrong.
    if only and types.CodeActionKind.QuickFix not in only:
        return []
    return quick_fixes(result, params.range, server.client)


@server.feature(types.SHUTDOWN)
def shutdown(params: None) -> None:
    server.scheduler.stop()


def run() -> None:
    logging.getLogger("pygls").setLevel(logging.WARNING)  # Below this it logs the user's prose.
    try:
        server.start_io(sys.stdin.buffer, take_stdout())
    finally:
        server.scheduler.stop()
