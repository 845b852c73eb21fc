"""Findings as a SARIF 2.1.0 log."""

import json
import os
import re
from collections.abc import Sequence
from importlib.metadata import version
from urllib.parse import quote

from gec_lsp.checking.findings import GOVERNS, Finding, governor_of
from gec_lsp.cli.reports import Checked, from_repository, printable

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_LEVELS = {"error": "error", "warning": "warning", "information": "note", "hint": "note"}


def as_sarif(files: Sequence[Checked], failures: Sequence[str]) -> str:
    codes = sorted({finding.code for checked in files for finding in checked.findings})
    rules = [{"id": code} for code in codes]
    notifications = [{"level": "error", "message": _message(line)} for line in failures]
    run = {
        "tool": {"driver": {"name": "gec-lsp", "version": version("gec-lsp"), "rules": rules}},
        "invocations": [
            {"executionSuccessful": not failures, "toolExecutionNotifications": notifications}
        ],
        "columnKind": "unicodeCodePoints",
        "newlineSequences": ["\r\n", "\r", "\n"],
        "results": [_result(checked, finding) for checked in files for finding in checked.findings],
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2)


def _result(checked: Checked, finding: Finding) -> dict[str, object]:
    path = from_repository(checked.path)
    file = {"uri": path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))}
    region = _region(checked, finding.start, finding.end)
    replacements = [
        {"deletedRegion": region, "insertedContent": {"text": text}}
        for text in dict.fromkeys(finding.replacements)
    ]
    result: dict[str, object] = {
        "ruleId": finding.code,
        "level": _LEVELS[checked.severity],
        "message": _message(finding.message),
        "locations": [{"physicalLocation": {"artifactLocation": file, "region": region}}],
        "fixes": [
            {"artifactChanges": [{"artifactLocation": file, "replacements": [replacement]}]}
            for replacement in replacements
        ],
        "properties": {"confidence": round(finding.confidence, 3)},
    }
    if governor := governor_of(finding):
        place = {"artifactLocation": file, "region": _region(checked, *governor)}
        result["relatedLocations"] = [{"physicalLocation": place, "message": _message(GOVERNS)}]
    return result


def _region(checked: Checked, start: int, end: int) -> dict[str, int]:
    bounds = (*checked.position(start), *checked.position(end))
    return dict(zip(("startLine", "startColumn", "endLine", "endColumn"), bounds, strict=True))


def _message(text: str) -> dict[str, str]:
    """Even in a plain message, braces make a placeholder and brackets a link (section 3.11)."""
    return {"text": re.sub(r"[\\\[\]]", r"\\\g<0>", re.sub("[{}]", r"\g<0>\g<0>", printable(text)))}
