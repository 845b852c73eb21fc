"""From the paths on a command line to the files to check."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from gec_lsp.cli.files.changes import Changes
from gec_lsp.cli.files.inputs import STDIN, BinaryFileError, read
from gec_lsp.cli.files.walking import walk
from gec_lsp.cli.reports.output import Output
from gec_lsp.config.configuration import Configuration
from gec_lsp.config.latex_project import included_files
from gec_lsp.core.errors import CheckError
from gec_lsp.core.text import counted
from gec_lsp.prose.formats.code_names import LANGUAGES
from gec_lsp.prose.formats.table import format_of

_KINDS_NAMED = 10


class Target(NamedTuple):
    path: str
    known_format: str | None  # Its format, if that is known.
    is_named: bool  # On the command line, and not found in a folder.

    @property
    def format(self) -> str:
        return self.known_format or "plaintext"

    @property
    def why_unfixable(self) -> str | None:
        """It returns why it must not be changed, if it may be data or hold unknown markup."""
        is_unknown = not self.known_format and Path(self.path).suffix
        return "its format is unknown: give --input-format" if is_unknown else None

    def fail(self, error: CheckError, output: Output) -> None:
        # A suffix of source code may also be a video's (.ts) or a translation's (.mo), and
        # gettext's may be PowerPoint's (.pot).
        is_stray = isinstance(error, BinaryFileError) and self.format in (*LANGUAGES, "gettext")
        if self.is_named or not is_stray:
            output.fail(f"{self.path}: {error}")


class Targets(NamedTuple):
    files: list[Target]
    unknown: set[Path]  # The files in folders that were left out for their kind.
    missing_inputs: list[str]  # The LaTeX inputs that were not found, each after its file.

    def report_skipped(self, output: Output) -> None:
        kinds = sorted(Counter(map(_kind, self.unknown)).items(), key=lambda x: (-x[1], x[0]))
        parts = [f"{count} {kind}" for kind, count in kinds[:_KINDS_NAMED]]
        if others := sum(count for _, count in kinds[_KINDS_NAMED:]):
            parts.append(counted(others, "other"))
        if parts:
            files = counted(len(self.unknown), "file")
            output.note(f"left out {files} of no known format: {', '.join(parts)}")
        if self.missing_inputs:
            inputs = counted(len(self.missing_inputs), "LaTeX input")
            names = ", ".join(self.missing_inputs)
            output.note(f"left out {inputs} that the project does not have: {names}", "warning")


def find_targets(
    paths: Sequence[str],
    input_format: str | None,
    configuration: Callable[[str], Configuration],
    output: Output,
    changes: Changes | None = None,
) -> Targets:
    """It returns the named files, and the files of a known format below each named folder.

    A LaTeX file brings those that it includes.
    """
    unknown, missing_inputs = set[Path](), list[str]()

    def wanted(path: Path) -> bool:
        if configuration(str(path)).excluded:
            return False
        if _format(str(path)) or _is_folder(path):
            return True
        if not path.name.startswith("."):  # Nobody expects .gitignore to be checked.
            unknown.add(path.absolute())
        return False

    def expand(argument: str) -> Iterator[str]:
        path = Path(argument)
        if argument == STDIN:
            yield argument
        elif configuration(argument).excluded:
            output.note(f"{argument}: skipped, because of the exclude setting")
        elif _is_folder(path):
            only = changes.files(path) if changes else None
            yield from map(str, walk(path, wanted, output, only))
        elif not changes or not os.path.exists(path) or path.resolve() in changes.files(path):  # noqa: PTH110
            yield argument

    def inputs_of(argument: str) -> Iterator[str]:
        path = Path(argument)
        is_latex = (input_format or format_of(argument)) == "latex" and argument != STDIN
        if is_latex and not _is_folder(path) and not configuration(argument).excluded:
            inputs, missing = included_files(configuration(argument), path)
            shown = str if path.is_absolute() else os.path.relpath
            yield from map(shown, inputs)
            missing_inputs.extend(f"{name!r} in {shown(file)}" for file, name in missing)

    # Two names for one file would give two patches, of which only the first applies.
    first: dict[str, str] = {}
    arguments = dict.fromkeys([*paths, *(x for path in paths for x in inputs_of(path))])
    for name in (x for argument in arguments for x in expand(argument)):
        first.setdefault(name if name == STDIN else os.path.realpath(name), name)
    named = set(paths)
    files = [Target(x, input_format or _format(x), x in named) for x in first.values()]
    unknown = {x for x in unknown if os.path.realpath(x) not in first}
    return Targets(files, unknown, list(dict.fromkeys(missing_inputs)))


def _format(name: str) -> str | None:
    def text() -> str:
        """It returns a regular file's ASCII, in any encoding. A pipe can be read only once."""
        with suppress(CheckError):
            if os.path.isfile(name):  # noqa: PTH113
                return read(name).replace(b"\0", b"").decode("latin-1")
        return ""

    return format_of(name, text=text)


def _is_folder(path: Path) -> bool:
    return os.path.isdir(path)  # noqa: PTH112 (`Path.is_dir` raises where it may not look)


def _kind(path: Path) -> str:
    suffix = path.suffix.lower()
    return "generated" if format_of(f"name{suffix}") else suffix or "with no suffix"
