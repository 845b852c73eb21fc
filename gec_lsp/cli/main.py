"""The command group, and the one place where an error becomes a line and an exit status."""

import io
import sys
import traceback

import click

from gec_lsp.cli.commands.ablate import ablate
from gec_lsp.cli.commands.cache import cache
from gec_lsp.cli.commands.check import check
from gec_lsp.cli.commands.doctor import doctor
from gec_lsp.cli.commands.download import download
from gec_lsp.cli.commands.evaluate import evaluate
from gec_lsp.cli.commands.explain import explain
from gec_lsp.cli.commands.init.command import init
from gec_lsp.cli.commands.parse import parse
from gec_lsp.cli.commands.pool import pool
from gec_lsp.cli.commands.review.command import review
from gec_lsp.cli.commands.train import calibrate, train
from gec_lsp.cli.reports.formats import printable
from gec_lsp.cli.reports.output import COULD_NOT_CHECK
from gec_lsp.core.atomic_write import clean_up_on_signals
from gec_lsp.core.errors import CheckError

INTERRUPTED = 130
_FOR_WRITERS = check, review, init, explain, parse
_FOR_MODELS = doctor, download, cache, pool, train, calibrate, evaluate, ablate


@click.group(commands=[*_FOR_WRITERS, *_FOR_MODELS])
@click.version_option(package_name="gec-lsp")
@click.pass_context
def commands(context: click.Context) -> None:
    """Find and fix grammar mistakes, locally."""
    # Not for those that run a model themselves: a handler would have to wait for native code.
    if context.invoked_subcommand in ("check", "review", "init", "serve"):
        clean_up_on_signals()


@commands.command()
@click.option("--stdio", is_flag=True, expose_value=False, help="Accepted and ignored.")
def serve() -> None:
    """Run the language server on standard input and output."""
    from gec_lsp.lsp.server import run  # pygls takes half a second to import.

    run()


@commands.command()
def worker() -> None:
    """Run the models for another gec-lsp, on standard input and output."""
    from gec_lsp.worker.__main__ import main

    main()


def main() -> None:
    for stream, errors in ((sys.stdout, "replace"), (sys.stderr, "backslashreplace")):
        if isinstance(stream, io.TextIOWrapper):
            # A console that lacks a character still gets the report. A pipe or a file gets UTF-8,
            # where Windows would choose a code page.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors=errors)
    try:
        # Left to itself, click ends an interrupted run with 1, which would mean "findings".
        sys.exit(commands(standalone_mode=False))
    except click.ClickException as error:
        error.show()
        sys.exit(COULD_NOT_CHECK)
    except click.Abort:
        sys.exit(INTERRUPTED)
    except (CheckError, OSError) as error:
        click.echo(printable(f"gec-lsp: {error}"), err=True)
        sys.exit(COULD_NOT_CHECK)
    except Exception:  # Python's own status for a crash, 1, would mean "findings".
        traceback.print_exc()
        sys.exit(COULD_NOT_CHECK)
