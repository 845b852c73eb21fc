"""The files below a folder, less those that Git ignores and does not track."""

import contextlib
import os
import re
import string
from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from pathlib import Path
from typing import NamedTuple

from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

from gec_lsp.cli.reports.output import Output
from gec_lsp.config.configuration import STORE
from gec_lsp.core.errors import CheckError
from gec_lsp.core.git import NoGitError, git, git_fields, is_repository, repository_of

_LOWERCASE = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)  # Git folds no others.
_Tree = dict[str, "_Tree"]  # The names in a folder, each with those in it.


class _Rule(NamedTuple):
    start: Path  # The folder that the pattern counts from.
    pattern: GitIgnoreSpecPattern
    folders_only: bool


class _Rules(NamedTuple):
    rules: tuple[_Rule, ...] = ()
    ignore_case: bool = False  # If so, the patterns are in lowercase.


def walk(
    top: Path,
    wanted: Callable[[Path], bool],
    output: Output,
    only: Iterable[Path] | None = None,
) -> Iterator[Path]:
    """It yields the wanted files below `top`. It reports what is unreadable, and follows no link.

    `only` are real paths. Only those files count, and only their folders are read.
    """
    allowed = None if only is None else {(x.parent, x.name) for y in only for x in (y, *y.parents)}

    def with_rules_of(folder: Path, above: _Rules) -> _Rules:
        files, (rules, ignore_case) = [folder / ".gitignore"], above
        if is_repository(folder):  # A repository inside another keeps its own rules.
            files.insert(0, folder / ".git" / "info" / "exclude")
            rules, ignore_case = (), _ignores_case(folder)
        for file in filter(os.path.isfile, files):
            try:
                rules += tuple(_read_rules(file, folder, ignore_case))
            except OSError as error:
                output.fail(f"{file}: {error.strerror}")
        return _Rules(rules, ignore_case)

    def visit(folder: Path, real: Path, rules: _Rules | None, tracked: _Tree) -> Iterator[Path]:
        """It yields a folder's wanted files. Without rules, it yields only tracked ones."""
        try:
            with os.scandir(folder) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
        except OSError as error:
            output.fail(f"{folder}: {error.strerror}")
            return
        entries = [x for x in entries if allowed is None or (real, x.name) in allowed]
        rules = rules and with_rules_of(real, rules)
        for entry in entries:
            if (
                entry.is_file(follow_symlinks=False)
                and (entry.name in tracked or (rules and not _ignored(real / entry.name, rules)))
                and wanted(folder / entry.name)
            ):
                yield folder / entry.name
        for name in (x.name for x in entries if x.is_dir(follow_symlinks=False)):
            is_open = rules and not (
                _is_a_tools_folder(folder / name) or _ignored(real / name, rules, is_folder=True)
            )
            if (is_open or name in tracked) and name != STORE and wanted(folder / name):
                inner = real / name
                below = _tracked(inner, output) if is_repository(inner) else tracked.get(name, {})
                yield from visit(folder / name, inner, rules if is_open else None, below)

    real = top.resolve()
    inherited = _Rules()
    for parent in _parents_with_rules(real):
        inherited = with_rules_of(parent, inherited)
    # Whoever names an ignored folder wants it checked, whatever the rules above it say.
    if _ignored(real, inherited, is_folder=True):
        inherited = inherited._replace(rules=())
    yield from visit(top, real, inherited, _tracked(real, output) if repository_of(real) else {})


def _tracked(folder: Path, output: Output) -> _Tree:
    tree: _Tree = {}
    try:
        for name in git_fields(folder, "ls-files", "-z"):
            reduce(lambda branch, part: branch.setdefault(part, {}), name.split("/"), tree)
    except NoGitError:  # A folder can be checked without it.
        pass
    except (CheckError, OSError) as error:
        output.warn_once([f"{folder}: hidden and ignored folders are left out: {error}"])
    return tree


def _parents_with_rules(folder: Path) -> list[Path]:
    """It returns a folder's parents, from the repository's root or else the working folder down."""
    root = repository_of(folder) or Path.cwd()
    return [parent for parent in reversed(folder.parents) if parent.is_relative_to(root)]


def _ignores_case(repository: Path) -> bool:
    try:
        setting = git(repository, "config", "--type=bool", "--default=false", "core.ignoreCase")
    except (CheckError, OSError):  # A folder can be checked without Git.
        return False
    return setting.strip() == b"true"


def _folded(text: str, ignore_case: bool) -> str:
    return text.translate(_LOWERCASE) if ignore_case else text


def _read_rules(file: Path, start: Path, ignore_case: bool) -> Iterator[_Rule]:
    for line in _folded(file.read_text("utf-8-sig", "surrogateescape"), ignore_case).split("\n"):
        folders_only = line.rstrip(" ").endswith("/")
        with contextlib.suppress(ValueError, re.error):  # Git too passes over a malformed pattern.
            pattern = GitIgnoreSpecPattern(line.rstrip(" ")[:-1] if folders_only else line)
            yield _Rule(start, pattern, folders_only)


def _ignored(path: Path, rules: _Rules, is_folder: bool = False) -> bool:
    """It returns whether Git ignores a path: the last rule that matches the path itself decides.

    pathspec's own verdict also weighs the folders above, and so gets `*` with `!*/` wrong.
    """
    starts = {x.start for x in rules.rules}
    names = {x: _folded(path.relative_to(x).as_posix(), rules.ignore_case) for x in starts}
    for start, pattern, folders_only in reversed(rules.rules):
        if is_folder or not folders_only:
            found = pattern.match_file(names[start])
            if found and not found.match.lastgroup:  # The group marks a match of a folder above.
                return bool(pattern.include)
    return False


def _is_a_tools_folder(folder: Path) -> bool:
    hidden = folder.name.startswith(".") and folder.name not in (".github", ".gitlab")
    return hidden or folder.name == "node_modules" or os.path.lexists(folder / "pyvenv.cfg")
