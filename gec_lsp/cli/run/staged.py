"""Mistakes that the next commit would hold, though the working tree no longer does."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from gec_lsp.cli.files.changes import Changes
from gec_lsp.cli.files.targets import Target
from gec_lsp.cli.reports.output import Output
from gec_lsp.cli.run.file_checker import FileChecker
from gec_lsp.config.configuration import STORE
from gec_lsp.core.errors import CheckError
from gec_lsp.prose.formats.table import format_of

_NOTE = "This is in the staged version: `git add` the file."


def check_staged(
    paths: Sequence[str],
    input_format: str | None,
    changes: Changes,
    file_checker: FileChecker,
    output: Output,
) -> None:
    """It reports the mistakes that only the staged version has, without fixes."""
    named = {Path(x).resolve() for x in paths}
    for file in sorted({x for top in named for x in changes.changed_since_staged(top)}):
        path, known = os.path.relpath(file), format_of(file.name)
        is_wanted = file in named or (known and file.parent.name != STORE)
        if not is_wanted or file_checker.configuration(path).excluded:
            continue
        target = Target(path, input_format or known, file in named)
        try:
            checked = file_checker.examine(changes.staged(path), target.format, lambda *_: None)
        except CheckError as error:
            target.fail(error, output)
            continue
        keys = {
            replace(x, message=f"{x.message} {_NOTE}", replacements=(), safe=False): key
            for x, key in checked.fingerprints.items()
        }
        output.add(checked._replace(findings=list(keys), fingerprints=keys))
