"""Progress on standard error: a bar on a terminal, and a line now and then elsewhere."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import click
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

from gec_lsp.core.progress import CHECKING, Report, announcer

# A run that is shorter than this shows no progress.
SECONDS_BEFORE_A_BAR, SECONDS_BETWEEN_LINES = 1.0, 30.0


def _on_a_terminal() -> bool:
    return Console(stderr=True).is_interactive


@contextmanager
def progress() -> Iterator[Report]:
    if not _on_a_terminal():
        yield announcer(lambda line: click.echo(line, err=True))
        return
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
    bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    task = bar.add_task("", total=1)

    def report(text: str, done: float | None) -> None:
        bar.update(task, description=text, completed=done or 0)
        bar.start()

    try:
        yield report
    finally:
        if bar.live.is_started:
            bar.stop()


class FileProgress:
    """Progress through many files. The bar goes between them, so that reports can be printed."""

    def __init__(self, files: int) -> None:
        self._files = files
        self._repeat = 0 if _on_a_terminal() else SECONDS_BETWEEN_LINES
        self._due = time.monotonic() + (self._repeat or SECONDS_BEFORE_A_BAR)

    @contextmanager
    def of_file(self, index: int) -> Iterator[Report]:
        with progress() as show:

            def report(text: str, done: float | None) -> None:
                if text != CHECKING:
                    show(text, done)
                    self._due = time.monotonic() + self._repeat  # A download tells of itself.
                elif time.monotonic() >= self._due:
                    self._due = time.monotonic() + self._repeat
                    text = f"Checking file {index + 1} of {self._files}"
                    done = (index + (done or 0)) / self._files
                    show(f"{text}: {done:.0%} in all" if self._repeat else text, done)

            yield report
