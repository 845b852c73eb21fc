"""Gathering the sentences of several files for a pool, which one file seldom has enough to fill."""

import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from gec_lsp.cli.files import inputs
from gec_lsp.cli.files.targets import Target
from gec_lsp.cli.run.file_checker import FileChecker, Model
from gec_lsp.core.errors import CheckError

MAX_FILES = 500  # So that reports keep coming when most sentences are in the cache.


def read_ahead(
    targets: list[Target], encoding: str | None, file_checker: FileChecker
) -> Iterator[Target]:
    """It yields the targets, each once its sentences are cached, if they go to a pool."""
    window: list[Target] = []
    gathered: defaultdict[Model, dict[str, None]] = defaultdict(dict)
    for target in targets:
        window.append(target)
        wanted = len(targets) > 1 and file_checker.configuration(target.path).settings.worker_url
        for model, texts in _unchecked(target, encoding, file_checker) if wanted else ():
            gathered[model] |= dict.fromkeys(texts)
        full = any(len(texts) >= model.worker.batch for model, texts in gathered.items())
        if full or not wanted or len(window) == MAX_FILES or target is targets[-1]:
            for model, found in gathered.items():
                # The rest of a long file is left to its own turn, which shows progress.
                file_checker.prefetch(model, list(found)[: 2 * model.worker.batch])
            yield from window
            window.clear()
            gathered.clear()


def _unchecked(
    target: Target, encoding: str | None, file_checker: FileChecker
) -> list[tuple[Model, list[str]]]:
    """It returns a regular file's uncached sentences. Its errors are reported at its own check."""
    if target.path != inputs.STDIN and os.path.isfile(target.path):  # noqa: PTH113 (it may raise)
        with suppress(CheckError):
            source = inputs.load(target.path, encoding)
            return file_checker.unchecked(source, target.format)
    return []
