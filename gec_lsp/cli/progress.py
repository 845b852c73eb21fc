"""Progress on standard error: a bar on a terminal, and a line for each task elsewhere."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

from gec_lsp.checker import CHECKING
from gec_lsp.progress import Report


@contextmanager
def progress() -> Iterator[Report]:
    console, said = Console(stderr=True, markup=False, highlight=False), {CHECKING}
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
    with Progress(
        *columns,
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=not console.is_terminal,
    ) as bar:
        task = bar.add_task("", total=1, visible=False)

        def report(message: str, done: float | None) -> None:
            bar.update(task, description=message, completed=done or 0, visible=True)
            if not console.is_terminal and message not in said:
                said.add(message)
                console.print(message)

        yield report
