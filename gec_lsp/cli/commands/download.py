"""`gec-lsp download`: making this machine ready to go offline."""

import sys
from contextlib import closing
from pathlib import Path

import click

from gec_lsp.cli import options
from gec_lsp.cli.reports.formats import printable
from gec_lsp.cli.reports.output import COULD_NOT_CHECK
from gec_lsp.cli.reports.progress import progress
from gec_lsp.config.configuration import configure
from gec_lsp.config.settings import Settings
from gec_lsp.core.errors import CheckError
from gec_lsp.core.languages import LANGUAGES, Language
from gec_lsp.packs.manifest import find_pack
from gec_lsp.worker.client import Worker


def try_model(language: Language, settings: Settings) -> str:
    """It runs a sentence through the model, past the cache, and returns the device used."""
    pack = find_pack(settings.pack(language), language)
    with closing(Worker(settings.device, settings.worker_command)) as worker, progress() as report:
        worker.correct(pack, [LANGUAGES[language].sample], report)
        return worker.device or "unknown"


@click.command()
@options.settings(*options.MODEL_SETTINGS)
def download(**given: object) -> None:
    """Fetch and build the models, so that this machine can go offline."""
    configuration = configure(Path.cwd(), options.layer(given)).validated()
    for problem in configuration.warnings:
        click.echo(printable(f"gec-lsp: {problem}"), err=True)
    settings, failed = configuration.settings, False
    for language in dict.fromkeys(settings.languages):
        name = f"{LANGUAGES[language].name} ({settings.pack(language)})"
        try:
            try_model(language, settings)
        except CheckError as error:
            click.echo(printable(f"gec-lsp: {name}: {error}"), err=True)
            failed = True
        else:
            click.echo(printable(f"{name} is ready."))
    sys.exit(COULD_NOT_CHECK if failed else 0)
