"""The project's baseline, so that the editor and CI agree on which findings are new."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from gec_lsp.checking.baseline import Baseline
from gec_lsp.checking.document import Placed
from gec_lsp.config.configuration import Configuration
from gec_lsp.config.user_files import Stamp, stamp
from gec_lsp.core.errors import CheckError


def with_baseline(configuration: Configuration) -> Configuration:
    """It returns the configuration with the baseline as a source, or as an error if unreadable."""
    if not (name := configuration.settings.baseline):
        return configuration
    sources = {**configuration.sources, Path(name): stamp(Path(name))}
    found = _read(name, sources[Path(name)])
    errors = (*configuration.errors, found) if isinstance(found, str) else configuration.errors
    return replace(configuration, sources=sources, errors=errors)


def recorded_among(
    marks: Iterable[Placed], path: Path | None, configuration: Configuration, taken: list[Placed]
) -> list[Placed]:
    """It returns those that the baseline has, once a notebook's other cells have `taken` theirs."""
    if not (path and (name := configuration.settings.baseline)):
        return []
    if isinstance(baseline := _read(name, configuration.sources[Path(name)]), str):
        return []
    own = list(marks)
    # By identity, since two cells may have equal marks.
    new = set(map(id, baseline.fresh_copy().new(path, taken + own)))
    return [x for x in own if id(x[0]) not in new]


@lru_cache(maxsize=4)
def _read(name: str, known: Stamp) -> Baseline | str:
    """It returns the baseline, or why it cannot be read."""
    if not known:
        return f"there is no baseline {name}: make it with gec-lsp check --write-baseline"
    try:
        return Baseline(Path(name))
    except CheckError as error:
        return str(error)
