"""The protocol's handlers."""

import asyncio
import gc
import logging
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from typing import Any, NoReturn

from lsprotocol import types

from gec_lsp.lsp import commands, notebooks, parent_process
from gec_lsp.lsp.actions import FIX_ALL, code_actions, fix_all, undo_actions
from gec_lsp.lsp.diagnostics import SOURCE
from gec_lsp.lsp.dismissals import Dismissals
from gec_lsp.lsp.protocol import Protocol, Server
from gec_lsp.lsp.session import Session
from gec_lsp.lsp.status import Warnings
from gec_lsp.worker.protocol import take_stdout

TICK = 1.0  # seconds between looks at the editor's process and the settings files
SAVE_WAIT = 2.0  # The most seconds for which a save's fixes wait for the check.

server = Server(
    SOURCE, version("gec-lsp"), protocol_cls=Protocol, notebook_document_sync=notebooks.SYNC
)
session = Session(server)
scheduler, dismissals = session.scheduler, Dismissals(server, session)
commands.register(server, session, dismissals)
notebooks.register(server, session)


@server.feature(types.INITIALIZE)
def initialize(params: types.InitializeParams) -> None:
    session.start(params, server.workspace.position_encoding or "utf-16")
    logging.getLogger("gec_lsp").addHandler(Warnings(session.status))
    _tick(parent_process.watch(params.process_id))


def _tick(editor_is_gone: Callable[[], bool]) -> None:
    if editor_is_gone():
        _exit()
    asyncio.get_running_loop().call_later(TICK, _tick, editor_is_gone)
    session.poll_files()


@server.feature(types.INITIALIZED)
def initialized(params: types.InitializedParams) -> None:
    session.ask_for_settings()


@server.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
def did_change_configuration(params: types.DidChangeConfigurationParams) -> None:
    session.settings_sent(params.settings)


@server.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
def did_change_workspace_folders(params: types.DidChangeWorkspaceFoldersParams) -> None:
    removed = {folder.uri for folder in params.event.removed}
    kept = [uri for uri in session.workspace.folders if uri not in removed]
    session.workspace.folders = kept + [folder.uri for folder in params.event.added]
    session.ask_for_settings()


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
def did_open(params: types.DidOpenTextDocumentParams) -> None:
    session.open([params.text_document])


@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def did_change(params: types.DidChangeTextDocumentParams) -> None:
    session.change(params.text_document, params.content_changes)


@server.feature("gec-lsp/focus")
def focus(params: Any) -> None:
    view, caret = params.position, getattr(params, "caret", params.position)
    session.set_focus(
        params.textDocument.uri, *(types.Position(x.line, x.character) for x in (view, caret))
    )


@server.feature(types.TEXT_DOCUMENT_WILL_SAVE)
def will_save(params: types.WillSaveTextDocumentParams) -> None:
    if opened := scheduler.documents.get(params.text_document.uri):
        opened.autosaving = params.reason == types.TextDocumentSaveReason.AfterDelay


@server.feature(types.TEXT_DOCUMENT_DID_SAVE)
def did_save(params: types.DidSaveTextDocumentParams) -> None:
    if params.text_document.uri in scheduler.documents:
        scheduler.save(params.text_document.uri)


@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def did_close(params: types.DidCloseTextDocumentParams) -> None:
    session.close([params.text_document])


@server.feature(
    types.TEXT_DOCUMENT_CODE_ACTION,
    types.CodeActionOptions(code_action_kinds=[types.CodeActionKind.QuickFix, FIX_ALL]),
)
async def code_action(params: types.CodeActionParams) -> list[types.CodeAction]:
    uri, only = params.text_document.uri, params.context.only
    if uri not in scheduler.documents:
        return []
    opened, workspace = scheduler.documents[uri], session.workspace
    whole = []
    if any(kind in ("source", "source.fixAll", FIX_ALL) for kind in only or ()):
        document = opened.document
        with suppress(TimeoutError):
            if opened.state.busy or opened.state.unsaved:
                await asyncio.wait_for(scheduler.checked(uri, None), SAVE_WAIT)
        if opened.document is not document:
            return []
        whole = fix_all(opened.result(), workspace.client)
    if only and types.CodeActionKind.QuickFix not in only:
        return whole
    session.set_focus(uri, params.range.start, params.range.start)
    in_project = workspace.project(opened.document.file, opened.configuration) is not None
    actions = code_actions(opened.result(), params.range, workspace.client, in_project)
    # These belong to no place, and would light a bulb on every line.
    if params.context.trigger_kind != types.CodeActionTriggerKind.Automatic:
        actions += undo_actions(opened, dismissals.recent(opened.document))
    return actions + whole


@server.feature(types.SHUTDOWN)
def shutdown(params: None) -> None:
    scheduler.stop()


@server.feature(types.EXIT)
def leave(params: None) -> None:
    _exit(0 if server.protocol.is_shut_down else 1)


def _exit(code: int = 0) -> NoReturn:
    """It exits at once, since a thread may be parsing a book or be blocked on input."""
    scheduler.workers.close()
    os._exit(code)


def run() -> None:
    logging.getLogger("pygls").setLevel(logging.CRITICAL)  # Even its errors quote the user's prose.
    # While a thread parses a book, an edit must get the interpreter often, and not wait for the
    # collector to walk the book's sentences again and again.
    sys.setswitchinterval(0.0005)
    gc.set_threshold(200_000)
    try:
        server.start_io(sys.stdin.buffer, take_stdout())
    finally:
        scheduler.workers.close()
    _exit()
