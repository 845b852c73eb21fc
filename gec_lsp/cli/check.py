"""`gec-lsp check`."""

import io
import sys
from contextlib import closing

import click

from gec_lsp.checker import Check, Corrector
from gec_lsp.cli import inputs, options
from gec_lsp.cli.progress import progress
from gec_lsp.cli.reports import Checked, as_json, as_text, printable
from gec_lsp.errors import CheckError
from gec_lsp.prose.formats import FORMATS, format_of
from gec_lsp.settings import Sensitivity
from gec_lsp.text import LineIndex

FINDINGS, COULD_NOT_CHECK = 1, 2


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@click.option(
    "--format", "style", type=click.Choice(["text", "json"]), default="text", show_default=True
)
@click.option(
    "--input-format",
    type=click.Choice(list(FORMATS)),
    help="By default this comes from a file's name, and is otherwise plaintext.",
)
@options.sensitivity
@options.english_pack
def check(
    paths: tuple[str, ...],
    style: str,
    input_format: str | None,
    sensitivity: Sensitivity,
    english_pack: str,
) -> None:
    """Check files, folders, or standard input (-).

    The exit status is 0 if all is clean, 1 if there are findings, and 2 if something could not be
    checked.
    """
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(
            errors="replace"
        )  # A console that lacks a character still gets the report.
    files, failed = [], False
    with closing(Corrector(english_pack)) as corrector:
        for path in dict.fromkeys(path for argument in paths for path in inputs.expand(argument)):
            try:
                text = inputs.read(path)
                job = Check(corrector, text, input_format or format_of(path) or "plaintext")
            except CheckError as error:
                click.echo(printable(f"gec-lsp: {path}: {error}"), err=True)
                failed = True
                continue
            with progress() as report:
                checked = Checked(path, LineIndex(text), job.finish(report).findings(sensitivity))
            if checked.findings:
                files.append(checked)
                if style == "text":
                    click.echo("\n".join(as_text(checked)))
    if style == "json":
        click.echo(as_json(files))
    sys.exit(COULD_NOT_CHECK if failed else FINDINGS if files else 0)
