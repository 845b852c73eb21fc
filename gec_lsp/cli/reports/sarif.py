"""Findings as a SARIF 2.1.0 log."""

import os
import re
from collections.abc import Sequence
from importlib.metadata import version
from urllib.parse import quote

from gec_lsp.checking.findings import Finding, governor_label, governor_of
from gec_lsp.cli.reports.formats import Checked, json_text, printable, repository_path
from gec_lsp.core.codes import kind_of
from gec_lsp.core.explanations import explanation

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_LEVELS = {"error": "error", "warning": "warning", "information": "note", "hint": "note"}
MAX_RESULTS = 25_000  # GitHub refuses a log with more.


def within_limit(files: Sequence[Checked]) -> tuple[Sequence[Checked], list[str]]:
    """It returns the files with their most confident findings, and a note if any were cut."""
    ranked = [(index, x) for index, checked in enumerate(files) for x in checked.findings]
    if len(ranked) <= MAX_RESULTS:
        return files, []
    kept = set(sorted(ranked, key=lambda pair: -pair[1].confidence)[:MAX_RESULTS])
    fewer = [
        checked._replace(findings=[x for x in checked.findings if (index, x) in kept])
        for index, checked in enumerate(files)
    ]
    return fewer, [
        f"the log has the {MAX_RESULTS:,} surest of {len(ranked):,} findings, because GitHub"
        " takes no more: --format json has them all"
    ]


def as_sarif(files: Sequence[Checked], problems: Sequence[str], failed: bool = False) -> str:
    """It returns the log. GitHub discards a run that `failed`, so one bad file is not that."""
    codes = sorted({finding.code for checked in files for finding in checked.findings})
    rules = [_rule(code) for code in codes]
    level = "error" if failed else "warning"  # An error means that the run failed (3.20.21).
    notifications = [{"level": level, "message": _message(line)} for line in problems]
    run = {
        "tool": {"driver": {"name": "gec-lsp", "version": version("gec-lsp"), "rules": rules}},
        "invocations": [
            {"executionSuccessful": not failed, "toolExecutionNotifications": notifications}
        ],
        "columnKind": "unicodeCodePoints",
        "newlineSequences": ["\r\n", "\r", "\n"],
        "results": [_result(checked, finding) for checked in files for finding in checked.findings],
    }
    return json_text({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})


def _rule(code: str) -> dict[str, object]:
    if kind := kind_of(code):
        title, description = f"{kind.title.capitalize()} ({code})", kind.description
        text = explanation(kind)
    else:
        title = "Not checked"
        text = description = "A sentence was not checked, because it keeps stopping the checker."
    return {
        "id": code,
        "shortDescription": _message(title),
        "fullDescription": _message(description),
        "help": {"text": text, "markdown": text},
    }


def _result(checked: Checked, finding: Finding) -> dict[str, object]:
    path = repository_path(checked.path)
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
        "properties": {"confidence": round(finding.confidence, 3), "safe": finding.safe},
    }
    if fingerprint := checked.fingerprints.get(finding):
        result["partialFingerprints"] = {"gec-lsp/v1": fingerprint}
    if governor := governor_of(finding):
        place = {"artifactLocation": file, "region": _region(checked, *governor)}
        label = _message(governor_label(checked.lines.text, finding))
        result["relatedLocations"] = [{"physicalLocation": place, "message": label}]
    return result


def _region(checked: Checked, start: int, end: int) -> dict[str, int]:
    bounds = (*checked.position(start), *checked.position(end))
    return dict(zip(("startLine", "startColumn", "endLine", "endColumn"), bounds, strict=True))


def _message(text: str) -> dict[str, str]:
    """It returns a message with its braces and brackets escaped (SARIF, section 3.11)."""
    return {"text": re.sub(r"[\\\[\]]", r"\\\g<0>", re.sub("[{}]", r"\g<0>\g<0>", printable(text)))}
