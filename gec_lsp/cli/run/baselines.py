"""The baselines of one run: each project's is read once, and may be written at the end."""

import os
from collections.abc import Sequence
from pathlib import Path

from gec_lsp.checking.baseline import Baseline, Entry, count
from gec_lsp.cli.reports.output import Output
from gec_lsp.config.configuration import Configuration
from gec_lsp.core.errors import CheckError
from gec_lsp.core.text import counted


class Baselines:
    """`recorded` is the one that is to get all of the run's findings."""

    def __init__(self, output: Output, recorded: Path | None = None) -> None:
        self._output = output
        self.recorded = Baseline(recorded.absolute()) if recorded else None
        self._read: dict[str, Baseline | None] = {"": None}

    def of(self, configuration: Configuration) -> Baseline | None:
        if self.recorded is not None:
            return self.recorded
        if (name := configuration.settings.baseline) not in self._read:
            self._read[name] = None
            try:
                if not os.path.exists(name):  # noqa: PTH110
                    raise CheckError(f"there is no baseline {name}: make it with --write-baseline")
                self._read[name] = Baseline(Path(name))
            except CheckError as error:
                self._output.fail(str(error), run_level=True)
        return self._read[name]

    def finish(self, paths: Sequence[str], prune: bool) -> None:
        """It records or prunes, or says what could be pruned, once `paths` are checked."""
        roots = [Path(x).resolve() for x in paths]

        def is_gone(path: Path) -> bool:
            return any(map(path.is_relative_to, roots)) and not os.path.exists(path)  # noqa: PTH110

        if self._output.run_failed:  # It would take what was not checked for fixed.
            if prune or self.recorded is not None:
                self._output.note("the baseline is left as it is", "warning")
        elif self.recorded is not None:
            entries = self.recorded.pruned(is_gone) + self.recorded.unrecorded()
            self._write(self.recorded, entries, f"recorded {counted(count(entries), 'finding')}")
        else:
            in_use = [x for x in self._read.values() if x is not None]
            if prune and not in_use:
                self._output.fail("there is no baseline to prune: name one with --baseline")
            for baseline in in_use:
                entries = baseline.pruned(is_gone)
                gone = counted(max(0, len(baseline) - count(entries)), "finding")
                if prune:
                    self._write(baseline, entries, f"removed {gone}, and kept {count(entries):,}")
                elif count(entries) < len(baseline):
                    self._output.note(
                        f"{gone} of the baseline did not come up: see --prune-baseline"
                    )

    def _write(self, baseline: Baseline, entries: Sequence[Entry], outcome: str) -> None:
        try:
            baseline.write(entries)
        except CheckError as error:
            self._output.fail(str(error))
        else:
            self._output.note(f"{os.path.relpath(baseline.file)}: {outcome}")
