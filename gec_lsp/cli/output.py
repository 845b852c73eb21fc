"""What a run of `check` prints, on which stream, and the status that it ends with."""

import shutil
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field

import click

from gec_lsp.cli.reports import Checked, as_github, as_json, as_text, printable, workflow_command
from gec_lsp.cli.sarif import as_sarif
from gec_lsp.worker.client import SKIPPED

FINDINGS, COULD_NOT_CHECK = 1, 2
STYLES = ("text", "json", "github", "sarif")


@dataclass
class Output:
    style: str
    aside: bool  # Standard output is taken by a patch or a fixed text, so the report makes way.
    _files: list[Checked] = field(default_factory=list)
    _problems: set[str] = field(default_factory=set)
    _failures: list[str] = field(default_factory=list)

    def note(self, line: str, level: str = "notice") -> None:
        if self.style == "github":  # The runner looks for commands on this stream too.
            click.echo(workflow_command(level, line, title="gec-lsp").encode(), err=True)
        else:
            # While a bar is up, `sys.stderr` prints above it, and `err=True` would not.
            click.echo(printable(f"gec-lsp: {line}"), file=sys.stderr)

    def warn_once(self, problems: Iterable[str]) -> None:
        for problem in problems:
            if problem not in self._problems:
                self._problems.add(problem)
                self.note(problem, "warning")

    def fail(self, line: str) -> None:
        self._failures.append(line)
        self.note(line, "error")

    def add(self, checked: Checked) -> None:
        if not checked.findings:
            return
        self._files.append(checked)
        for finding in checked.findings:
            if finding.code == SKIPPED:
                self.fail(f"{checked.where(finding)}: a sentence could not be checked")
        if self.style == "text":
            width = shutil.get_terminal_size((120, 24)).columns
            click.echo("\n".join(as_text(checked, width)), err=self.aside)
        elif self.style == "github":  # The runner reads UTF-8, even on Windows.
            click.echo("\n".join(as_github(checked)).encode(), err=self.aside)

    def finish(self) -> int:
        if self.style == "json":
            click.echo(as_json(self._files), err=self.aside)
        elif self.style == "sarif":
            click.echo(as_sarif(self._files, self._failures), err=self.aside)
        return COULD_NOT_CHECK if self._failures else FINDINGS if self._files else 0
