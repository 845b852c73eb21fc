"""Checking one file after another, each with the settings of its own project."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from gec_lsp.checking.document import DocumentCheck, Mark, Placed
from gec_lsp.checking.workers import CachedWorker, Workers
from gec_lsp.cli.files.changes import Changes, Staged
from gec_lsp.cli.files.fixes import ROUNDS, best_fixes
from gec_lsp.cli.files.inputs import STDIN, Source
from gec_lsp.cli.reports.formats import Checked
from gec_lsp.cli.reports.output import Output
from gec_lsp.cli.run.baselines import Baselines
from gec_lsp.config.configuration import Configuration, configure
from gec_lsp.config.latex_project import with_project
from gec_lsp.config.sources import Layer
from gec_lsp.core.codes import SKIPPED
from gec_lsp.core.errors import CheckError
from gec_lsp.core.languages import Language
from gec_lsp.core.progress import CHECKING, Report
from gec_lsp.core.text import LineIndex, Span
from gec_lsp.core.text import replace as replace_text
from gec_lsp.prose.formats.jupyter import cell_starts
from gec_lsp.prose.unread import unread


class Model(NamedTuple):
    language: Language
    pack: str
    worker: CachedWorker


class FileChecker:
    """A model that fails gets one line and is not tried again. The other language goes on."""

    def __init__(
        self,
        flags: Layer,
        output: Output,
        workers: Workers,
        baselines: Baselines,
        changes: Changes | None,
    ) -> None:
        self._flags, self._output = flags, output
        self._baselines, self._changes = baselines, changes
        self._workers = workers
        self._failed: set[tuple[Language, str]] = set()

    def configuration(self, path: str) -> Configuration:
        configuration = configure(Path.cwd() if path == STDIN else Path(path), self._flags)
        self._output.warn_once(configuration.warnings)
        for error in configuration.errors:
            self._output.fail(error, run_level=True)
        return configuration

    def is_ready(self, paths: Iterable[str]) -> bool:
        """It returns whether all their settings and baselines are readable, and reports any not."""
        for path in paths:
            self._baselines.of(self.configuration(path))
        return not self._output.run_failed

    def unchecked(self, source: Source, format: str) -> list[tuple[Model, list[str]]]:
        """It returns the sentences that `examine` would have to send."""
        check, configuration, _ = self._begin(source, format)
        settings = configuration.settings
        return [
            (Model(x, settings.pack(x), self._workers.of(x, settings)), texts)
            for x, texts in check.waiting.items()
        ]

    def prefetch(self, model: Model, texts: list[str]) -> None:
        """It checks the sentences now, so that `examine` finds them in the cache."""
        try:
            model.worker.correct(texts, lambda message, done: None)
        except CheckError as error:
            self._give_up(model.language, model.pack, error)

    def examine(self, source: Source, format: str, report: Report) -> Checked:
        check, configuration, is_changed = self._begin(source, format)
        settings = configuration.settings
        lines = LineIndex(source.text)
        place = Checked(source.path, lines, [], settings.severity).where
        self._output.warn_once(f"{place(x.finding)}: {x.finding.message}" for x in check.warnings)
        self._output.unread[source.path, isinstance(source, Staged)] = [
            (cause, f"{source.path}:{lines.locate(span.start)[0] + 1}")
            for span, cause in unread(source.text, format, check.options, check.outline)
            if is_changed(span)
        ]
        self._finish(check, configuration, report)
        # If a mistake has been copied, its entry in the baseline goes to the one that was there.
        marks = sorted(check.marks(), key=lambda mark: is_changed(mark.sentence))
        marks = self._not_in_baseline(source.path, marks, check, configuration)
        marks = sorted((x for x in marks if is_changed(x.sentence)), key=lambda x: x.finding.start)
        if self._baselines.recorded is not None:
            exposed = self._exposed(source, format, check.marks(), report)
            self._baselines.recorded.expect(Path(source.path), exposed)
        keys = {mark.finding: mark.key for mark in marks}
        cells = cell_starts(source.text) if format == "jupyter" and keys else ()
        return Checked(source.path, lines, list(keys), settings.severity, keys, cells)

    def _finish(self, check: DocumentCheck, configuration: Configuration, report: Report) -> None:
        while check.remaining:
            language = check.language
            try:
                check.advance(report)
            except CheckError as error:
                self._give_up(language, configuration.settings.pack(language), error)
            report(CHECKING, 1 - check.remaining / check.total)

    def _exposed(
        self, source: Source, format: str, marks: list[Mark], report: Report
    ) -> Iterator[list[Placed]]:
        """It yields the findings that the text would have after each round of all its fixes."""
        for _ in range(ROUNDS - 1):
            if not (changes := best_fixes([x.finding for x in marks if x.finding.replacements])):
                return
            source = replace(source, text=replace_text(source.text, changes))
            check, configuration, _ = self._begin(source, format)
            self._finish(check, configuration, report)
            marks = check.marks()
            yield list(check.recordable(marks))

    def _begin(
        self, source: Source, format: str
    ) -> tuple[DocumentCheck, Configuration, Callable[[Span], bool]]:
        configuration = with_project(self.configuration(source.path).validated(), Path(source.path))
        settings = configuration.settings
        failed = [x for x in settings.languages if (x, settings.pack(x)) in self._failed]
        changes, reading = self._changes, configuration.parse_options
        is_changed = changes.change_filter(source, format, reading) if changes else lambda _: True
        check = DocumentCheck(
            self._workers, source.text, format, configuration, only=is_changed, failed=failed
        )
        return check, configuration, is_changed

    def _give_up(self, language: Language, pack: str, error: CheckError) -> None:
        self._failed.add((language, pack))
        self._output.fail(str(error), run_level=True)

    def _not_in_baseline(
        self, path: str, marks: list[Mark], check: DocumentCheck, configuration: Configuration
    ) -> list[Mark]:
        if (baseline := self._baselines.of(configuration)) is None:
            return marks
        mistakes = list(check.recordable(marks))
        new = baseline.new(Path(path), mistakes, (text for _, text in check.outline))
        skipped = [x for x in marks if x.finding.code == SKIPPED]
        return skipped if baseline is self._baselines.recorded else skipped + new

    def close(self) -> None:
        self._workers.close()
