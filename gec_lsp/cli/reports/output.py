"""What a run of `check` prints, on which stream, and the status that it ends with."""

import shutil
import sys
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain

import click

from gec_lsp.cli.reports.formats import (
    Checked,
    as_github,
    as_json,
    as_statistics,
    as_text,
    printable,
    workflow_command,
)
from gec_lsp.cli.reports.sarif import as_sarif, within_limit
from gec_lsp.core.codes import SKIPPED
from gec_lsp.core.text import counted

FINDINGS, COULD_NOT_CHECK = 1, 2
STYLES = ("text", "json", "github", "sarif")
_PLACES_NAMED = 3


@dataclass
class Output:
    style: str
    to_stderr: bool  # Standard output is taken by a patch or a fixed text, so the report makes way.
    statistics: bool = False
    run_failed: bool = False  # As a whole, and not for one file.
    _is_empty: bool = True
    _files: list[Checked] = field(default_factory=list)
    _problems: set[str] = field(default_factory=set)
    _failures: list[str] = field(default_factory=list)
    # For each file, and for its staged version, the cause and the place of what could not be read.
    unread: dict[tuple[str, bool], list[tuple[str, str]]] = field(default_factory=dict)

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

    def fail(self, line: str, run_level: bool = False) -> None:
        if run_level and line in self._failures:  # A pool fails for each language alike.
            return
        self.run_failed |= run_level
        self._failures.append(line)
        self.note(line, "error")

    def fail_for_skipped(self, checked: Checked) -> None:
        for finding in checked.findings:
            if finding.code == SKIPPED:
                self.fail(f"{checked.where(finding)}: a sentence could not be checked")

    def add(self, checked: Checked) -> None:
        self._is_empty = False
        if not checked.findings:
            return
        self._files.append(checked)
        self.fail_for_skipped(checked)
        if self.style == "text" and not self.statistics:
            width = shutil.get_terminal_size((120, 24)).columns
            click.echo("\n".join(as_text(checked, width)), err=self.to_stderr)
        elif self.style == "github":  # The runner reads UTF-8, even on Windows.
            click.echo("\n".join(as_github(checked)).encode(), err=self.to_stderr)

    def finish(self, exit_zero: bool = False) -> int:
        if self.style == "json":  # JSON is UTF-8, even on a console that is not.
            click.echo(as_json(self._files).encode(), err=self.to_stderr)
        elif self.style == "sarif":
            files, cut = within_limit(self._files)
            for line in cut:
                self.note(line, "warning")
            failed = self.run_failed or (self._is_empty and bool(self._failures))
            click.echo(as_sarif(files, self._failures + cut, failed).encode(), err=self.to_stderr)
        if self.statistics:
            table = "\n".join(as_statistics(self._files))
            click.echo(table, err=self.to_stderr or self.style != "text")
        places = defaultdict(list)
        for cause, place in chain(*self.unread.values()):
            places[cause].append(place)
        for cause, found in places.items():
            named = ", ".join(found[:_PLACES_NAMED]) + ", ..." * (len(found) > _PLACES_NAMED)
            self.note(f"left out {counted(len(found), 'passage')} {cause}: {named}", "warning")
        return COULD_NOT_CHECK if self._failures else FINDINGS * bool(self._files and not exit_zero)
