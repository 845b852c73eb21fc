"""Fixes as the protocol's edits."""

from collections.abc import Sequence

from lsprotocol import types

from gec_lsp.checking.document import Mark
from gec_lsp.lsp.capabilities import Client
from gec_lsp.lsp.diagnostics import Result
from gec_lsp.lsp.documents import Document
from gec_lsp.lsp.messages import localised

_SAFE, _UNSAFE = "safe", "unsafe"
_Edit = types.TextEdit | types.AnnotatedTextEdit


def fixable(marks: Sequence[Mark]) -> list[Mark]:
    return [mark for mark in marks if mark.finding.replacements]


def for_bulk_fix(result: Result, *, unsafe: bool) -> Result:
    """It returns the result with only the marks to fix in bulk, and none of the baseline's."""
    marks = [x for x in fixable(result.marks) if not x.recorded and (unsafe or x.finding.safe)]
    return result._replace(marks=marks)


def needs_preview(results: Sequence[Result]) -> bool:
    return not all(mark.finding.safe for x in results for mark in fixable(x.marks))


def fixes(results: Sequence[Result], client: Client, preview: bool = False) -> types.WorkspaceEdit:
    """It returns each finding's best fix, as one edit, so that one undo takes them all back.

    With `preview`, the editor is to have the unsafe ones confirmed.
    """
    preview = preview and needs_preview(results)

    def text_edit(mark: Mark, where: types.Range) -> _Edit:
        new, kind = mark.finding.replacements[0], _SAFE if mark.finding.safe else _UNSAFE
        if preview:
            return types.AnnotatedTextEdit(annotation_id=kind, range=where, new_text=new)
        return types.TextEdit(where, new)

    changes = [
        (x.document, list(map(text_edit, x.marks, x.ranges(client.encoding))))
        for x in (x._replace(marks=fixable(x.marks)) for x in results)
        if x.marks
    ]
    edit = workspace_edit(changes, client)
    if preview:
        edit.change_annotations = {
            kind: types.ChangeAnnotation(localised(kind, results[0].configuration), kind == _UNSAFE)
            for kind in (_SAFE, _UNSAFE)
        }
    return edit


def workspace_edit(
    changes: Sequence[tuple[Document, Sequence[_Edit]]], client: Client
) -> types.WorkspaceEdit:
    if not client.versioned_edits:
        plain = {
            x.uri: [types.TextEdit(y.range, y.new_text) for y in edits] for x, edits in changes
        }
        return types.WorkspaceEdit(changes=plain)
    name = types.OptionalVersionedTextDocumentIdentifier
    return types.WorkspaceEdit(
        document_changes=[
            types.TextDocumentEdit(name(uri=document.uri, version=document.version), edits)
            for document, edits in changes
        ]
    )
