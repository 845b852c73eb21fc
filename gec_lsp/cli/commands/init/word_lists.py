"""The words that a project has accepted for cspell, codespell, typos, Vale, Harper and LTeX.

Only files inside the project are read, and none of them is run.
"""

import configparser
import re
import tomllib
from collections.abc import Callable, Iterable, Iterator
from fnmatch import fnmatch
from pathlib import Path
from typing import Any, NamedTuple

import json5
import yaml

from gec_lsp.config import user_files
from gec_lsp.config.dictionary import WORD
from gec_lsp.core.errors import CheckError

_Words = Iterator[str]
_Reader = Callable[["_File"], _Words]
_UNREADABLE = CheckError, ValueError, RecursionError, yaml.YAMLError, configparser.Error
_MAX_FORMS = 64  # Of one pattern.
# The first choice in a pattern that holds no other: a group, a class, or an optional letter.
_CHOICE = re.compile(r"(?:\((?:\?:)?([^()]*)\)|\[(\w+)\]|([\w'-])(?=\?))(\??)")

_FORBIDDEN = re.compile(rf"![~*+]*({WORD.pattern})[*+]*\s*(?:(?::|->).*)?")  # With its right word.


class _File:
    def __init__(self, path: Path, project: Path) -> None:
        self.path, self._project = path, project

    def lines(self) -> _Words:
        return (x.partition("#")[0].strip() for x in user_files.read(self.path).splitlines())

    def lines_of(self, name: str | Path, start: Path | None = None) -> _Words:
        """It yields the lines of a file that this one names, if that is in the project."""
        path = ((start or self.path.parent) / name).resolve()
        if path.is_relative_to(self._project) and path.suffix not in (".gz", ".trie", ".btrie"):
            yield from _File(path, self._project).lines()

    def table(self) -> Any:
        text, suffix = user_files.read(self.path), self.path.suffix
        if suffix in (".yaml", ".yml"):  # This loader leaves `no` and `null` as words.
            return yaml.load(text, yaml.BaseLoader)
        if suffix == ".toml":
            return tomllib.loads(text)
        if suffix in (".json", ".jsonc"):
            return json5.loads(text)
        parser = configparser.ConfigParser(interpolation=None, strict=False, allow_no_value=True)
        parser.read_string(f"[top]\n{text}")  # Vale's first keys are in no section.
        return {name: dict(section) for name, section in parser.items()}


def _at(table: Any, *keys: str) -> Any:
    for key in keys:
        table = table.get(key) if isinstance(table, dict) else None
    return table


def _strings(value: Any) -> list[str]:
    """It returns the items of a list, or of one string with commas or line breaks."""
    items = value if isinstance(value, list) else [value]
    return [x.strip() for item in items if isinstance(item, str) for x in re.split("[,\n]", item)]


def _values(value: Any) -> Iterable[Any]:
    return value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()


def _cspell(file: _File, table: Any, prefix: str = "", start: Path | None = None) -> _Words:
    """It yields a forbidden word with `!` before it, as cspell's own lists have it."""
    words = [x for key in ("words", "ignoreWords") for x in _strings(_at(table, prefix + key))]
    flagged = _flagged(table, prefix)
    for key in ("dictionaryDefinitions", "customDictionaries"):
        for definition in _values(_at(table, prefix + key)):
            flagged += _flagged(definition)
            if isinstance(name := _at(definition, "path"), str):
                lines = file.lines_of(re.sub(r"^\$\{workspace[^}]*\}/", "", name), start)
                is_flagged = _at(definition, "kind") in ("flag-words", "suggest-words")
                (flagged if is_flagged else words).extend(lines)
    yield from (word.strip("~*+") for word in words)  # These say how it may be cased or joined.
    yield from (f"!{x}" for x in flagged)


def _flagged(table: Any, prefix: str = "") -> list[str]:
    """It returns whole entries, since what follows a comma in `teh: the, ten` is a right word."""
    entries = (
        x for key in ("flagWords", "suggestWords") for x in _values(_at(table, prefix + key))
    )
    return [x for x in entries if isinstance(x, str)]


def _codespell(file: _File, table: Any) -> _Words:
    yield from _strings(_at(table, "ignore-words-list"))
    for name in filter(None, _strings(_at(table, "ignore-words"))):
        yield from file.lines_of(name)


def _typos(table: Any) -> _Words:
    for section in (_at(table, "default"), *_values(_at(table, "type"))):
        for key in ("extend-words", "extend-identifiers"):
            if isinstance(pairs := _at(section, key), dict):  # Any other pair is a correction.
                yield from (word for word, right in pairs.items() if word == right)


def _vale(file: _File) -> _Words:
    settings = file.table()["top"]
    styles = Path(settings.get("stylespath") or "styles")
    for name in filter(None, _strings(settings.get("vocab"))):
        for folder in (styles / "config" / "vocabularies", styles / "Vocab"):
            for mark, kind in (("", "accept.txt"), ("!", "reject.txt")):
                lines = file.lines_of(folder / name / kind)
                yield from (mark + x for line in lines for x in forms(line))


def forms(pattern: str) -> list[str]:
    """It returns all that a pattern matches, if it is only choices, as `[Kk]ubelets?` is."""
    plain = re.sub(r"\(\?i\)|\\b|^\^|\$$", "", pattern)
    waiting, done = [f"({plain.lower() if '(?i)' in pattern else plain})"], list[str]()
    for _ in range(_MAX_FORMS * 16):
        if not waiting or len(done) > _MAX_FORMS:
            break
        form = waiting.pop()
        if choice := _CHOICE.search(form):
            group, letters, letter, optional = choice.groups()
            ways = [*(letters or letter or group.split("|")), *[""] * len(optional)]
            waiting += (form[: choice.start()] + x + form[choice.end() :] for x in reversed(ways))
        elif form not in done:
            done.append(form)
    return [] if waiting else done


def _ltex(lines: Iterable[str]) -> _Words:
    words: dict[str, None] = {}
    for line in lines:
        if line.startswith("-"):  # It takes back an earlier one.
            words.pop(line[1:], None)
        else:
            words[line] = None
    return iter(words)


def _vscode(file: _File) -> _Words:
    table = file.table()
    yield from _cspell(file, table, "cSpell.", file.path.parents[1])
    for entries in map(_strings, _values(_at(table, "ltex.dictionary"))):
        yield from _ltex(
            y for x in entries for y in (file.lines_of(x[1:]) if x[:1] == ":" else [x])
        )


def _pyproject(file: _File) -> _Words:
    tools = _at(file.table(), "tool")
    yield from _codespell(file, _at(tools, "codespell"))
    yield from _typos(_at(tools, "typos"))


def _cargo(file: _File) -> _Words:
    table = file.table()
    return (x for y in ("workspace", "package") for x in _typos(_at(table, y, "metadata", "typos")))


_FOLDERS = (".", ".config", ".vscode", ".ltex")
# By patterns for a name in lowercase, without a leading dot or underscore.
_READERS: dict[str, _Reader] = {
    "cspell*.json cspell*.jsonc cspell*.yaml cspell*.yml cspell*.toml": (
        lambda file: _cspell(file, file.table())
    ),
    "package.json": lambda file: _cspell(file, _at(file.table(), "cspell")),
    "codespellrc setup.cfg": lambda file: _codespell(file, _at(file.table(), "codespell")),
    "typos.toml": lambda file: _typos(file.table()),
    "pyproject.toml": _pyproject,
    "cargo.toml": _cargo,
    "vale.ini": _vale,
    "harper-dictionary.txt": _File.lines,
    "ltex.dictionary.*.txt": lambda file: _ltex(file.lines()),
    "settings.json": _vscode,
}


class WordLists(NamedTuple):
    accepted: dict[str, list[str]]  # By the file that gives them.
    forbidden: frozenset[str]  # In lowercase.


def word_lists(project: Path, warn: Callable[[str], None]) -> WordLists:
    """It returns the words of all the tools' files, without their patterns and phrases."""
    project, found = project.resolve(), dict[str, list[str]]()
    for path in (x for folder in _FOLDERS for x in sorted((project / folder).glob("*"))):
        name, bare = path.relative_to(project).as_posix(), path.name.lower().lstrip("._")
        for patterns, read in _READERS.items():
            is_inside = path.resolve().is_relative_to(project)
            if any(fnmatch(bare, pattern) for pattern in patterns.split()) and is_inside:
                try:
                    found[name] = list(read(_File(path, project)))
                except _UNREADABLE as error:
                    warn(f"{name}: no words were taken from it: {' '.join(str(error).split())}")
    marked = (_FORBIDDEN.fullmatch(x) for entries in found.values() for x in entries)
    forbidden = frozenset(x[1].lower() for x in marked if x)
    accepted = {
        name: [x for x in entries if WORD.fullmatch(x) and x.lower() not in forbidden]
        for name, entries in found.items()
    }
    return WordLists({name: words for name, words in accepted.items() if words}, forbidden)
