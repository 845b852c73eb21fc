"""The commands that fix a sentence or a file, and say what came of it."""

import asyncio
from collections.abc import Sequence
from concurrent.futures import Future

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from gec_lsp.checking.document import Mark
from gec_lsp.core.codes import SKIPPED
from gec_lsp.core.text import counted
from gec_lsp.lsp.diagnostics import Result
from gec_lsp.lsp.document_status import document_status
from gec_lsp.lsp.edits import fixable, fixes, for_bulk_fix, needs_preview
from gec_lsp.lsp.positions import to_offset
from gec_lsp.lsp.session import Session


async def fix(
    server: LanguageServer, session: Session, uri: str, position: types.Position | None
) -> types.WorkspaceEdit | None:
    """It fixes a sentence or a file, and returns the edit if the client cannot apply one."""
    scheduler, status, client = session.scheduler, session.status, session.workspace.client
    parts, offset = session.parts_of(session.file_of(uri)), None
    if position:
        parts = [x for x in parts if x.document.uri == uri]
        offset = to_offset(parts[0].document.lines, position, client.encoding) if parts else None
    if not parts:
        status.note("this kind of document is not checked")
        return None
    if not position and (errors := parts[0].configuration.errors):  # They may exclude the file.
        status.say(f"nothing was fixed, because the settings cannot be read: {errors[0]}")
        return None
    versions = [x.document for x in parts]
    answers = await asyncio.gather(*(scheduler.checked(x.uri, offset) for x in versions))
    results = [x if offset is None else _sentence(x, offset) for x in answers if x]
    if len(results) < len(parts) or versions != [x.document for x in parts]:
        status.say("nothing was fixed, because the text changed meanwhile")
        return None

    marks = [mark for result in results for mark in result.marks]
    if not position:  # The writer sees the sentence at the caret, but not the whole document.
        results = [for_bulk_fix(x, unsafe=client.previews) for x in results]
    preview = not position and needs_preview(results)
    made = [mark for result in results for mark in fixable(result.marks)]
    left = _left(marks, made)
    # While a check goes on, any failure is an earlier one's.
    failure = next((x.failure for x in parts if x.failure and not x.state.busy), None)
    if not failure and (skipped := sum(x.finding.code == SKIPPED for x in marks)):
        failure = f"{counted(skipped, 'sentence')} could not be checked"
    if not made:
        if failure:
            status.say(f"nothing was fixed, because the check failed: {failure}")
        elif (now := document_status(parts)).state == "unchecked":
            status.note(now.message)
        else:
            status.note(f"nothing was fixed{left}" if marks else "there is nothing to fix")
        return None
    edit = fixes(results, client, preview)
    if not client.applies_edits:
        if left and not position:
            status.note(f"this makes {counted(len(made), 'fix', 'fixes')}{left}")
        return edit

    def answered(reply: Future[types.ApplyWorkspaceEditResult]) -> None:
        if reply.cancelled():
            return
        # An editor does not tell which of a preview's fixes were ticked.
        summary = f"made {'the chosen fixes' if preview else counted(len(made), 'fix', 'fixes')}"
        answer = None if reply.exception() else reply.result()
        if preview and answer and not (answer.applied or answer.failure_reason):
            return  # The writer has discarded it.
        if not (answer and answer.applied):
            cause = f": {answer.failure_reason}" if answer and answer.failure_reason else ""
            status.say(f"the editor did not apply the fixes{cause}")
        elif failure:
            status.say(f"{summary}, but part of the check failed: {failure}")
        elif offset is None:
            status.note(summary + left)

    params = types.ApplyWorkspaceEditParams(edit, "Fix grammar")
    server.workspace_apply_edit(params).add_done_callback(answered)
    return None


def _sentence(result: Result, offset: int) -> Result:
    around = [x for x in result.marks if x.sentence.start <= offset <= x.sentence.end]
    # A cursor between two sentences belongs to the one that it starts.
    return result._replace(marks=[x for x in around if x.sentence == around[-1].sentence])


def _left(marks: Sequence[Mark], made: Sequence[Mark]) -> str:
    """It returns a sentence for each reason why findings remain."""
    rest = set(marks) - set(made)
    new = [x for x in rest if not x.recorded]
    unsafe = len(fixable(new))
    reasons = [
        (unsafe, "unsafe fix remains", "unsafe fixes remain", "among the quick fixes"),
        (len(new) - unsafe, "finding has", "findings have", "no fix"),
        (len(rest) - len(new), "finding is", "findings are", "in the baseline"),
    ]
    return "".join(f". {counted(x, one, several)} {end}" for x, one, several, end in reasons if x)
