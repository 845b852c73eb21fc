"""Finding and reading a recipe, of either language."""

import tomllib
from pathlib import Path
from typing import TypeVar

import cattrs

from gec_lsp.errors import CheckError
from gec_lsp.packs.manifest import LANGUAGE_NAMES
from gec_lsp.text import Language

T = TypeVar("T")


def find_recipe(name: str | None, language: Language) -> Path:
    """A file, a shipped recipe by its name, or by default that of the shipped packs."""
    folder, prefix = Path(__file__).with_name("recipes"), LANGUAGE_NAMES[language].lower()
    if name is None:
        return folder / f"{prefix}.toml"
    shipped = {x.stem.partition("-")[2]: x for x in sorted(folder.glob(f"{prefix}-*.toml"))}
    if Path(name).is_file():
        return Path(name)
    if name not in shipped:
        raise CheckError(f"{name} is not a recipe: name {' or '.join([*shipped, 'a TOML file'])}")
    return shipped[name]


def read_toml(path: Path, kind: type[T]) -> T:
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        return cattrs.Converter(forbid_extra_keys=True).structure(table, kind)
    except cattrs.BaseValidationError as error:
        raise CheckError(f"{path}: {'; '.join(cattrs.transform_error(error))}") from error
    except ValueError as error:
        raise CheckError(f"{path}: not a UTF-8 TOML file: {error}") from error
