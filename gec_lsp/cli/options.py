"""Options that several commands take."""

import click

from gec_lsp.settings import SENSITIVITIES, Settings

SENSITIVITY = click.Choice(SENSITIVITIES)

sensitivity = click.option(
    "--sensitivity",
    type=SENSITIVITY,
    default=Settings.sensitivity,
    show_default=True,
    help="Higher finds more mistakes, and raises more false alarms.",
)
english_pack = click.option(
    "--english-pack",
    default=Settings.english_pack,
    show_default=True,
    metavar="PACK",
    help="A shipped pack's name, or a pack's folder.",
)
