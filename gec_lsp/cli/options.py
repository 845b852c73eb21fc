"""Options that several commands take."""

import click

from gec_lsp.settings import SENSITIVITIES, Settings

SENSITIVITY = click.Choice(SENSITIVITIES)


def _text_encoding(context: click.Context, option: click.Parameter, name: str | None) -> str | None:
    try:
        if name is not None:
            "a".encode(name)
    except (LookupError, ValueError) as error:
        raise click.BadParameter(f"{name!r} is not an encoding, such as gbk or big5.") from error
    return name


encoding = click.option(
    "--encoding",
    metavar="NAME",
    callback=_text_encoding,
    help="Read every file in this, such as gbk, big5 or windows-1252. Unicode needs none.",
)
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
