"""The settings, shared by the command line, the server and the Python API."""

# ruff: noqa: RUF009 (`_setting` makes a field, not a default)

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, make_dataclass
from typing import TYPE_CHECKING, Any, Literal, TypeVar, get_args, get_origin

from gec_lsp.config.house_terms import Term
from gec_lsp.core.edit import Sensitivity
from gec_lsp.core.errors import CheckError
from gec_lsp.core.languages import LANGUAGES, Language, Traits
from gec_lsp.prose.options import LatexCommand, LatexEnvironment, Options

T = TypeVar("T")

Severity = Literal["error", "warning", "information", "hint"]


def _setting(default: T, description: str) -> T:
    return field(default=default, metadata={"description": description})


def _table(description: str) -> Any:
    return field(default_factory=dict, hash=False, metadata={"description": description})


@dataclass(frozen=True)
class Override:
    paths: tuple[str, ...]  # Patterns, as in `exclude`.
    values: Mapping[str, Any] = field(hash=False)  # The settings for those files.


def _pack_field(traits: Traits) -> tuple[str, type, str]:
    description = f"The {traits.name} model: a shipped pack, or a folder."
    return traits.pack_setting, str, _setting(traits.default_pack, description)


if TYPE_CHECKING:
    _Packs = object  # Typed code reads these through `Settings.pack`.
else:
    _Packs = make_dataclass(
        "_Packs", map(_pack_field, LANGUAGES.values()), frozen=True, kw_only=True
    )


@dataclass(frozen=True)
class Settings(_Packs):
    """Besides these there is one for each language's pack, such as `english_pack`."""

    sensitivity: Sensitivity = _setting(
        "normal", "Higher finds more mistakes, and raises more false alarms."
    )
    languages: tuple[Language, ...] = _setting(tuple(LANGUAGES), "The languages to check.")
    dialect: Literal["either", "american", "british"] = _setting(
        "either", "Which English spellings are accepted."
    )
    ignore: tuple[str, ...] = _setting(
        (), "Findings with these codes, starts of codes or plain names are off."
    )
    severity: Severity = _setting("information", "How the editor shows a finding.")
    exclude: tuple[str, ...] = _setting((), "Files to leave unchecked, as gitignore patterns.")
    dictionaries: tuple[str, ...] = _setting((), "More files of accepted words, one word a line.")
    baseline: str = _setting("", "A file of recorded findings, which check and review leave out.")
    check_on: Literal["type", "save"] = _setting(
        "type", "Whether the editor checks while you type, or when you save."
    )
    device: Literal["auto", "cpu", "cuda"] = _setting("auto", "Where the model runs.")
    worker_command: tuple[str, ...] = _setting(
        (), "A command that starts the worker elsewhere. It is never read from a project's files."
    )
    worker_url: str = _setting(
        "", "The address of a pool that runs the models. It is never read from a project's files."
    )
    cache: bool = _setting(True, "Whether results are kept on disk, for the next run.")
    idle_minutes: float = _setting(
        15, "The server unloads a model that has been idle this long. 0 means never."
    )
    select: tuple[str, ...] = _setting(
        (), "If any are given, only findings with these codes are on."
    )
    min_confidence: float = _setting(0, "Findings with a lower confidence, from 0 to 1, are off.")
    sensitivity_by_code: Mapping[str, Sensitivity] = _table("The sensitivity for some codes.")
    terms: tuple[Term, ...] = _setting(
        (), "House terms: words or patterns, and their replacements."
    )
    skip_patterns: tuple[str, ...] = _setting(
        (), "Text to leave unchecked, as regular expressions."
    )
    latex_commands: Mapping[str, LatexCommand] = _table(
        "How to read some LaTeX commands: skip, name or text."
    )
    latex_environments: Mapping[str, LatexEnvironment] = _table(
        "How to read some LaTeX environments: skip or name."
    )
    chinese_spacing: Literal["consistent", "always", "never"] = _setting(
        "consistent", "Whether a space goes between Chinese and Latin letters or digits."
    )
    overrides: tuple[Override, ...] = _setting((), "Other settings for some paths.")

    def __post_init__(self) -> None:
        for setting in fields(self):
            value = getattr(self, setting.name)
            if not (value == setting.default == "" or _fits(value, setting.type)):
                shown = list(value) if isinstance(value, tuple) else value
                raise CheckError(f"{setting.name} must be {_named(setting.type)}, not {shown!r}")
        if self.min_confidence > 1:
            raise CheckError(f"min_confidence must be from 0 to 1, not {self.min_confidence}")

    @property
    def parse_options(self) -> Options:
        return Options(
            self.skip_patterns,
            tuple(self.latex_commands.items()),
            tuple(self.latex_environments.items()),
            frozenset(term.word for term in self.terms),
        )

    def pack(self, language: Language) -> str:
        return str(getattr(self, LANGUAGES[language].pack_setting))


DESCRIPTIONS: dict[str, str] = {x.name: x.metadata["description"] for x in fields(Settings)}


def _fits(value: Any, kind: Any) -> bool:
    if get_origin(kind) is Literal:
        return value in get_args(kind)
    if get_origin(kind) is tuple:
        return isinstance(value, tuple) and all(_fits(x, get_args(kind)[0]) for x in value)
    if get_origin(kind) is Mapping:
        return isinstance(value, Mapping) and all(
            all(map(_fits, entry, get_args(kind))) for entry in value.items()
        )
    if kind is float:
        return type(value) in (int, float) and 0 <= value < 1e9
    if kind is str:
        return isinstance(value, str) and value != "" and "\0" not in value
    return isinstance(value, kind)


def _named(kind: Any) -> str:
    if get_origin(kind) is Literal:
        *others, last = get_args(kind)
        return f"{', '.join(others)} or {last}"
    if get_origin(kind) is tuple:
        return f"a list, with each item {_named(get_args(kind)[0])}"
    if get_origin(kind) is Mapping:
        return f"a table, with each value {_named(get_args(kind)[1])}"
    names = {float: "a number from 0 up", str: "a non-empty string", bool: "true or false"}
    return names.get(kind, "a table")
