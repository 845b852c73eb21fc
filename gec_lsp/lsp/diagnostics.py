"""Findings as diagnostics."""

from collections.abc import Sequence
from typing import NamedTuple

from lsprotocol import types

from gec_lsp.checking.document import Mark
from gec_lsp.checking.findings import Finding, governor_label, governor_of
from gec_lsp.config.configuration import Configuration
from gec_lsp.core.explanations import link_to
from gec_lsp.lsp.capabilities import Client
from gec_lsp.lsp.documents import Document
from gec_lsp.lsp.messages import localised
from gec_lsp.lsp.positions import to_ranges

SOURCE = "gec-lsp"


class Result(NamedTuple):
    """Findings, with the version of the document that their ranges belong to."""

    document: Document
    configuration: Configuration
    marks: Sequence[Mark]

    def ranges(self, encoding: str) -> list[types.Range]:
        spans = [mark.span for mark in self.marks]
        return to_ranges(self.document.lines, spans, encoding)


def diagnostics(result: Result, client: Client) -> list[types.Diagnostic]:
    related = _related(result, client.encoding) if client.related_information else {}
    codes = {mark.finding.code for mark in result.marks if client.code_links}
    links = {code: types.CodeDescription(link) for code in codes if (link := link_to(code))}
    severity = types.DiagnosticSeverity[result.configuration.settings.severity.title()]
    return [
        types.Diagnostic(
            range=where,
            message=localised("recorded", result.configuration, mark.finding.message)
            if mark.recorded
            else mark.finding.message,
            severity=types.DiagnosticSeverity.Hint if mark.recorded else severity,
            code=mark.finding.code,
            code_description=links.get(mark.finding.code),
            source=SOURCE,
            related_information=related.get(mark.finding),
        )
        for mark, where in zip(result.marks, result.ranges(client.encoding), strict=True)
    ]


def _related(
    result: Result, encoding: str
) -> dict[Finding, list[types.DiagnosticRelatedInformation]]:
    uri, lines = result.document.uri, result.document.lines
    spans = {x.finding: span for x in result.marks if (span := governor_of(x.finding))}
    places = (types.Location(uri, x) for x in to_ranges(lines, list(spans.values()), encoding))
    return {
        finding: [types.DiagnosticRelatedInformation(place, governor_label(lines.text, finding))]
        for finding, place in zip(spans, places, strict=True)
    }
