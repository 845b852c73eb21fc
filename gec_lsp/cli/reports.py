"""Findings as text for people, and as JSON for programs."""

import json
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import click
from rich.cells import cell_len

from gec_lsp.findings import Finding
from gec_lsp.text import LineIndex

# How much of a long line is shown on each side of a finding.
_CONTEXT = 60


class Checked(NamedTuple):
    path: str
    lines: LineIndex
    findings: Sequence[Finding]


def printable(text: str) -> str:
    """Nothing in a file or its name can move the cursor or send the terminal a command."""
    return "".join(" " if unicodedata.category(x) in ("Cc", "Cs", "Zl", "Zp") else x for x in text)


def as_text(checked: Checked) -> Iterator[str]:
    text = checked.lines.text
    for finding in checked.findings:
        row, column = checked.lines.locate(finding.start)
        line = checked.lines.line(row)
        end = min(finding.end, line.end)
        left, right = max(line.start, finding.start - _CONTEXT), min(line.end, end + _CONTEXT)
        before = "..." * (left > line.start) + printable(text[left : finding.start])
        marked = printable(text[finding.start : end])
        after = printable(text[end:right]) + "..." * (right < line.end)
        fixes = " or ".join(f"‘{x}’" if x else "delete it" for x in finding.replacements)
        caret = " " * cell_len(before) + click.style("^" * max(1, cell_len(marked)), fg="red")
        where = click.style(f"{printable(checked.path)}:{row + 1}:{column + 1}:", bold=True)
        yield f"{where} {printable(finding.message)} [{finding.code}]"
        yield f"{row + 1:>5} | {before}{marked}{after}"
        yield f"{'':>5} | {caret}" + (f" fix: {printable(fixes)}" if fixes else "")


def as_json(files: Sequence[Checked]) -> str:
    rows = [
        {
            "path": path,
            "start": finding.start,
            "end": finding.end,
            "line": line + 1,
            "column": column + 1,
            "code": finding.code,
            "message": finding.message,
            "replacements": finding.replacements,
            "confidence": round(finding.confidence, 3),
        }
        for path, lines, findings in files
        for finding in findings
        for line, column in [lines.locate(finding.start)]
    ]
    return json.dumps(rows, indent=2)
