"""The server's commands. Each takes a document's URI first, and some may go without."""

import inspect
from collections.abc import Awaitable, Callable
from functools import partial

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer

from gec_lsp.lsp import actions
from gec_lsp.lsp.dismissals import Dismissals
from gec_lsp.lsp.document_status import document_status
from gec_lsp.lsp.fixing import fix
from gec_lsp.lsp.session import Session


def register(server: LanguageServer, session: Session, dismissals: Dismissals) -> None:
    @server.command(actions.FIX_SENTENCE)
    async def fix_sentence(uri: str, position: types.Position) -> types.WorkspaceEdit | None:
        return await fix(server, session, uri, position)

    def command(name: str, handler: Callable[..., Awaitable[object]]) -> None:
        """It registers a command with string arguments. pygls allows no optional ones."""

        @server.command(name)
        async def run(*arguments: str) -> object:
            try:
                inspect.signature(handler).bind(*arguments)
            except TypeError as error:
                raise JsonRpcInvalidParams(f"{name}: {error}") from error
            if not all(isinstance(x, str) for x in arguments):
                raise JsonRpcInvalidParams(f"{name}: its arguments must be strings")
            return await session.status.reporting(handler(*arguments))

    command(actions.FIX_DOCUMENT, lambda uri="": fix(server, session, uri, None))
    command(actions.ADD_WORD, dismissals.add_word)
    command(actions.IGNORE_FINDING, dismissals.ignore_finding)
    command(actions.IGNORE_CODE, dismissals.ignore_code)
    command(actions.UNDO, lambda: dismissals.undo())
    command("gec-lsp.openDictionary", dismissals.open_dictionary)
    command("gec-lsp.listIgnored", dismissals.list_ignored)
    command("gec-lsp.restoreFinding", dismissals.restore)
    command("gec-lsp.listSwitchedOff", dismissals.list_switched_off)
    command("gec-lsp.switchOn", dismissals.restore_code)
    command(actions.PAUSE, partial(_pause, session, True))
    command(actions.RESUME, partial(_pause, session, False))
    command("gec-lsp.status", partial(_show_status, session))


async def _pause(session: Session, paused: bool, uri: str = "") -> None:
    session.pause(uri, paused)
    if not session.workspace.client.status:  # Otherwise its status bar says so.
        done = "paused" if paused else "resumed"
        session.status.note(f"checking is {done} in {'this file' if uri else 'the workspace'}")


async def _show_status(session: Session, uri: str = "") -> object:
    if not (parts := session.parts_of(session.file_of(uri))):
        session.status.note("this kind of document is not checked")
        return None
    now = document_status(parts)
    place = f"go to {now.remote}" if now.remote else "stay on this machine"
    session.status.note(f"{now.message}. Sentences {place}")
    return now._asdict()
