"""`gec-lsp doctor`: saying whether this machine is ready."""

import json
import logging
import os
import platform
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from importlib.metadata import version
from logging.handlers import BufferingHandler
from pathlib import Path

import click

from gec_lsp.cli import options
from gec_lsp.cli.commands.download import try_model
from gec_lsp.cli.reports.formats import printable
from gec_lsp.config.configuration import Configuration, configure
from gec_lsp.config.ignored import IGNORED
from gec_lsp.config.settings import Settings
from gec_lsp.config.sources import COMMANDS, PYPROJECT, SETTINGS, Layer, read_file
from gec_lsp.config.user_files import stamp
from gec_lsp.core.errors import CheckError
from gec_lsp.core.folders import cache_folder, user_folder
from gec_lsp.core.languages import LANGUAGES, Language
from gec_lsp.packs.builds import build_of
from gec_lsp.packs.integrity import is_intact
from gec_lsp.packs.manifest import find_pack
from gec_lsp.worker.client import NotDownloadedError
from gec_lsp.worker.gpu import wants_gpu, why_no_gpu


@click.command()
@click.argument("path", type=click.Path(exists=True, path_type=Path), default=".")
@options.settings()
def doctor(path: Path, **given: object) -> None:
    """Show the settings, packs, device and cache in use for PATH, and what is wrong.

    It downloads nothing. The exit status is 1 if something is wrong.
    """
    flags = options.layer(given)
    configuration = configure(path, flags)
    settings, problems = configuration.settings, list(configuration.problems)
    os.environ["HF_HUB_OFFLINE"] = "1"  # For the workers, which inherit it.

    python = f"Python {platform.python_version()} ({sys.executable})"
    click.echo(printable(f"gec-lsp {version('gec-lsp')}, {python}, {platform.platform()}"))
    _section("Files", _files(configuration, path))
    _section("Settings", _settings(configuration, flags))
    for language in dict.fromkeys(settings.languages):
        rows = _pool if settings.worker_url else _model
        _section(LANGUAGES[language].name, rows(language, settings, problems))
    _section("Cache", _cache())
    click.echo("\nProblems" if problems else "\nNothing is wrong.")
    for problem in problems:
        click.echo(printable(f"  {problem}"))
    sys.exit(1 if problems else 0)


def _section(title: str, rows: Iterator[tuple[str, str]]) -> None:
    lines = [printable(f"  {label:<16}{text}") for label, text in rows]
    click.echo("\n".join(["", title, *lines]))


def _files(configuration: Configuration, path: Path) -> Iterator[tuple[str, str]]:
    own = user_folder() / SETTINGS
    yield "user settings", f"{own}{'' if configuration.sources.get(own) else ' (not there)'}"
    yield "project", str(configuration.file or "no settings file")
    for source, found in configuration.sources.items():
        if found and source.name not in (SETTINGS, PYPROJECT):
            yield "ignored" if source.name == IGNORED else "dictionary", str(source)
    if configuration.excluded:
        yield "excluded", str(path)


def _settings(configuration: Configuration, flags: Layer) -> Iterator[tuple[str, str]]:
    """It yields each value as a settings file would have it, and what set it."""
    own, project = user_folder() / SETTINGS, configuration.file
    layers = {
        str(own): configuration.sources.get(own) and read_file(own, frozenset()),
        str(project): project and read_file(project, COMMANDS),
        "a flag": flags,
    }
    for key, value in asdict(configuration.settings).items():
        setters = [name for name, layer in layers.items() if layer and key in layer.values]
        origin = f"  (from {', then '.join(setters)})" if setters else ""
        yield key, json.dumps(value, ensure_ascii=False) + origin


def _model(
    language: Language, settings: Settings, problems: list[str]
) -> Iterator[tuple[str, str]]:
    try:
        yield "pack", str(pack := find_pack(settings.pack(language), language))
        built = None if settings.worker_command else build_of(pack)
        if built and built.exists() and not is_intact(built, thoroughly=True):
            problems.append(f"{built} was found damaged, which makes gec-lsp build it again")
        with _warnings_into(problems):  # A GPU that fails is only a warning, since the CPU works.
            device = try_model(language, settings)
    except CheckError as error:
        if isinstance(error, NotDownloadedError) and not settings.worker_command:
            yield "state", "not downloaded: the first check will do that, or run gec-lsp download"
        else:
            yield "state", "not working"
            problems.append(f"{LANGUAGES[language].name}: {error}")
    else:
        yield "state", "ready"
        yield "device", device + _device_note(device, pack, settings)


def _pool(language: Language, settings: Settings, problems: list[str]) -> Iterator[tuple[str, str]]:
    from gec_lsp.worker.pool_backend import PoolBackend  # Its ssl is slow to import.

    yield "sentences", f"go to the pool at {settings.worker_url}"
    pool = PoolBackend(settings.worker_url, language)
    try:
        pool.correct([LANGUAGES[language].sample], lambda message, done: None)
    except CheckError as error:
        yield "state", "not working"
        if str(error) not in problems:
            problems.append(str(error))
    else:
        assert pool.model
        yield "pack", pool.model.pack
        yield "state", "ready"
        yield "device", pool.model.device


def _device_note(device: str, pack: Path, settings: Settings) -> str:
    if settings.worker_command:
        return f", through {shlex.join(settings.worker_command)}"
    passed_over = (device, settings.device) == ("cpu", "auto") and wants_gpu(pack, "auto")
    return f"  (no GPU: {cause})" if passed_over and (cause := why_no_gpu()) else ""


@contextmanager
def _warnings_into(problems: list[str]) -> Iterator[None]:
    log, handler = logging.getLogger("gec_lsp"), BufferingHandler(capacity=100)
    log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)
        problems += [record.getMessage() for record in handler.buffer]


def _cache() -> Iterator[tuple[str, str]]:
    folder = cache_folder()
    stamps = (stamp(Path(parent, x)) for parent, _, names in os.walk(folder) for x in names)
    yield "folder", str(folder)
    yield "size", f"{sum(x[1] for x in stamps if x) / 1e6:,.0f} MB"
    if base := os.environ.get("GEC_LSP_BASE"):
        yield "base models", f"{base}  (from GEC_LSP_BASE)"
