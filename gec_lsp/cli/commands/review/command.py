"""The command, and its dialogue."""

import os
import sys
from collections import Counter
from contextlib import closing, suppress

import click
from rich.console import Console
from rich.text import Text

from gec_lsp.checking.workers import Workers
from gec_lsp.cli import options
from gec_lsp.cli.commands.review import rewording, screen
from gec_lsp.cli.commands.review.session import Prompt, Session
from gec_lsp.cli.files.changes import Changes
from gec_lsp.cli.files.inputs import STDIN
from gec_lsp.cli.files.targets import find_targets
from gec_lsp.cli.reports.formats import printable
from gec_lsp.cli.reports.output import Output
from gec_lsp.cli.run.baselines import Baselines
from gec_lsp.cli.run.file_checker import FileChecker
from gec_lsp.config.dictionary import words_to_add
from gec_lsp.core.errors import CheckError
from gec_lsp.core.languages import is_unspaced


@click.command()
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@options.changed
@options.since
@options.no_baseline
@options.input_format
@options.encoding
@options.settings()
@options.workers
def review(
    paths: tuple[str, ...],
    changed: bool,
    since: str | None,
    no_baseline: bool,
    input_format: str | None,
    encoding: str | None,
    workers: Workers,
    **settings: object,
) -> None:
    """Go through the findings, and decide on each. PATH is by default the working folder.

    Each decision is saved at once, so quitting or Ctrl-C loses nothing.
    """
    if STDIN in paths or not _is_interactive():
        raise CheckError(
            "review needs files and a terminal: in a script, use check --fix or --diff"
        )
    output, console = Output("text", to_stderr=False), Console(soft_wrap=True, highlight=False)
    changes = Changes(since, encoding) if changed or since is not None else None
    flags = options.layer(settings | {"baseline": ""} if no_baseline else settings)
    with closing(FileChecker(flags, output, workers, Baselines(output), changes)) as file_checker:
        targets = find_targets(
            paths or (".",), input_format, file_checker.configuration, output, changes
        )
        if not file_checker.is_ready(x.path for x in targets.files):
            sys.exit(output.finish())
        session = Session(targets.files, file_checker, output, encoding)
        try:
            while _review_next(session, console):
                console.print()
        finally:
            outcomes = ", ".join(f"{n:,} {x}" for x, n in Counter(session.state.outcomes).items())
            is_done = session.state.file == len(targets.files)
            click.echo(f"{outcomes or ('No findings' if is_done else 'Nothing was changed')}.")
    targets.report_skipped(output)
    sys.exit(output.finish())


def _is_interactive() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def _review_next(session: Session, console: Console) -> bool:
    """It asks for one decision, or offers to undo the last, and returns whether to go on."""
    if prompt := session.prompt():
        return _ask(session, prompt, console)
    if not session.state.outcomes:
        return False
    console.print("No finding is left.", screen.keys({"u": "undo", "q": "quit"}), sep="\n")
    if _key() != "u":
        return False
    try:
        session.undo()
        console.print(Text("Undone.", "dim"))
    except CheckError as error:
        session.output.fail(f"not done: {error}")
    return True


def _ask(session: Session, prompt: Prompt, console: Console) -> bool:
    """It returns whether to go on."""
    finding = prompt.finding
    words = words_to_add(finding.code, prompt.source.text, prompt.span)
    labels = {"y": "accept", "e": "edit", "n": "skip", "i": "ignore", "w": "add word"}
    labels |= {"a": "all alike", "u": "undo", "q": "quit", "?": "help"}
    unusable = "w" * (not words) + "ya" * (not finding.replacements)
    labels = {key: label for key, label in labels.items() if key not in unusable}
    choices = dict(zip("123456789", finding.replacements, strict=False))
    choices |= {"y": choices["1"]} if choices else {}
    console.print(*screen.shown(prompt), screen.keys(labels), sep="\n")
    while (key := _key()) not in labels and key not in choices:
        pass

    def say(line: str) -> None:
        console.print(Text(printable(line), "dim"))

    try:
        if key in choices:
            session.fix(prompt, [(prompt.span, choices[key])])
            say("Accepted.")
        elif key == "a":
            session.fix_all_alike(prompt)
            say(f"Accepted, as the other {'safe ' * finding.safe}fixes of {finding.code} will be.")
        elif key == "e":
            text, sentence = prompt.source.text, prompt.sentence
            old = printable(rewording.shown(text, sentence))
            new = _line("The sentence (unchanged to go back): ", old).strip()
            if new not in ("", old):
                session.fix(prompt, rewording.reworded(text, sentence, new))
        elif key == "w":
            word = words[0]
            if is_unspaced(finding.code):  # Only the writer knows where the word ends.
                word = _line(f"The whole word ({word}): ").strip() or word
            say(f"Added ‘{word}’ to {os.path.relpath(session.add_word(prompt, word))}.")
        elif key == "i":
            say(f"Ignored, in {os.path.relpath(session.ignore(prompt))}.")
        elif key == "n":
            session.skip(prompt)
            say("Skipped.")
        elif key == "u":
            say("Undone." if session.undo() else "There is nothing to undo.")
        elif key == "?":
            click.echo(screen.HELP)
    except CheckError as error:
        session.output.fail(f"{prompt.source.path}: not done: {error}")
    return key != "q"


def _key() -> str:
    try:
        return click.getchar().strip().lower()
    except EOFError:  # Ctrl-D
        return "q"


def _line(prompt: str, given: str = "") -> str:
    with suppress(ImportError):  # Windows has none, but its console edits lines itself.
        import readline  # It lets `input` start with a text, and move over wide characters.

        readline.set_startup_hook(lambda: readline.insert_text(given))
    try:
        return printable(input(printable(prompt)))
    except EOFError:
        return ""
