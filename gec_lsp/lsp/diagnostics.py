"""Findings as diagnostics."""

from collections.abc import Sequence
from typing import NamedTuple

from lsprotocol import types

from gec_lsp.checker import Mark
from gec_lsp.configuration import Configuration
from gec_lsp.lsp.documents import Document
from gec_lsp.lsp.positions import to_ranges
from gec_lsp.text import Span

SOURCE = "gec-lsp"


class Result(NamedTuple):
    """Findings, with the version of the document that their ranges belong to."""

    document: Document
    configuration: Configuration
    marks: Sequence[Mark]

    def ranges(self, encoding: str) -> list[types.Range]:
        spans = [Span(mark.finding.start, mark.finding.end) for mark in self.marks]
        return to_ranges(self.document.lines, spans, encoding)


def diagnostics(result: Result, encoding: str) -> list[types.Diagnostic]:
    severity = types.DiagnosticSeverity[result.configuration.settings.severity.title()]
    return [
        types.Diagnostic(
            range=where,
            message=mark.finding.message,
            severity=severity,
            code=mark.finding.code,
            source=SOURCE,
        )
        for mark, where in zip(result.marks, result.ranges(encoding), strict=True)
    ]
