"""Options that several commands take."""

from collections.abc import Callable, Mapping
from functools import wraps
from pathlib import Path
from typing import Any, Literal, TypeVar, get_args, get_origin, get_type_hints

import click

from gec_lsp.checking.workers import Workers
from gec_lsp.config.settings import DESCRIPTIONS, Settings
from gec_lsp.config.sources import Layer, flags
from gec_lsp.core.edit import SENSITIVITIES
from gec_lsp.core.languages import LANGUAGES
from gec_lsp.core.search import PAPER_BEAM, WIDEST_BEAM, Search
from gec_lsp.prose.formats.table import FORMAT_NAMES, FORMATS

F = TypeVar("F", bound=Callable[..., Any])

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


def _known_format(context: click.Context, option: click.Parameter, name: str | None) -> str | None:
    """It returns a valid format. A `click.Choice` would list hundreds of languages in its error."""
    if name is not None and name not in FORMATS:
        raise click.BadParameter(f"{name!r} is not one of {FORMAT_NAMES}.")
    return name


input_format = click.option(
    "--input-format",
    metavar="FORMAT",
    callback=_known_format,
    help=f"One of {FORMAT_NAMES}. By default it comes from a file's name, or is plaintext.",
)
changed = click.option(
    "--changed", is_flag=True, help="Only the sentences that uncommitted changes touch."
)
since = click.option(
    "--since", metavar="REF", help="Only the sentences that changed since the branch left REF."
)
no_baseline = click.option("--no-baseline", is_flag=True, help="Include the recorded findings.")
english_pack = click.option(
    "--english-pack",
    default=LANGUAGES["en"].default_pack,
    show_default=True,
    metavar="PACK",
    help="A shipped pack's name, or a pack's folder.",
)

_PACKS = [traits.pack_setting for traits in LANGUAGES.values()]
_FLAGS = {
    "languages": "--language",
    **{name: f"--{name.replace('_', '-')}" for name in _PACKS},
    "device": "--device",
    "worker_url": "--worker-url",
    "sensitivity": "--sensitivity",
    "dialect": "--dialect",
    "min_confidence": "--min-confidence",
    "select": "--select",
    "ignore": "--ignore",
    "exclude": "--exclude",
    "dictionaries": "--dictionary",
    "baseline": "--baseline",
    "severity": "--severity",
    "cache": "--cache/--no-cache",
}
_METAVARS = {
    **dict.fromkeys(_PACKS, "PACK"),
    "worker_url": "URL",
    "min_confidence": "NUMBER",
    "select": "CODE",
    "ignore": "CODE",
    "exclude": "PATTERN",
    "dictionaries": "FILE",
    "baseline": "FILE",
}
MODEL_SETTINGS = ("languages", *_PACKS, "device")


def _split(
    context: click.Context, option: click.Parameter, given: tuple[str, ...]
) -> tuple[str, ...]:
    return tuple(code.strip() for codes in given for code in codes.split(","))


def settings(*names: str) -> Callable[[F], F]:
    """It returns a decorator that adds these settings' flags, or all. `layer` reads them."""

    def decorate(command: F) -> F:
        for name in reversed(names or tuple(_FLAGS)):
            kind = get_type_hints(Settings)[name]
            multiple = get_origin(kind) is tuple
            choices = get_args(get_args(kind)[0] if multiple else kind)
            command = click.option(
                _FLAGS[name],
                name,
                type=click.Choice(choices) if choices else float if kind is float else None,
                callback=_split if _METAVARS.get(name) == "CODE" else None,
                default=None,
                multiple=multiple,
                metavar=_METAVARS.get(name),
                help=DESCRIPTIONS[name] + " May be repeated." * multiple,
            )(command)
        return command

    return decorate


def layer(given: Mapping[str, object]) -> Layer:
    """It returns the settings of the flags that were given."""
    return flags(**{name: value for name, value in given.items() if value not in (None, ())})


def search(command: Callable[..., None]) -> Callable[..., None]:
    """It returns the command with a search's flags, which it gets as one argument, `search`."""

    @click.option(
        "--beam",
        type=click.IntRange(1, WIDEST_BEAM),
        metavar="N",
        help=f"The width of the beam search. By default 1, or {PAPER_BEAM} with --rerank.",
    )
    @click.option(
        "--ensemble",
        multiple=True,
        metavar="PACK",
        help="Average the English pack's predictions with this one's. May be repeated.",
    )
    @click.option(
        "--rerank",
        multiple=True,
        metavar="PACK",
        help="A right-to-left pack that re-ranks the beam's corrections. May be repeated.",
    )
    @click.option(
        "--parser",
        type=click.Choice(["pack", "stanza"]),
        help="What parses English. By default the pack's own parser.",
    )
    @click.option(
        "--stanza-models",
        metavar="FOLDER",
        help="Where Stanza's models are, if not in its own folder. Implies --parser stanza.",
    )
    @wraps(command)
    def with_search(
        beam: int | None,
        ensemble: tuple[str, ...],
        rerank: tuple[str, ...],
        parser: Literal["pack", "stanza"] | None,
        stanza_models: str | None,
        **others: object,
    ) -> None:
        beam = beam or (PAPER_BEAM if rerank else 1)
        parser = parser or ("stanza" if stanza_models else "pack")
        folder = stanza_models and str(Path(stanza_models).absolute())
        command(search=Search(beam, ensemble, rerank, parser, folder), **others)

    return with_search


def workers(command: Callable[..., None]) -> Callable[..., None]:
    """It adds the flags of `search`, and gives the command `workers` that search so."""

    @wraps(command)
    def with_workers(search: Search, **others: object) -> None:
        command(workers=Workers(search, bulk=True), **others)

    return search(with_workers)
