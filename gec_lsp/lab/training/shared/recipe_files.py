"""Finding and reading a recipe, of either language."""

import tomllib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import cattrs

from gec_lsp.core.errors import CheckError
from gec_lsp.core.languages import LANGUAGES, Language
from gec_lsp.lab.corpora.files import find
from gec_lsp.packs.manifest import checksum

T = TypeVar("T")

FOLDER = Path(__file__).parents[1] / "recipes"


def _shipped(language: Language) -> dict[str, Path]:
    files = FOLDER.glob(f"{LANGUAGES[language].folder}-*.toml")
    return {x.stem.partition("-")[2]: x for x in sorted(files)}


def find_recipe(name: str | None, language: Language) -> Path:
    """It returns the file of that name, the shipped recipe of that name, or the default one."""
    if name is None:
        return FOLDER / f"{LANGUAGES[language].folder}.toml"
    shipped = _shipped(language)
    if Path(name).is_file():
        return Path(name)
    if name not in shipped:
        raise CheckError(f"{name} is not a recipe: name {' or '.join([*shipped, 'a TOML file'])}")
    return shipped[name]


def _table(path: Path, language: Language | None) -> dict[str, Any]:
    """It returns the recipe merged over the shipped one that it `extends`, tables key by key."""
    table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    if language is None or "extends" not in table:
        return table
    name, shipped = str(table.pop("extends")), {"default": find_recipe(None, language)}
    shipped |= _shipped(language)
    if name not in shipped:
        raise CheckError(f"{path}: extends must be {' or '.join(shipped)}, not {name}")
    merged = _table(shipped[name], language)
    for key, value in table.items():
        both = isinstance(value, dict) and isinstance(merged.get(key), dict)
        merged[key] = merged[key] | value if both else value
    return merged


class CorpusFiles:
    """Where a recipe's corpus lies. Written sentences and labels may lie beside the recipes."""

    kind: str
    files: str
    labels: str

    def paths(self, folders: Sequence[Path]) -> list[Path]:
        return find([*folders, *[FOLDER] * (self.kind == "sentences")], self.files)

    def label_paths(self, folders: Sequence[Path]) -> list[Path]:
        return find([*folders, FOLDER], self.labels) if self.labels else []


def data_checksums(patterns: Iterable[str], folders: Sequence[Path]) -> dict[str, str]:
    """It returns the checksum of each file that matches in the folders or beside the recipes."""
    return {
        path.relative_to(folder).as_posix(): checksum(path)
        for pattern in patterns
        for folder in (*folders, FOLDER)
        for path in sorted(folder.glob(pattern))
    }


def read_toml(path: Path, kind: type[T], language: Language | None = None) -> T:
    try:
        return cattrs.Converter(forbid_extra_keys=True).structure(_table(path, language), kind)
    except cattrs.BaseValidationError as error:
        raise CheckError(f"{path}: {'; '.join(cattrs.transform_error(error))}") from error
    except ValueError as error:
        raise CheckError(f"{path}: not a UTF-8 TOML file: {error}") from error
