"""The project's baseline, so that the editor and CI agree on which findings are new."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from gec_lsp.checking.baseline import Baseline
from gec_lsp.checking.document import DocumentCheck, Mark
from gec_lsp.config.configuration import Configuration
from gec_lsp.config.user_files import Stamp, stamp
from gec_lsp.core.codes import SKIPPED
from gec_lsp.core.errors import CheckError


def with_baseline(configuration: Configuration) -> Configuration:
    """Returns it with the baseline among its sources, and among its errors if it is unreadable."""
    if not (name := configuration.settings.baseline):
        return configuration
    sources = {**configuration.sources, Path(name): stamp(Path(name))}
    found = _read(name, sources[Path(name)])
    errors = (*configuration.errors, found) if isinstance(found, str) else configuration.errors
    return replace(configuration, sources=sources, errors=errors)


def marks_of(check: DocumentCheck, path: Path | None, configuration: Configuration) -> list[Mark]:
    """Returns its marks so far, each of which says whether the baseline has it."""
    marks, name = check.marks(), configuration.settings.baseline
    if not (path and name):
        return marks
    if isinstance(baseline := _read(name, configuration.sources[Path(name)]), str):
        return marks
    mistakes = [(x, check.sentence_of(x)) for x in marks if x.finding.code != SKIPPED]
    recorded = {mark for mark, _ in mistakes} - set(baseline.unused().new(path, mistakes))
    return [x._replace(recorded=True) if x in recorded else x for x in marks]


@lru_cache(maxsize=4)
def _read(name: str, known: Stamp) -> Baseline | str:
    """Returns the baseline, or why it cannot be read."""
    if not known:
        return f"there is no baseline {name}: make it with gec-lsp check --write-baseline"
    try:
        return Baseline(Path(name))
    except CheckError as error:
        return str(error)
