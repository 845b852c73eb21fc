"""The settings, shared by the command line, the server and the Python API."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, Literal, get_args

from gec_lsp.errors import CheckError

Sensitivity = Literal["low", "normal", "high"]
SENSITIVITIES: tuple[Sensitivity, ...] = get_args(Sensitivity)


@dataclass(frozen=True)
class Settings:
    sensitivity: Sensitivity = "normal"
    english_pack: str = "learner"  # A shipped pack's name, or a pack's folder.

    def __post_init__(self) -> None:
        if self.sensitivity not in SENSITIVITIES:
            raise CheckError(f"sensitivity must be low, normal or high, not {self.sensitivity!r}")
        if not isinstance(self.english_pack, str):
            raise CheckError(f"english_pack must be a name or a path, not {self.english_pack!r}")


def read_settings(table: Mapping[str, Any]) -> tuple[Settings, list[str]]:
    """The settings, and a message for each entry that was left out. Null means the default."""
    settings, problems = Settings(), []
    for key, value in table.items():
        if key not in {field.name for field in fields(Settings)}:
            problems.append(f"there is no setting {key!r}")
        elif value is not None:
            try:
                settings = replace(settings, **{key: value})
            except CheckError as error:
                problems.append(str(error))
    return settings, problems
