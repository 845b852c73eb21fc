"""The files below a folder, less those that Git ignores."""

import contextlib
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern


class _Rule(NamedTuple):
    start: Path  # The folder that the pattern counts from.
    pattern: GitIgnoreSpecPattern
    folders_only: bool


_Rules = tuple[_Rule, ...]


def walk(top: Path, wanted: Callable[[Path], bool], fail: Callable[[str], None]) -> Iterator[Path]:
    """`fail` gets a line for each path that cannot be read. Symbolic links are not followed."""

    def with_rules_of(folder: Path, rules: _Rules) -> _Rules:
        files = [folder / ".gitignore"]
        if os.path.lexists(folder / ".git"):  # A repository inside another keeps its own rules.
            rules, files = (), [folder / ".git" / "info" / "exclude", *files]
        for file in filter(os.path.isfile, files):
            try:
                rules += tuple(_read_rules(file, folder))
            except OSError as error:
                fail(f"{file}: {error.strerror}")
        return rules

    def visit(folder: Path, real: Path, rules: _Rules) -> Iterator[Path]:
        try:
            with os.scandir(folder) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
        except OSError as error:
            fail(f"{folder}: {error.strerror}")
            return
        rules = with_rules_of(real, rules)
        for entry in entries:
            if (
                entry.is_file(follow_symlinks=False)
                and not _ignored(real / entry.name, rules)
                and wanted(folder / entry.name)
            ):
                yield folder / entry.name
        for entry in entries:
            if (
                entry.is_dir(follow_symlinks=False)
                and not _is_a_tools_folder(folder / entry.name)
                and not _ignored(real / entry.name, rules, is_folder=True)
                and wanted(folder / entry.name)
            ):
                yield from visit(folder / entry.name, real / entry.name, rules)

    real = top.resolve()
    inherited: _Rules = ()
    for parent in _parents_with_rules(real):
        inherited = with_rules_of(parent, inherited)
    # Whoever names an ignored folder wants it checked, whatever the rules above it say.
    if _ignored(real, inherited, is_folder=True):
        inherited = ()
    yield from visit(top, real, inherited)


def _parents_with_rules(folder: Path) -> list[Path]:
    """From the repository's root down; outside a repository, from the working folder down."""
    roots = (x for x in (folder, *folder.parents) if os.path.lexists(x / ".git"))
    root = next(roots, None) or Path.cwd()
    return [parent for parent in reversed(folder.parents) if parent.is_relative_to(root)]


def _read_rules(file: Path, start: Path) -> Iterator[_Rule]:
    for line in file.read_text("utf-8-sig", "surrogateescape").split("\n"):
        folders_only = line.rstrip(" ").endswith("/")
        with contextlib.suppress(ValueError, re.error):  # Git too passes over a malformed pattern.
            pattern = GitIgnoreSpecPattern(line.rstrip(" ")[:-1] if folders_only else line)
            yield _Rule(start, pattern, folders_only)


def _ignored(path: Path, rules: _Rules, is_folder: bool = False) -> bool:
    """As in Git, the last rule that matches the path itself decides.

    pathspec's own verdict also weighs the folders above, and so gets `*` with `!*/` wrong.
    """
    names = {start: path.relative_to(start).as_posix() for start in {x.start for x in rules}}
    for start, pattern, folders_only in reversed(rules):
        if is_folder or not folders_only:
            found = pattern.match_file(names[start])
            if found and not found.match.lastgroup:  # The group marks a match of a folder above.
                return bool(pattern.include)
    return False


def _is_a_tools_folder(folder: Path) -> bool:
    hidden = folder.name.startswith(".")
    return hidden or folder.name == "node_modules" or os.path.lexists(folder / "pyvenv.cfg")
