"""Progress on standard error: a bar on a terminal, and a line for each task elsewhere."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

from gec_lsp.progress import Report, announcer


@contextmanager
def progress() -> Iterator[Report]:
    console = Console(stderr=True, markup=False, highlight=False)
    if not console.is_terminal:
        yield announcer(console.print)
        return
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", total=1, visible=False)
        yield lambda text, done: bar.update(
            task, description=text, completed=done or 0, visible=True
        )
