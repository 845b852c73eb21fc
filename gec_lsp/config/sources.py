"""One source of settings: a TOML file, the editor, or the command line's flags."""

import os
import re
import tomllib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from pathspec import GitIgnoreSpec

from gec_lsp.config import user_files
from gec_lsp.config.house_terms import read_term
from gec_lsp.config.settings import DESCRIPTIONS, Override, Settings
from gec_lsp.core.errors import CheckError
from gec_lsp.core.languages import LANGUAGES
from gec_lsp.core.patterns import compiled
from gec_lsp.packs.manifest import MANIFEST, find_pack

SETTINGS, PYPROJECT = "gec-lsp.toml", "pyproject.toml"

_PACKS = {traits.pack_setting: language for language, traits in LANGUAGES.items()}
COMMANDS = frozenset({"worker_command", "worker_url"})
PATHS = frozenset({"dictionaries", "baseline", *_PACKS})
# What may differ from path to path.
_OVERRIDABLE = """sensitivity sensitivity_by_code min_confidence select ignore languages dialect
    severity dictionaries terms skip_patterns latex_commands latex_environments
    chinese_spacing""".split()


@dataclass(frozen=True)
class Layer:
    values: Mapping[str, Any]  # All valid, and with their paths made absolute.
    folder: Path  # What its `exclude` patterns are relative to.
    problems: tuple[str, ...] = ()  # A message for each entry that could not be read.
    origin: str = ""  # What to call it in a message. The flags have no name.
    refusals: tuple[str, ...] = ()  # And for each that this source has no say in.

    def excludes(self, path: Path) -> bool:
        return self._matches(self.values.get("exclude", ()), path)

    def overridden(self, path: Path | None) -> Iterator["Layer"]:
        """It yields itself, and then each of its overrides that applies to the path."""
        yield self
        for override in self.values.get("overrides", ()):
            if path and self._matches(override.paths, path):
                yield Layer(override.values, self.folder)

    def _matches(self, patterns: tuple[str, ...], path: Path) -> bool:
        if not patterns:
            return False
        inside = path.is_relative_to(self.folder)
        name = path.relative_to(self.folder).as_posix() if inside else path.name
        return GitIgnoreSpec.from_lines(patterns).match_file(name + "/" * os.path.isdir(path))  # noqa: PTH112


def read_layer(
    table: Mapping[str, Any], folder: Path, origin: str = "", refused: frozenset[str] = frozenset()
) -> Layer:
    """It returns a table's valid settings, with paths from `folder`. Null means unset."""
    values, problems, refusals = {}, list[str](), list[str]()
    # One bad entry in these lists does not cost the others.
    readers: dict[str, Callable[[Any], object]] = {
        "terms": read_term,
        "skip_patterns": _pattern,
        "overrides": lambda entry: _override(entry, folder, refused, problems, refusals),
    }
    for key, value in table.items():
        try:
            if key not in DESCRIPTIONS:
                close = "".join(f": try {x}" for x in get_close_matches(key, DESCRIPTIONS, 1))
                raise CheckError(f"there is no setting {key!r}{close}")
            if key in refused:
                place = "a project's files" if key in COMMANDS else "an untrusted workspace"
                refusals.append(f"{key} is never read from {place}")
                continue
            if key in readers and isinstance(value, list):
                value = list(_entries(key, value, readers[key], problems))
            if value is not None:
                values[key] = _valid(key, value, folder)
        except CheckError as error:
            problems.append(str(error))
    lead = f"{origin}: " * bool(origin)
    return Layer(
        values, folder, tuple(lead + x for x in problems), origin, tuple(lead + x for x in refusals)
    )


def _entries(
    key: str, entries: list[Any], read: Callable[[Any], object], problems: list[str]
) -> Iterator[object]:
    for number, entry in enumerate(entries, 1):
        try:
            yield read(entry)
        except CheckError as error:
            problems.append(f"{key}, entry {number}: {error}")


def _pattern(entry: Any) -> object:
    Settings(skip_patterns=(entry,))
    compiled(entry)
    return entry


def _override(
    entry: Any, folder: Path, refused: frozenset[str], problems: list[str], refusals: list[str]
) -> Override:
    try:
        table = dict(entry)
        paths = _valid("exclude", table.pop("paths"), folder)
    except (CheckError, KeyError, TypeError, ValueError) as error:
        raise CheckError(
            "it must be a table whose paths are a list of gitignore patterns"
        ) from error
    for key in [x for x in table if x in DESCRIPTIONS and x not in _OVERRIDABLE]:
        problems.append(f"overrides: {key} cannot be set for some paths alone")
        del table[key]
    layer = read_layer(table, folder, "overrides", refused)
    problems += layer.problems
    refusals += layer.refusals
    return Override(paths, layer.values)


def flags(**values: object) -> Layer:
    """It returns the settings of this run alone. None means unset, and a bad one raises."""
    layer = read_layer(values, Path.cwd())
    if layer.problems:
        raise CheckError(layer.problems[0])
    return layer


def read_file(path: Path, refused: frozenset[str]) -> Layer | None:
    """It returns a file's settings, or None for a pyproject.toml with no table for gec-lsp."""
    shared = path.name == PYPROJECT
    try:
        table: Any = tomllib.loads(user_files.read(path))
    except (CheckError, ValueError, RecursionError) as error:
        if shared and not _may_hold_settings(path):
            return None
        problem = str(error) if isinstance(error, CheckError) else f"{path}: {error}"
        return Layer({}, path.parent, (problem,))
    if shared:
        match table:
            case {"tool": {"gec-lsp": dict(own)}}:
                table = own
            case {"tool": {"gec-lsp": _}}:
                return Layer({}, path.parent, (f"{path}: tool.gec-lsp must be a table",))
            case _:
                return None
    return read_layer(table, path.parent, str(path), refused)


def _may_hold_settings(path: Path) -> bool:
    """It returns whether an unreadable pyproject.toml names gec-lsp's table, in any encoding."""
    try:
        data = path.read_bytes().replace(b"\0", b"") if path.is_file() else b""
    except OSError:
        return True
    return bool(re.search(rb"(?m)(?:tool[ .\"']+|^)gec-lsp", data))


def switch_off(path: Path, code: str) -> None:
    _switch(path, code, off=True)


def switch_on(path: Path, code: str) -> None:
    _switch(path, code, off=False)


def _switch(path: Path, code: str, off: bool) -> None:
    """It adds a code to a file's `ignore`, or removes it, and keeps comments and layout."""
    import tomlkit  # Only writing needs it, and every command would pay for the import.

    def changed(text: str) -> str:
        try:
            document = tomlkit.parse(text)
            table: Any = document
            if path.name == PYPROJECT:
                table = table["tool"]["gec-lsp"]
        except (tomlkit.exceptions.TOMLKitError, TypeError) as error:
            raise CheckError(f"cannot change {path}: {error}") from error
        if not isinstance(table, dict) or not isinstance(table.get("ignore", []), list):
            raise CheckError(f"cannot change {path}: ignore must be a list")
        codes = table.get("ignore", [])
        if off and "ignore" not in table:
            table["ignore"] = [code]
        elif off and code not in codes:
            codes.append(code)
        elif not off and codes == [code]:
            del table["ignore"]
        elif not off and code in codes:
            codes.remove(code)
        return tomlkit.dumps(document)

    user_files.rewrite(path, changed)


def _valid(key: str, value: Any, folder: Path) -> Any:
    value = tuple(value) if isinstance(value, list) else value
    Settings(**{key: value})
    try:
        if key == "dictionaries":
            return tuple(str(folder / Path(name).expanduser()) for name in value)
        if key == "baseline" and value:
            return str(folder / Path(value).expanduser())
        if key in ("latex_commands", "latex_environments"):
            return {x.removeprefix("\\").removesuffix("*"): how for x, how in value.items()}
        if key == "exclude":
            GitIgnoreSpec.from_lines(value)
        if key == "worker_url" and value:
            return _address(value)
        if key in _PACKS and value != getattr(Settings, key):
            pack = folder / Path(value).expanduser()
            value = str(pack) if (pack / MANIFEST).is_file() or Path(value).name != value else value
            find_pack(value, _PACKS[key])
    except (CheckError, OSError, RuntimeError, ValueError) as error:
        raise CheckError(f"{key}: {error}") from error
    return value


def _address(url: str) -> str:
    """It returns a pool's valid address. Messages show it, so it may hold no secret."""
    parts = urlsplit(url)
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise CheckError("give the address alone, and put the token in GEC_LSP_TOKEN")
    if not (re.fullmatch("https?://[!-~]+", url) and parts.hostname and parts.port != 0):
        raise CheckError(f"{url!r} is not an address such as http://localhost:8000")
    return url.rstrip("/")
