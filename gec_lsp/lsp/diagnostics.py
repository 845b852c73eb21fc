"""Findings as diagnostics."""

from collections.abc import Sequence
from typing import NamedTuple

from lsprotocol import types

from gec_lsp.checking.document import Mark
from gec_lsp.checking.findings import GOVERNS, governor_of
from gec_lsp.config.configuration import Configuration
from gec_lsp.core.text import Span
from gec_lsp.lsp.capabilities import Client
from gec_lsp.lsp.documents import Document
from gec_lsp.lsp.positions import to_ranges

SOURCE = "gec-lsp"


class Result(NamedTuple):
    """Findings, with the version of the document that their ranges belong to."""

    document: Document
    configuration: Configuration
    marks: Sequence[Mark]

    def ranges(self, encoding: str) -> list[types.Range]:
        spans = [Span(mark.finding.start, mark.finding.end) for mark in self.marks]
        return to_ranges(self.document.lines, spans, encoding)


def diagnostics(result: Result, client: Client) -> list[types.Diagnostic]:
    related = _related(result, client.encoding) if client.related_information else {}
    severity = types.DiagnosticSeverity[result.configuration.settings.severity.title()]
    return [
        types.Diagnostic(
            range=where,
            message=mark.finding.message,
            severity=severity,
            code=mark.finding.code,
            source=SOURCE,
            related_information=related.get(governor_of(mark.finding)),
        )
        for mark, where in zip(result.marks, result.ranges(client.encoding), strict=True)
    ]


def _related(
    result: Result, encoding: str
) -> dict[Span | None, list[types.DiagnosticRelatedInformation]]:
    uri, lines = result.document.uri, result.document.lines
    spans = [span for mark in result.marks if (span := governor_of(mark.finding))]
    return {
        span: [types.DiagnosticRelatedInformation(types.Location(uri, where), GOVERNS)]
        for span, where in zip(spans, to_ranges(lines, spans, encoding), strict=True)
    }
