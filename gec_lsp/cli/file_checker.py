"""Checking one file after another, each with the settings of its own project."""

from dataclasses import replace
from pathlib import Path

from gec_lsp.checking.document import DocumentCheck
from gec_lsp.checking.workers import Workers
from gec_lsp.cli.inputs import STDIN, Source
from gec_lsp.cli.output import Output
from gec_lsp.cli.reports import Checked
from gec_lsp.config.configuration import Configuration, configure
from gec_lsp.config.sources import Layer
from gec_lsp.core.errors import CheckError
from gec_lsp.core.languages import Language
from gec_lsp.core.progress import CHECKING, Report
from gec_lsp.core.search import GREEDY, Search
from gec_lsp.core.text import LineIndex


class FileChecker:
    """A model that fails gets one line and is not tried again. The other language goes on."""

    def __init__(self, flags: Layer, output: Output, search: Search = GREEDY) -> None:
        self._flags, self._output = flags, output
        self._workers = Workers(search)
        self._failed: set[tuple[Language, str]] = set()

    def configuration(self, path: str) -> Configuration:
        configuration = configure(Path.cwd() if path == STDIN else Path(path), self._flags)
        self._output.warn_once(configuration.problems)
        return configuration

    def examine(self, source: Source, format: str, report: Report) -> Checked:
        configuration = self.configuration(source.path)
        settings = configuration.settings
        working = tuple(x for x in settings.languages if (x, settings.pack(x)) not in self._failed)
        configuration = replace(configuration, settings=replace(settings, languages=working))
        check = DocumentCheck(self._workers, source.text, format, configuration)
        while check.remaining:
            language = check.language
            try:
                check.advance(report)
            except CheckError as error:
                self._failed.add((language, settings.pack(language)))
                self._output.fail(str(error))
            report(CHECKING, 1 - check.remaining / check.total)
        return Checked(source.path, LineIndex(source.text), check.findings(), settings.severity)

    def close(self) -> None:
        self._workers.close()
