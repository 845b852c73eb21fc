"""What the actions' commands do. Each takes the document's URI first."""

import asyncio
from collections.abc import Callable
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from gec_lsp.config.dictionary import add_word
from gec_lsp.config.ignored import ignore_finding
from gec_lsp.config.sources import switch_off
from gec_lsp.core.errors import CheckError
from gec_lsp.lsp import actions
from gec_lsp.lsp.positions import to_offset
from gec_lsp.lsp.session import Session


def register(server: LanguageServer, session: Session) -> None:
    async def fix(uri: str, position: types.Position | None) -> types.WorkspaceEdit | None:
        """A client that cannot be asked to apply the edit gets it as the command's result."""
        if not (opened := session.scheduler.documents.get(uri)):
            session.status.say("this kind of document is not checked", types.MessageType.Info)
            return None
        document, client = opened.document, session.workspace.client
        offset = None if position is None else to_offset(document.lines, position, client.encoding)
        result = await session.scheduler.checked(uri, offset)
        if result is None:
            session.status.say("nothing was fixed, because the text changed meanwhile")
            return None
        if offset is not None:
            around = [x for x in result.marks if x.sentence.start <= offset <= x.sentence.end]
            # A cursor between two sentences belongs to the one that it starts.
            result = result._replace(marks=[x for x in around if x.sentence == around[-1].sentence])
        if not actions.fixable(result.marks):
            session.status.say("there is nothing to fix", types.MessageType.Info)
        elif client.applies_edits:
            edit = actions.fixes(result, client)
            server.workspace_apply_edit(types.ApplyWorkspaceEditParams(edit, "Fix grammar"))
        else:
            return actions.fixes(result, client)
        return None

    async def store(
        write: Callable[[Path, str], None], file: Callable[[], Path], entry: str
    ) -> None:
        try:
            await asyncio.to_thread(write, file(), entry)  # It may wait for another server's lock.
        except CheckError as error:
            session.status.say(str(error))
        session.refresh()

    @server.command(actions.FIX_SENTENCE)
    async def fix_sentence(uri: str, position: types.Position) -> types.WorkspaceEdit | None:
        return await fix(uri, position)

    @server.command(actions.FIX_DOCUMENT)
    async def fix_document(uri: str) -> types.WorkspaceEdit | None:
        return await fix(uri, None)

    @server.command(actions.ADD_WORD)
    async def add(uri: str, word: str, scope: str) -> None:
        await store(add_word, lambda: session.workspace.dictionary(uri, scope), word)

    @server.command(actions.IGNORE_FINDING)
    async def ignore(uri: str, key: str) -> None:
        await store(ignore_finding, lambda: session.workspace.ignored(uri), key)

    @server.command(actions.IGNORE_CODE)
    async def ignore_code(uri: str, code: str) -> None:
        await store(switch_off, lambda: session.workspace.settings_file(uri), code)
