"""Findings as diagnostics and quick fixes."""

from collections.abc import Sequence
from typing import NamedTuple

from lsprotocol import types

from gec_lsp.findings import Finding
from gec_lsp.lsp.capabilities import Client
from gec_lsp.lsp.documents import Document
from gec_lsp.lsp.positions import to_range, to_span
from gec_lsp.text import Span

SOURCE = "gec-lsp"


class Result(NamedTuple):
    """Findings, with the version of the document that they were found in."""

    document: Document
    findings: Sequence[Finding]


def diagnostic(document: Document, finding: Finding, client: Client) -> types.Diagnostic:
    return types.Diagnostic(
        range=to_range(document.lines, Span(finding.start, finding.end), client.encoding),
        message=finding.message,
        severity=types.DiagnosticSeverity.Information,
        code=finding.code,
        source=SOURCE,
    )


def quick_fixes(result: Result, where: types.Range, client: Client) -> list[types.CodeAction]:
    """For the findings that touch the range. A cursor between two gets the one it starts first."""
    document, asked = result.document, to_span(result.document.lines, where, client.encoding)
    touched = [x for x in result.findings if x.start <= asked.end and asked.start <= x.end]
    actions = []
    for finding in sorted(touched, key=lambda finding: finding.end == asked.start):
        shown = diagnostic(document, finding, client)
        wrong = document.lines.text[finding.start : finding.end].strip()
        actions += [
            types.CodeAction(
                title=f"Change to ‘{text.strip()}’" if text else f"Remove ‘{wrong}’",
                kind=types.CodeActionKind.QuickFix,
                diagnostics=[shown],
                is_preferred=rank == 0,
                edit=_edit(document, types.TextEdit(shown.range, text), client),
            )
            for rank, text in enumerate(finding.replacements)
        ]
    return actions


def _edit(document: Document, edit: types.TextEdit, client: Client) -> types.WorkspaceEdit:
    if not client.versioned_edits:
        return types.WorkspaceEdit(changes={document.uri: [edit]})
    versioned = types.OptionalVersionedTextDocumentIdentifier(
        uri=document.uri, version=document.version
    )
    return types.WorkspaceEdit(document_changes=[types.TextDocumentEdit(versioned, [edit])])
