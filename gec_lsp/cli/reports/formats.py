"""Findings as text for people, as JSON for programs, and as annotations for GitHub Actions."""

import json
import os
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import click
from rich.cells import cell_len, set_cell_size

from gec_lsp.checking.findings import Finding
from gec_lsp.config.settings import Settings, Severity
from gec_lsp.core.codes import kind_of
from gec_lsp.core.text import LineIndex, counted

# Control codes, line separators, changes of writing direction and halves of surrogate pairs.
_UNPRINTABLE = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_CUT = "..."
_GITHUB_LEVELS = {"error": "error", "warning": "warning", "information": "notice", "hint": "notice"}


class Checked(NamedTuple):
    path: str
    lines: LineIndex
    findings: Sequence[Finding]
    severity: Severity = Settings.severity
    fingerprints: Mapping[Finding, str] = {}
    cells: Sequence[int] = ()  # Where each starts, in a notebook.

    def position(self, offset: int) -> tuple[int, int]:
        """It returns the line and the column, both from 1."""
        line, column = self.lines.locate(offset)
        return line + 1, column + 1

    def where(self, finding: Finding) -> str:
        line, column = self.position(finding.start)
        return f"{self.path}:{line}:{column}"

    def cell(self, finding: Finding) -> str:
        return f"cell {bisect_right(self.cells, finding.start)}" if self.cells else ""


def printable(text: str) -> str:
    """It returns the text without anything that can move the cursor or command a terminal."""
    return _UNPRINTABLE.sub(" ", text)


def as_text(checked: Checked, width: int) -> Iterator[str]:
    """It yields the report's lines. Source is cut to `width`, since carets would miss a wrap."""
    text = checked.lines.text
    for finding in checked.findings:
        row, _ = checked.position(finding.start)
        line, margin = checked.lines.line(row - 1), f"{row:>5} | "
        end = min(finding.end, line.end)
        marked = printable(text[finding.start : end])
        before = printable(text[max(line.start, finding.start - width) : finding.start])
        after = printable(text[end : min(line.end, end + width)])
        room = width - len(margin) - cell_len(marked)
        before = _cut(before[::-1], max(room // 2, room - cell_len(after)))[::-1]
        after = _cut(after, room - cell_len(before))
        where = click.style(f"{printable(checked.where(finding))}:", bold=True)
        caret = " " * cell_len(before) + click.style("^" * max(1, cell_len(marked)), fg="red")
        cell = f" {name}:" if (name := checked.cell(finding)) else ""
        yield f"{where}{cell} {printable(finding.message)} [{finding.code}]"
        # Coloured too, because terminals disagree on the width of curly quotes in Chinese.
        yield f"{margin}{before}{click.style(marked, fg='red')}{after}"
        yield f"{'| ':>{len(margin)}}{caret}{printable(_fixes(finding, ' fix: '))}"


def _cut(text: str, cells: int) -> str:
    if cell_len(text) <= cells:
        return text
    while text and cell_len(text) > cells - len(_CUT):
        text = text[:-1]
    return text + _CUT


def _fixes(finding: Finding, label: str) -> str:
    fixes = " or ".join(f"‘{x}’" if x else "delete it" for x in finding.replacements)
    return fixes and label + fixes


def as_statistics(files: Sequence[Checked]) -> Iterator[str]:
    """It yields a line for each code, the commonest first."""
    findings = [finding for checked in files for finding in checked.findings]
    counts = Counter(finding.code for finding in findings)
    width = max((cell_len(code) for code in counts), default=0)
    for code, count in sorted(counts.items(), key=lambda row: (-row[1], row[0])):
        name = kind.name if (kind := kind_of(code)) else ""
        yield printable(f"{count:>6}  {set_cell_size(code, width)}  {name}".rstrip())
    fixable = sum(bool(finding.replacements) for finding in findings)
    total = f"{counted(len(findings), 'finding')} in {counted(len(files), 'file')}"
    yield f"{total}, {fixable:,} with a fix." if findings else "No findings."


def as_json(files: Sequence[Checked]) -> str:
    rows = [
        {
            "path": checked.path,
            "start": finding.start,
            "end": finding.end,
            "line": line,
            "column": column,
            "code": finding.code,
            "message": finding.message,
            "replacements": finding.replacements,
            "confidence": round(finding.confidence, 3),
            "safe": finding.safe,
            "fingerprint": checked.fingerprints.get(finding),
        }
        for checked in files
        for finding in checked.findings
        for line, column in [checked.position(finding.start)]
    ]
    return json_text(rows)


def json_text(value: object) -> str:
    """It returns JSON that escapes only what is not printable, so that Chinese can be read."""
    lines = json.dumps(value, indent=2, ensure_ascii=False).split("\n")
    return "\n".join(_UNPRINTABLE.sub(lambda x: f"\\u{ord(x[0]):04x}", line) for line in lines)


def repository_path(path: str) -> Path:
    """It returns a path from the checkout, as GitHub wants it. One outside that is absolute."""
    root, real = Path(os.environ.get("GITHUB_WORKSPACE", "")).resolve(), Path(path).resolve()
    if not real.is_relative_to(root):
        root = Path.cwd()
    return real.relative_to(root) if real.is_relative_to(root) else real


def as_github(checked: Checked) -> Iterator[str]:
    file = repository_path(checked.path).as_posix()
    for finding in checked.findings:
        line, column = checked.position(finding.start)
        last_line, last_column = checked.position(finding.end - 1)
        # GitHub takes columns only within one line.
        columns = {"col": column, "endColumn": last_column} if line == last_line else {}
        yield workflow_command(
            _GITHUB_LEVELS[checked.severity],
            # GitHub shows ten annotations of a level. The rest are in the log, without properties.
            f"{checked._replace(path=file).where(finding)}: {finding.message}"
            + _fixes(finding, " Fix: "),
            file=file,
            line=line,
            endLine=last_line,
            **columns,
            title=f"gec-lsp ({finding.code})",
        )


def workflow_command(name: str, message: str, **properties: object) -> str:
    """It returns a command for GitHub's runner, escaped so that no text can end it or start one."""

    def escape(value: object, special: str) -> str:
        return printable(re.sub(special, lambda match: f"%{ord(match[0]):02X}", str(value)))

    pairs = ",".join(key + "=" + escape(value, "[%\r\n:,]") for key, value in properties.items())
    return f"::{name} {pairs}::" + escape(message, "[%\r\n]")
