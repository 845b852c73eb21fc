"""`gec-lsp check`."""

import shutil
import sys
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

import click

from gec_lsp.checking.workers import Workers
from gec_lsp.cli import options
from gec_lsp.cli.files import fixes, inputs
from gec_lsp.cli.files.changes import changes_to_check
from gec_lsp.cli.files.fixes import FixResult
from gec_lsp.cli.files.inputs import STDIN, Source
from gec_lsp.cli.files.patches import patch, readable_patch
from gec_lsp.cli.files.targets import find_targets
from gec_lsp.cli.reports.formats import Checked
from gec_lsp.cli.reports.output import STYLES, Output
from gec_lsp.cli.reports.progress import FileProgress
from gec_lsp.cli.run.baselines import Baselines
from gec_lsp.cli.run.file_checker import FileChecker
from gec_lsp.cli.run.read_ahead import read_ahead
from gec_lsp.cli.run.staged import check_staged
from gec_lsp.core.atomic_write import save
from gec_lsp.core.errors import CheckError
from gec_lsp.core.text import counted


@click.command()
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@click.option("--format", "style", type=click.Choice(STYLES), default="text", show_default=True)
@click.option("--diff", is_flag=True, help="Print the safe fixes as a patch.")
@click.option("--fix", is_flag=True, help="Make the safe fixes, and report what remains.")
@click.option(
    "--unsafe-fixes", is_flag=True, help="With --fix or --diff, take the other fixes too."
)
@click.option("--statistics", is_flag=True, help="Count the findings of each code.")
@click.option("--exit-zero", is_flag=True, help="Exit with 0 even if there are findings.")
@options.changed
@options.since
@click.option(
    "--write-baseline",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Record the findings in FILE, for --baseline.",
)
@click.option("--prune-baseline", is_flag=True, help="Remove what is mended from the baseline.")
@options.no_baseline
@options.input_format
@options.encoding
@options.settings()
@options.workers
def check(
    paths: tuple[str, ...],
    style: str,
    diff: bool,
    fix: bool,
    unsafe_fixes: bool,
    statistics: bool,
    exit_zero: bool,
    changed: bool,
    since: str | None,
    write_baseline: Path | None,
    prune_baseline: bool,
    no_baseline: bool,
    input_format: str | None,
    encoding: str | None,
    workers: Workers,
    **settings: object,
) -> None:
    """Check files, folders, or standard input (-). PATH is by default the working folder.

    The exit status is 0 if all is clean, 1 if there are findings, and 2 if something could not be
    checked.
    """
    changes = changes_to_check(changed, since, paths, encoding)
    writes = "--write-baseline" if write_baseline else "--prune-baseline" * prune_baseline
    paths = paths or (".",)
    if diff and fix:
        raise click.UsageError("--diff changes no file, so it cannot go with --fix.")
    if unsafe_fixes and not (diff or fix):
        raise click.UsageError("--unsafe-fixes goes with --fix or --diff.")
    piped = fix and STDIN in paths
    if piped and len(paths) > 1:
        raise click.UsageError("--fix prints the fixed standard input, so give no other path.")
    if (diff or piped) and style != "text":
        raise click.UsageError(f"The fixes take standard output, so drop --format {style}.")
    if changes and STDIN in paths:
        raise click.UsageError("Standard input has no history, so drop --changed and --since.")
    if writes and (changes or STDIN in paths):
        raise click.UsageError(f"{writes} needs whole files: not --changed, --since or -.")
    if write_baseline and (diff or fix):
        raise click.UsageError("--write-baseline reports nothing, so there is nothing to fix.")

    output = Output(style, to_stderr=diff or piped, statistics=statistics)
    baselines = Baselines(output, write_baseline)
    flags = options.layer(settings | {"baseline": ""} if no_baseline else settings)
    with closing(FileChecker(flags, output, workers, baselines, changes)) as file_checker:
        targets = find_targets(paths, input_format, file_checker.configuration, output, changes)
        if not file_checker.is_ready(x.path for x in targets.files):
            if piped:
                shutil.copyfileobj(sys.stdin.buffer, sys.stdout.buffer)
            sys.exit(output.finish())
        progress = FileProgress(len(targets.files))
        withheld = 0

        def examine(index: int, source: Source) -> Checked:
            with progress.of_file(index) as report:
                return file_checker.examine(source, targets.files[index].format, report)

        for index, target in enumerate(read_ahead(targets.files, encoding, file_checker)):
            data, saved = b"", None
            try:
                data = inputs.read(target.path)
                source = inputs.decode(target.path, data, encoding)
                checked = examine(index, source)
                if (diff or fix) and target.why_unfixable and checked.findings:
                    output.fail(f"{target.path}: not fixed: {target.why_unfixable}")
                elif diff or fix:
                    again = partial(examine, index)
                    result = _fix(source, checked, again, output, diff=diff, unsafe=unsafe_fixes)
                    withheld += result.unsafe if result and not unsafe_fixes else 0
                    if result and fix:
                        saved, checked = result.source, result.checked
                    elif checked.findings:  # The baseline goes by a file's last check.
                        checked = again(source)
                output.add(checked)
            except CheckError as error:
                target.fail(error, output)
            if piped:  # Even after a failure: a filter that prints nothing erases a text.
                click.echo(saved.data if saved else data, nl=False)
                if len(data) > inputs.LARGEST:
                    shutil.copyfileobj(sys.stdin.buffer, sys.stdout.buffer)
        if not changes:
            baselines.finish(paths, prune_baseline)
        elif not (diff or fix):  # These are about the working tree alone.
            check_staged(paths, input_format, changes, file_checker, output)
    status = output.finish(exit_zero)
    if withheld:
        output.note(
            f"left {counted(withheld, 'unsafe fix', 'unsafe fixes')}: see each with"
            " `gec-lsp review`, or make them all with --unsafe-fixes"
        )
    targets.report_skipped(output)
    sys.exit(status)


def _fix(
    source: Source,
    checked: Checked,
    examine: Callable[[Source], Checked],
    output: Output,
    *,
    diff: bool,
    unsafe: bool,
) -> FixResult | None:
    """It saves the fixed text or prints its patch, and returns it, or None on failure."""
    try:
        result = fixes.fix_until_stable(source, checked, examine, output, unsafe)
        if result.made and not diff and source.path != STDIN:
            save(Path(source.path), source.data, result.source.data)
    except CheckError as error:
        output.fail(f"{source.path}: not fixed: {error}")
        return None
    if diff:
        show = readable_patch if sys.stdout.isatty() else patch
        click.echo(show(source, result.source, result.changes), nl=False)
    else:
        for made in result.made:
            fixes.report_fixes(made, output)
    return result
