"""The LaTeX project around a file: its root, the files that it includes, and their macros."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from gec_lsp.config import user_files
from gec_lsp.config.configuration import Configuration
from gec_lsp.core.decoding import decode
from gec_lsp.core.git import is_repository, repository_of
from gec_lsp.core.text import LINE_END
from gec_lsp.prose.formats import latex_commands as commands
from gec_lsp.prose.formats.latex_declarations import Body, Declaration, Input, declarations
from gec_lsp.prose.formats.table import format_of
from gec_lsp.prose.options import Definition

# A root is sought among so many files, in the file's own folder and in so many above it.
MAX_CANDIDATES, FOLDERS_ABOVE = 200, 3
_LARGEST = 5_000_000  # bytes
# Besides documents, these may hold definitions. Other files are pictures or data.
_STYLES = {".sty", ".cls", ".def", ".inc"}
_ROOT = re.compile(
    r"^%\s*+!\s*+TEX\s++root\s*+=(.*)|^\s*+\\documentclass\[(.*?)\]\{subfiles\}",
    re.IGNORECASE | re.MULTILINE,
)
_OPTIONAL = {"InputIfFileExists", *commands.PACKAGES}
_COMMAND = re.compile(r"\\([A-Za-z@]+)(?:\{\}| *)")


class _File(NamedTuple):
    declarations: tuple[Declaration, ...] = ()
    root: str = ""  # As it names it.


@dataclass
class _Project:
    """All paths are real ones."""

    definitions: list[Definition] = field(default_factory=list)
    # Each file in the order of reading, with the one that takes it in.
    parents: dict[Path, Path | None] = field(default_factory=dict)
    known_at_end: dict[Path, int] = field(default_factory=dict)  # How many of the definitions.
    preamble: set[Path] = field(default_factory=set)
    has_body: bool = False
    missing: list[tuple[Path, str]] = field(default_factory=list)  # A file, and what it lacks.


class _Projects:
    """It finds projects, and remembers what it has looked at. `unsaved` texts replace files."""

    def __init__(self, configuration: Configuration, unsaved: Mapping[Path, str]) -> None:
        self._settings_file, self._unsaved = configuration.file, unsaved
        self.sources: dict[Path, user_files.Stamp] = {}

    def around(self, path: Path) -> _Project:
        """It returns the project of the root that includes a real path, or else the file's own."""
        file, fallback = self._file(path), None
        if file.root:
            for root in (_real(path.parent / (file.root + x)) for x in ("", ".tex")):
                if path.is_relative_to(self._top(root)) and self._exists(root):
                    return self._walk(root, path)
        if Body() not in file.declarations:
            for root in islice(self._candidates(path), MAX_CANDIDATES):
                project = self._walk(root)
                if path in project.parents and project.has_body:
                    return project
                fallback = fallback or (project if path in project.parents else None)
        return fallback or self._walk(path)

    def _candidates(self, path: Path) -> Iterator[Path]:
        """It yields the possible roots: the nearest first, and of those the whole documents."""
        for folder in islice(path.parents, FOLDERS_ABOVE + 1):
            self.sources[folder] = user_files.stamp(folder)
            files = [x for x in sorted(folder.glob("*.tex"))[:MAX_CANDIDATES] if x != path]
            files = [x for x in files if x == _real(x) and not self._file(x).root]
            yield from sorted(files, key=lambda x: Body() not in self._file(x).declarations)
            if is_repository(folder):
                return

    def _top(self, root: Path) -> Path:
        """It returns the folder that no input may leave."""
        settings = self._settings_file and _real(self._settings_file.parent)
        around = [x for x in (repository_of(root), settings) if x and root.is_relative_to(x)]
        return max(around, key=lambda x: len(x.parts), default=root.parent)

    def _exists(self, path: Path) -> bool:
        self.sources[path] = user_files.stamp(path)
        return os.path.isfile(path)  # noqa: PTH113 (`Path.is_file` may raise)

    def _file(self, path: Path) -> _File:
        if path in self._unsaved:
            return _parsed(self._unsaved[path])
        return _saved(path, self.sources[path]) if self._exists(path) else _File()

    def _walk(self, root: Path, member: Path | None = None) -> _Project:
        """It returns a root's project in TeX's order. A `member` that it omits comes last."""
        project, top = _Project(), self._top(root)
        bodies: dict[str, str] = {}
        # Each open file, the folder that its inputs count from, and what is left of it.
        stack: list[tuple[Path, Path, Iterator[Declaration]]] = []

        def enter(path: Path, base: Path, parent: Path | None) -> None:
            project.parents[path] = parent
            stack.append((path, base, iter(self._file(path).declarations)))

        enter(root, root.parent, None)
        while stack:
            path, base, rest = stack[-1]
            match next(rest, None):
                case Definition() as definition:
                    project.definitions.append(definition)
                    bodies[definition.name] = definition.body
                case Body():
                    if not project.has_body:
                        project.missing.clear()  # A preamble includes the distribution's files too.
                    project.has_body = True
                    project.preamble.difference_update(x[0] for x in stack)
                case Input() as included:
                    places = _search_paths(included, (base, root.parent, path.parent), bodies)
                    inside = (x for x in places if x.is_relative_to(top))
                    found = next(filter(self._exists, inside), None)
                    if not found and included.command not in _OPTIONAL:
                        project.missing.append((path, included.name))
                    elif found and found not in project.parents and _is_source(found):
                        command = included.command
                        moves = command in commands.IMPORTS or "subfile" in command
                        enter(found, found.parent if moves else base, path)
                        if not project.has_body and included.is_alone:
                            project.preamble.add(found)
                case None:
                    project.known_at_end[stack.pop()[0]] = len(project.definitions)
                    if not stack and member and member not in project.parents:
                        enter(member, root.parent, None)
        if not project.has_body:
            project.preamble.clear()
        return project


def with_project(
    configuration: Configuration, path: Path, unsaved: Mapping[Path, str] = {}
) -> Configuration:
    """It returns a file's configuration with its project's macros, if the file is LaTeX."""
    if format_of(path.name) != "latex":
        return configuration
    path = _real(path)
    # Its own text is read when it is checked, so typing in it changes nothing here.
    others = {real: text for x, text in unsaved.items() if (real := _real(x)) != path}
    projects = _Projects(configuration, others)
    project = projects.around(path)
    return replace(
        configuration,
        latex_definitions=tuple(project.definitions[: project.known_at_end[path]]),
        latex_preamble=path in project.preamble,
        sources={**configuration.sources, **projects.sources},
    )


def included_files(
    configuration: Configuration, path: Path
) -> tuple[list[Path], list[tuple[Path, str]]]:
    """It returns the documents that a file includes, directly or not, and the inputs they lack."""
    path = _real(path)
    project, found = _Projects(configuration, {}).around(path), {path: None}
    for child, parent in project.parents.items():
        if parent in found:
            found[child] = None
    documents = [x for x in found if x != path and format_of(x.name) == "latex"]
    return documents, [x for x in project.missing if x[0] in found]


def _real(path: Path) -> Path:
    return Path(os.path.realpath(str(path).replace("\0", "")))


def _is_source(path: Path) -> bool:
    return path.suffix in _STYLES or format_of(path.name) == "latex"


def _search_paths(
    included: Input, folders: tuple[Path, ...], bodies: Mapping[str, str]
) -> Iterator[Path]:
    """It returns the paths where TeX would look. A macro in the name is expanded once."""
    name = _COMMAND.sub(lambda x: bodies.get(x[1], x[0])[:200], included.name[:400])
    is_class = included.command in ("LoadClass", "documentclass")
    suffixes = (
        [".cls" if is_class else ".sty"] if included.command in commands.PACKAGES else [".tex", ""]
    )
    return (_real(x / (name + suffix)) for x in dict.fromkeys(folders) for suffix in suffixes)


@lru_cache(maxsize=4096)
def _saved(path: Path, stamp: user_files.Stamp) -> _File:
    """It returns a file's declarations, in any encoding. The check reports an unreadable file."""
    try:
        with path.open("rb") as file:
            data = file.read(_LARGEST)
    except OSError:
        return _File()
    return _parsed.__wrapped__(decode(data, errors="replace").text)


@lru_cache(maxsize=32)
def _parsed(text: str) -> _File:
    text = LINE_END.sub("\n", text)
    named = _ROOT.search(text, 0, 2000)
    return _File(
        tuple(declarations(text)), named[named.lastindex or 0].strip(' \t"') if named else ""
    )
