"""The command, and the two files that it writes."""

import json
import os
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

import click

from gec_lsp.cli import options
from gec_lsp.cli.commands.init.suggested_terms import SuggestedTerm, suggested_terms
from gec_lsp.cli.commands.init.terms import Term, repeated_terms
from gec_lsp.cli.files import inputs
from gec_lsp.cli.files.targets import find_targets
from gec_lsp.cli.reports.formats import printable
from gec_lsp.cli.reports.output import Output
from gec_lsp.cli.reports.progress import FileProgress
from gec_lsp.config.configuration import STORE, configure
from gec_lsp.config.dictionary import DICTIONARY
from gec_lsp.config.latex_project import with_project
from gec_lsp.config.settings import DESCRIPTIONS, Settings
from gec_lsp.config.sources import COMMANDS, SETTINGS
from gec_lsp.core.atomic_write import save
from gec_lsp.core.errors import CheckError
from gec_lsp.core.progress import CHECKING
from gec_lsp.core.text import counted
from gec_lsp.prose.formats.table import sentences

BASELINE = f"{STORE}/baseline.json"
# These are for each user or machine to choose.
_PERSONAL = {*COMMANDS, "check_on", "device", "cache", "idle_minutes"}
_ABOUT_TERMS = """\
# These are what the prose mostly writes. `check --fix` makes their fixes, so read them. One that
# starts with # may be wrong in some sentences."""
_EXAMPLES = {"baseline": BASELINE}


@click.command()
@click.argument(
    "folder", type=click.Path(exists=True, file_okay=False, path_type=Path), default="."
)
@options.encoding
def init(folder: Path, encoding: str | None) -> None:
    """Write a settings file with house terms, and a dictionary. It never overwrites.

    The words come from the prose, and from the files of cspell, codespell, typos, Vale, Harper and
    LTeX. No model is needed.
    """
    from gec_lsp.cli.commands.init.word_lists import word_lists  # Its parsers are slow to import.

    output, configuration = Output("text", to_stderr=False), configure(folder).validated()
    lists, forbidden = word_lists(folder, lambda line: output.note(line, "warning"))
    prose = set(_prose(folder, encoding, output))
    known = {x.word for x in configuration.settings.terms}
    house = [x for x in suggested_terms(prose) if x.word not in known]
    # The dictionary must not accept what a house term rules out, as `rviz` would `Rviz`.
    right = {x.replacement.lower(): x.replacement for x in house if x.is_sure}
    wrong = {x.word for x in house if x.is_sure}
    terms = [x._replace(word=right.get(x.word.lower(), x.word)) for x in repeated_terms(prose)]
    terms = [x for x in terms if x.word not in wrong]
    lists, terms = _without(configuration.words | forbidden, lists, terms)

    # A new file would take the place of the one that applies, even of one in a folder above.
    if configuration.file or os.path.lexists(folder / SETTINGS):
        name = os.path.relpath(configuration.file or folder / SETTINGS)
        _say(f"Left {name} as it is." + " You may want to add these:" * bool(house))
        click.echo(_house_terms(house) + "\n" if house else "", nl=False)
    else:
        _write(folder / SETTINGS, _settings(house))
        sure = sum(x.is_sure for x in house)
        with_terms = f", with {counted(sure, 'house term')}" if sure else ""
        _say(f"Wrote {folder / SETTINGS}{with_terms}.")

    path, words = folder / STORE / DICTIONARY, "".join(_dictionary(lists, terms))
    if os.path.lexists(path):
        _say(f"Left {path} as it is." + " You may want to add these:" * bool(words))
        click.echo(words, nl=False)
    else:
        _write(path, "# Accepted words, one on each line. A comment starts with #.\n" + words)
        parts = [f"{counted(len(words), 'word')} from {name}" for name, words in lists.items()]
        parts.append(counted(sum(not x.resembles for x in terms), "repeated term"))
        _say(f"Wrote {path}, with {', '.join(parts)}. Read it, and delete any mistakes.")
    if not configuration.settings.baseline:
        _say("To fail only on new findings, record today's, and then set `baseline`:")
        _say(f"  gec-lsp check --write-baseline {BASELINE}")


def _say(line: str) -> None:
    click.echo(printable(line))


def _write(path: Path, text: str) -> None:
    try:
        save(path, None, text.encode())
    except CheckError as error:
        raise CheckError(f"cannot write {path}: {error}") from error


def _prose(folder: Path, encoding: str | None, output: Output) -> Iterator[str]:
    targets = find_targets([str(folder)], None, lambda name: configure(Path(name)), output).files
    progress = FileProgress(len(targets))
    for index, target in enumerate(targets):
        try:
            with progress.of_file(index) as report:
                report(CHECKING, 0)
                path = Path(target.path)
                reading = with_project(configure(path).validated(), path).parse_options
                text = inputs.load(target.path, encoding).text
                yield from (sentence.text for sentence in sentences(text, target.format, reading))
        except CheckError as error:
            target.fail(error, output)


def _without(
    accepted: frozenset[str], lists: Mapping[str, Sequence[str]], terms: Sequence[Term]
) -> tuple[dict[str, list[str]], list[Term]]:
    """It returns the lists and the terms with each word once, less those already accepted."""
    seen = set(accepted)

    def is_new(word: str) -> bool:
        is_seen = word in seen or word.lower() in seen
        seen.add(word)
        return not is_seen

    new = {name: list(filter(is_new, sorted(words, reverse=True))) for name, words in lists.items()}
    lists_left = {name: sorted(words, key=str.lower) for name, words in new.items() if words}
    return lists_left, [term for term in terms if is_new(term.word)]


def _dictionary(lists: Mapping[str, Sequence[str]], terms: Sequence[Term]) -> Iterator[str]:
    sections = {f"From {printable(name)}": words for name, words in lists.items()}
    sections["Terms that the prose repeats. Delete any that is a mistake"] = [
        f"{x.word}  # {x.uses:,} times" for x in terms if not x.resembles
    ]
    sections["These may be mistakes. Take the # from any that is a term"] = [
        f"# {x.word}  # {x.uses:,} times, and like ‘{x.resembles}’" for x in terms if x.resembles
    ]
    for heading, lines in sections.items():
        if lines:
            yield "".join(f"{line}\n" for line in ("", f"# {heading}.", *lines))


def _house_terms(house: Sequence[SuggestedTerm]) -> str:
    return "\n".join(["terms = [", *map(str, house), "]"])


def _settings(house: Sequence[SuggestedTerm]) -> str:
    """It returns the settings file. All but the terms is commented out, so defaults still apply."""
    parts = ["# Settings for gec-lsp. To change one, take the # from its line."]
    for name, default in asdict(Settings()).items():
        if name not in _PERSONAL:
            about = textwrap.fill(
                DESCRIPTIONS[name], 88, initial_indent="# ", subsequent_indent="# "
            )
            line = f"# {name} = {json.dumps(_EXAMPLES.get(name, default))}"
            if name == "terms" and house:
                line = f"{_ABOUT_TERMS}\n{_house_terms(house)}"
            parts.append(f"{about}\n{line}")
    return "\n\n".join(parts) + "\n"
