"""The settings, shared by the command line, the server and the Python API."""

# ruff: noqa: RUF009 (`_setting` makes a field, not a default)

from dataclasses import dataclass, field, fields, make_dataclass
from typing import TYPE_CHECKING, Any, Literal, TypeVar, get_args, get_origin

from gec_lsp.core.edit import Sensitivity
from gec_lsp.core.errors import CheckError
from gec_lsp.core.languages import LANGUAGES, Language, Traits

T = TypeVar("T")

Severity = Literal["error", "warning", "information", "hint"]


def _setting(default: T, description: str) -> T:
    return field(default=default, metadata={"description": description})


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
    ignore: tuple[str, ...] = _setting((), "Findings whose code starts with one of these are off.")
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

    def __post_init__(self) -> None:
        for setting in fields(self):
            value = getattr(self, setting.name)
            if not (value == setting.default == "" or _fits(value, setting.type)):
                shown = list(value) if isinstance(value, tuple) else value
                raise CheckError(f"{setting.name} must be {_named(setting.type)}, not {shown!r}")

    def pack(self, language: Language) -> str:
        return str(getattr(self, LANGUAGES[language].pack_setting))


DESCRIPTIONS: dict[str, str] = {x.name: x.metadata["description"] for x in fields(Settings)}


def _fits(value: Any, kind: Any) -> bool:
    if get_origin(kind) is Literal:
        return value in get_args(kind)
    if get_origin(kind) is tuple:
        return isinstance(value, tuple) and all(_fits(x, get_args(kind)[0]) for x in value)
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
    return {float: "a number from 0 up", str: "a non-empty string", bool: "true or false"}[kind]
