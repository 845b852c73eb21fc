"""`gec-lsp check`."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import click

from gec_lsp.cli import fixes, inputs, options
from gec_lsp.cli.file_checker import FileChecker
from gec_lsp.cli.inputs import STDIN, BinaryFileError, Source
from gec_lsp.cli.output import STYLES, Output
from gec_lsp.cli.patches import patch, readable_patch
from gec_lsp.cli.progress import FileProgress
from gec_lsp.cli.reports import Checked
from gec_lsp.cli.walking import walk
from gec_lsp.core.atomic_write import save
from gec_lsp.core.errors import CheckError
from gec_lsp.core.search import Search
from gec_lsp.prose.formats.code_names import LANGUAGES
from gec_lsp.prose.formats.table import FORMAT_NAMES, FORMATS, format_of


def _known_format(context: click.Context, option: click.Parameter, name: str | None) -> str | None:
    """Not a `click.Choice`, whose message would list hundreds of programming languages."""
    if name is not None and name not in FORMATS:
        raise click.BadParameter(f"{name!r} is not one of {FORMAT_NAMES}.")
    return name


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@click.option("--format", "style", type=click.Choice(STYLES), default="text", show_default=True)
@click.option("--diff", is_flag=True, help="Print the best fixes as a patch.")
@click.option("--fix", is_flag=True, help="Make the best fixes, and report what remains.")
@click.option(
    "--input-format",
    metavar="FORMAT",
    callback=_known_format,
    help=f"One of {FORMAT_NAMES}. By default it comes from a file's name, or is plaintext.",
)
@options.encoding
@options.settings()
@options.search
def check(
    paths: tuple[str, ...],
    style: str,
    diff: bool,
    fix: bool,
    input_format: str | None,
    encoding: str | None,
    search: Search,
    **settings: object,
) -> None:
    """Check files, folders, or standard input (-).

    The exit status is 0 if all is clean, 1 if there are findings, and 2 if something could not be
    checked.
    """
    if diff and fix:
        raise click.UsageError("--diff changes no file, so it cannot go with --fix.")
    piped = fix and STDIN in paths
    if piped and len(paths) > 1:
        raise click.UsageError("--fix prints the fixed standard input, so give no other path.")
    if (diff or piped) and style != "text":
        raise click.UsageError(f"The fixes take standard output, so drop --format {style}.")

    output = Output(style, aside=diff or piped)
    with closing(FileChecker(options.layer(settings), output, search)) as file_checker:
        files = _once_each(x for argument in paths for x in _expand(argument, file_checker, output))
        progress = FileProgress(len(files))
        for index, path in enumerate(files):
            known = input_format or format_of(path)
            format, data, saved = known or "plaintext", b"", None
            try:
                data = inputs.read(path)
                source = inputs.decode(path, data, encoding)
                with progress.of_file(index) as report:
                    checked = file_checker.examine(source, format, report)
                if (diff or fix) and not known and Path(path).suffix and checked.findings:
                    # It may be data, or hold markup that would be taken for prose.
                    output.fail(f"{path}: not fixed: its format is unknown: give --input-format")
                elif diff:
                    _print_patch(source, checked, output)
                elif fix and (saved := _fix(source, checked, output)):
                    with progress.of_file(index) as report:
                        checked = file_checker.examine(saved, format, report)
                output.add(checked)
            except CheckError as error:
                # A suffix of source code may also be a video's (.ts) or a translation's (.mo).
                is_stray = isinstance(error, BinaryFileError) and format in LANGUAGES
                if path in paths or not is_stray:
                    output.fail(f"{path}: {error}")
            if piped:  # Even after a failure: a filter that prints nothing erases a text.
                click.echo(saved.data if saved else data, nl=False)
                if len(data) > inputs.LARGEST:
                    shutil.copyfileobj(sys.stdin.buffer, sys.stdout.buffer)
    sys.exit(output.finish())


def _expand(argument: str, file_checker: FileChecker, output: Output) -> Iterator[str]:
    """A file as it is named; for a folder, the files below it that have a known format."""

    def wanted(path: Path) -> bool:
        known = format_of(path.name) or _is_folder(path)
        return bool(known) and not file_checker.configuration(str(path)).excluded

    if argument == STDIN:
        yield argument
    elif file_checker.configuration(argument).excluded:
        output.note(f"{argument}: skipped, because of the exclude setting")
    elif _is_folder(argument):
        yield from map(str, walk(Path(argument), wanted, output.fail))
    else:
        yield argument


def _is_folder(path: str | Path) -> bool:
    return os.path.isdir(path)  # noqa: PTH112 (`Path.is_dir` raises where it may not look)


def _once_each(paths: Iterator[str]) -> list[str]:
    """Two names for one file would give two patches, of which only the first applies."""
    first: dict[str, str] = {}
    for path in paths:
        first.setdefault(path if path == STDIN else os.path.realpath(path), path)
    return list(first.values())


def _fitting(source: Source, checked: Checked, output: Output) -> Checked:
    """With only the findings whose best fix can be made."""
    findings = []
    for finding in checked.findings:
        if finding.replacements and fixes.fits(source, finding):
            findings.append(finding)
        elif finding.replacements:
            cause = f"{source.codec} cannot hold ‘{finding.replacements[0]}’"
            output.note(f"{checked.where(finding)}: not fixed: {cause}", "warning")
    return checked._replace(findings=findings)


def _print_patch(source: Source, checked: Checked, output: Output) -> None:
    try:
        new = fixes.fixed(source, _fitting(source, checked, output).findings)
    except CheckError as error:
        output.fail(f"{source.path}: not fixed: {error}")
        return
    click.echo((readable_patch if sys.stdout.isatty() else patch)(source, new), nl=False)


def _fix(source: Source, checked: Checked, output: Output) -> Source | None:
    """The file as it is now, if it was changed."""
    findings = _fitting(source, checked, output).findings
    try:
        new = fixes.fixed(source, findings)
        if findings and source.path != STDIN:
            save(Path(source.path), source.data, new.data)
    except CheckError as error:
        output.fail(f"{source.path}: not fixed: {error}")
        return None
    for finding in findings:  # They are a model's guesses, so the writer should see each.
        change = f"‘{source.text[finding.start : finding.end]}’ to ‘{finding.replacements[0]}’"
        output.note(f"{checked.where(finding)}: changed {change}")
    return new if findings else None
