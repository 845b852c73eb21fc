"""All that governs the check of one file, gathered from the user's folder and the file's project.

configuration = configure(path, flags(sensitivity="high"))
DocumentCheck(workers, text, format, configuration).finish(report).findings()
"""

import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

from gec_lsp.config import user_files
from gec_lsp.config.dictionary import DICTIONARY, read_words
from gec_lsp.config.ignored import IGNORED, read_ignored
from gec_lsp.config.settings import Settings
from gec_lsp.config.sources import COMMANDS, PATHS, PYPROJECT, SETTINGS, Layer, read_file
from gec_lsp.core.codes import selector_error
from gec_lsp.core.errors import CheckError
from gec_lsp.core.folders import user_folder
from gec_lsp.prose.options import Definition, Options

# The folder in a project that holds its dictionary and its ignored findings.
STORE = ".gec-lsp"
# A later layer adds to these lists, and to any table. It replaces any other setting.
CUMULATIVE = ("ignore", "exclude", "dictionaries", "terms", "skip_patterns", "overrides")


@dataclass(frozen=True)
class Configuration:
    settings: Settings = field(default_factory=Settings)
    words: frozenset[str] = frozenset()
    ignored: frozenset[str] = frozenset()  # The keys of dismissed findings.
    excluded: bool = False
    in_chinese: bool = False  # Whether the reader wants messages in Chinese.
    file: Path | None = None  # The project's settings file.
    errors: tuple[str, ...] = ()  # What could not be read, so that a check would mislead.
    warnings: tuple[str, ...] = ()  # What has no effect, and hides no finding.
    # Every file that it came from, or would have if it were there.
    sources: Mapping[Path, user_files.Stamp] = field(default_factory=dict, compare=False)
    # As in `Options`. Only `latex_project.with_project` fills these in.
    latex_definitions: tuple[Definition, ...] = ()
    latex_preamble: bool = False

    @property
    def parse_options(self) -> Options:
        return replace(
            self.settings.parse_options,
            latex_definitions=self.latex_definitions,
            latex_preamble=self.latex_preamble,
        )

    @property
    def problems(self) -> tuple[str, ...]:
        return self.errors + self.warnings

    def validated(self) -> Self:
        """It returns itself, or raises if a part of it could not be read."""
        if self.errors:
            raise CheckError(self.errors[0])
        return self


def configure(
    path: Path | None, *layers: Layer, trusted: bool = True, locale: str | None = None
) -> Configuration:
    """It returns the configuration of a path, which need not exist, or of text with none.

    `layers` come after the user's settings file and the project's. Files are read again only once
    they have changed.
    """
    path = path and Path(os.path.abspath(path))  # noqa: PTH100 (`resolve` would follow links)
    folders = [path, *path.parents] if path else []
    sources: dict[Path, user_files.Stamp] = {}

    def exists(source: Path) -> bool:
        return sources.setdefault(source, user_files.stamp(source)) is not None

    file, own = None, user_folder() / SETTINGS
    refused = COMMANDS if trusted else COMMANDS | PATHS
    for near in (folder / name for folder in folders for name in (SETTINGS, PYPROJECT)):
        if near != own and exists(near) and (layer := _layer(near, sources[near], refused)):
            file, layers = near, (layer, *layers)
            break
    if exists(own) and (layer := _layer(own, sources[own], frozenset())):
        layers = (layer, *layers)
    settings = _layered(tuple(x for layer in layers for x in layer.overridden(path)))

    stores = [user_folder(), *(folder / STORE for folder in folders if trusted)]
    named = [Path(name) for name in settings.dictionaries]
    dictionaries = [*(store / DICTIONARY for store in stores), *named]
    dismissals = [store / IGNORED for store in stores]
    words, unread = _union(read_words, *((x, sources[x]) for x in dictionaries if exists(x)))
    ignored, damaged = _union(read_ignored, *((x, sources[x]) for x in dismissals if exists(x)))
    missing = [f"dictionaries: there is no file {x}" for x in named if not exists(x)]
    problems = [*(x for layer in layers for x in layer.problems), *_unmatched(layers, "select")]
    refusals = [x for layer in layers for x in layer.refusals]
    return Configuration(
        settings,
        words,
        ignored,
        excluded=path is not None and any(layer.excludes(path) for layer in layers),
        in_chinese=is_chinese(locale),
        file=file,
        errors=(*problems, *missing, *unread, *damaged),
        warnings=(*refusals, *_unmatched(layers, "ignore", "sensitivity_by_code")),
        sources=sources,
    )


def is_chinese(locale: str | None) -> bool:
    """It returns whether a locale is a Chinese one. Without one, the environment's counts."""
    named = (locale, *map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG")))
    return next(filter(None, named), "").lower().startswith("zh")


def _layered(layers: tuple[Layer, ...]) -> Settings:
    values: dict[str, Any] = {}
    for layer in layers:
        for key, value in layer.values.items():
            if isinstance(value, Mapping):
                value = {**values.get(key, {}), **value}
            values[key] = values.get(key, ()) + value if key in CUMULATIVE else value
    return Settings(**values)


def _unmatched(layers: tuple[Layer, ...], *keys: str) -> Iterator[str]:
    """It yields a message for each selector that covers no code and no layer's house term."""
    tables = [
        (layer.origin, values)
        for layer in layers
        for values in (layer.values, *(x.values for x in layer.values.get("overrides", ())))
    ]
    terms = [term.code for _, values in tables for term in values.get("terms", ())]
    for origin, values in tables:
        for key in keys:
            for problem in filter(None, (selector_error(x, terms) for x in values.get(key, ()))):
                yield ": ".join(filter(None, (origin, key, problem)))


@lru_cache(maxsize=256)
def _layer(path: Path, stamp: user_files.Stamp, refused: frozenset[str]) -> Layer | None:
    return read_file(path, refused)


@lru_cache(maxsize=16)
def _union(
    read: Callable[[Path], frozenset[str]], *files: tuple[Path, user_files.Stamp]
) -> tuple[frozenset[str], tuple[str, ...]]:
    """It returns all the files' entries, and a message for each file that could not be read."""
    entries, problems = set[str](), []
    for path, _ in files:
        try:
            entries |= read(path)
        except CheckError as error:
            problems.append(str(error))
    return frozenset(entries), tuple(problems)
