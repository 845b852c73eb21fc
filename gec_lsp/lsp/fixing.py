"""The commands that fix a sentence or a file, and say what came of it."""

import asyncio
from collections.abc import Sequence
from concurrent.futures import Future

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from gec_lsp.checking.document import Mark
from gec_lsp.core.codes import SKIPPED
from gec_lsp.core.text import counted
from gec_lsp.lsp.actions import fixable, fixes
from gec_lsp.lsp.diagnostics import Result
from gec_lsp.lsp.positions import to_offset
from gec_lsp.lsp.session import Session
from gec_lsp.lsp.standing import standing


async def fix(
    server: LanguageServer, session: Session, uri: str, position: types.Position | None
) -> types.WorkspaceEdit | None:
    """A client that cannot be asked to apply the edit gets it as the command's result."""
    scheduler, status, client = session.scheduler, session.status, session.workspace.client
    parts, offset = session.parts_of(session.file_of(uri)), None
    if position:
        parts = [x for x in parts if x.document.uri == uri]
        offset = to_offset(parts[0].document.lines, position, client.encoding) if parts else None
    if not parts:
        status.note("this kind of document is not checked")
        return None
    versions = [x.document for x in parts]
    answers = await asyncio.gather(*(scheduler.checked(x.uri, offset) for x in versions))
    results = [x if offset is None else _sentence(x, offset) for x in answers if x]
    if len(results) < len(parts) or versions != [x.document for x in parts]:
        status.say("nothing was fixed, because the text changed meanwhile")
        return None

    marks = [mark for result in results for mark in result.marks]
    # While a check goes on, any failure is an earlier one's.
    failure = next((x.failure for x in parts if x.failure and not x.state.busy), None)
    if not failure and (skipped := sum(x.finding.code == SKIPPED for x in marks)):
        failure = f"{counted(skipped, 'sentence')} could not be checked"
    if not (made := len(fixable(marks))):
        if failure:
            status.say(f"nothing was fixed, because the check failed: {failure}")
        elif (now := standing(parts)).state == "unchecked":
            status.note(now.message)
        else:
            status.note(f"nothing was fixed{_left(marks)}" if marks else "there is nothing to fix")
        return None
    if not client.applies_edits:
        return fixes(results, client)

    def answered(reply: Future[types.ApplyWorkspaceEditResult]) -> None:
        if reply.cancelled():
            return
        summary = f"made {counted(made, 'fix', 'fixes')}"
        answer = None if reply.exception() else reply.result()
        if not (answer and answer.applied):
            cause = f": {answer.failure_reason}" if answer and answer.failure_reason else ""
            status.say(f"the editor did not apply the fixes{cause}")
        elif failure:
            status.say(f"{summary}, but part of the check failed: {failure}")
        elif offset is None:
            status.note(summary + _left(marks))

    params = types.ApplyWorkspaceEditParams(fixes(results, client), "Fix grammar")
    server.workspace_apply_edit(params).add_done_callback(answered)
    return None


def _sentence(result: Result, offset: int) -> Result:
    around = [x for x in result.marks if x.sentence.start <= offset <= x.sentence.end]
    # A cursor between two sentences belongs to the one that it starts.
    return result._replace(marks=[x for x in around if x.sentence == around[-1].sentence])


def _left(marks: Sequence[Mark]) -> str:
    left = len(marks) - len(fixable(marks))
    return f". {counted(left, 'finding has', 'findings have')} no fix" if left else ""
