"""What the commands that make and score packs have in common."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import get_args

import click

from gec_lsp.cli.options import F
from gec_lsp.core.errors import CheckError
from gec_lsp.core.languages import Language


def data(*, required: bool = True) -> Callable[[F], F]:
    return click.option(
        "--data",
        type=click.Path(exists=True, file_okay=False, path_type=Path),
        multiple=True,
        required=required,
        help="A folder that holds unpacked corpora. May be repeated.",
    )


language = click.option(
    "--language", type=click.Choice(get_args(Language)), default="en", show_default=True
)
sample = click.option(
    "--sample",
    type=click.IntRange(min=1),
    default=1000,
    show_default=True,
    help="How many sentences to draw from each kind of clean prose, and pairs from BLiMP.",
)


@contextmanager
def train_extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise CheckError(
            f"{error.name} is missing: install gec-lsp with its [train] extra"
        ) from error
