"""The files below a folder, less those that Git ignores."""

import contextlib
import os
from collections.abc import Callable, Iterator
from pathlib import Path

from pathspec import GitIgnoreSpec

# Each file of patterns with the folder that they start from, outermost first.
_Rules = tuple[tuple[Path, GitIgnoreSpec], ...]


def walk(
    top: Path, excluded: Callable[[Path], bool], fail: Callable[[str, str], None]
) -> Iterator[Path]:
    """`fail` is told each path that cannot be read, and why. Symbolic links are not followed."""

    def with_rules_of(folder: Path, rules: _Rules) -> _Rules:
        files = [folder / ".gitignore"]
        if os.path.lexists(folder / ".git"):  # A repository inside another keeps its own rules.
            rules, files = (), [folder / ".git" / "info" / "exclude", *files]
        for file in filter(os.path.isfile, files):
            try:
                rules += ((folder, _patterns(file)),)
            except OSError as error:
                fail(str(file), str(error.strerror))
        return rules

    def visit(folder: Path, real: Path, rules: _Rules) -> Iterator[Path]:
        try:
            with os.scandir(folder) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
        except OSError as error:
            fail(str(folder), str(error.strerror))
            return
        rules = with_rules_of(real, rules)
        for entry in entries:
            if entry.is_file(follow_symlinks=False) and not _ignored(real / entry.name, rules):
                yield folder / entry.name
        for entry in entries:
            if (
                entry.is_dir(follow_symlinks=False)
                and not _is_a_tools_folder(folder / entry.name)
                and not _ignored(real / entry.name, rules, "/")
                and not excluded(folder / entry.name)
            ):
                yield from visit(folder / entry.name, real / entry.name, rules)

    real = top.resolve()
    inherited: _Rules = ()
    for parent in _parents_with_rules(real):
        inherited = with_rules_of(parent, inherited)
    # Whoever names an ignored folder wants it checked, whatever the rules above it say.
    if _ignored(real, inherited, "/"):
        inherited = ()
    yield from visit(top, real, inherited)


def _parents_with_rules(folder: Path) -> list[Path]:
    """From the repository's root down; outside a repository, from the working folder down."""
    roots = (x for x in (folder, *folder.parents) if os.path.lexists(x / ".git"))
    root = next(roots, None) or Path.cwd()
    return [parent for parent in reversed(folder.parents) if parent.is_relative_to(root)]


def _patterns(file: Path) -> GitIgnoreSpec:
    patterns = []
    for line in file.read_text("utf-8-sig", "surrogateescape").split("\n"):
        with contextlib.suppress(ValueError):  # Git too passes over a malformed pattern.
            patterns += GitIgnoreSpec.from_lines([line], backend="simple").patterns
    return GitIgnoreSpec(patterns, backend="simple")


def _ignored(path: Path, rules: _Rules, suffix: str = "") -> bool:
    """The innermost file that has a say decides."""
    for folder, patterns in reversed(rules):
        verdict = patterns.check_file(path.relative_to(folder).as_posix() + suffix).include
        if verdict is not None:
            return verdict
    return False


def _is_a_tools_folder(folder: Path) -> bool:
    hidden = folder.name.startswith(".")
    return hidden or folder.name == "node_modules" or os.path.lexists(folder / "pyvenv.cfg")
