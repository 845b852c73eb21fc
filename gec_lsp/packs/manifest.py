"""A pack's manifest: what it is, what it learnt from, and how to build it."""

import hashlib
import json
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, TypeVar

import cattrs

from gec_lsp.core.errors import CheckError
from gec_lsp.core.languages import LANGUAGES, Language
from gec_lsp.packs.architecture import Architecture

# A pack has the lowest format that describes it. The second adds a Chinese pack's judge. In the
# third, an English pack reads several sentences at once, and may have a cheaper decoder. In the
# fourth, it is a tagger.
FORMAT, JUDGED_FORMAT, PACKED_FORMAT, TAGGER_FORMAT = 1, 2, 3, 4
MANIFEST = "manifest.json"
WEIGHTS = "weights.safetensors"

T = TypeVar("T")


@dataclass(frozen=True)
class Base:
    model: str  # Its name on the Hugging Face hub.
    revision: str
    megabytes: int
    checksums: dict[str, str]  # SHA-256, by file name.


@dataclass(frozen=True)
class OwnBase(Base):
    """The base of a pack that was trained from scratch. The manifest does not store `folder`."""

    folder: Path


@dataclass(frozen=True)
class Credit:
    corpus: str
    credit: str
    terms: str


@dataclass(frozen=True)
class Training:
    command: str
    sentences: dict[str, int]  # How many each stage went through.
    data: tuple[Credit, ...]
    recipe: dict[str, Any] = field(default_factory=dict)  # With all that it extends filled in.
    checksums: dict[str, str] = field(default_factory=dict)  # SHA-256 of the data's files.


@dataclass(frozen=True)
class Calibration:
    """A logistic model over an edit's evidence. Until it is fitted, the model's own odds count."""

    weights: dict[str, float] = field(default_factory=lambda: {"margin": 1.0})
    thresholds: dict[str, float] = field(
        default_factory=lambda: {"low": 0.95, "normal": 0.8, "high": 0.6}
    )

    def threshold(self, sensitivity: str, code: str = "") -> float:
        """It returns the threshold, or the code's own, under a key such as "normal zh/spelling"."""
        return self.thresholds.get(f"{sensitivity} {code}", self.thresholds[sensitivity])


@dataclass(frozen=True)
class Header:
    """What the manifests of all languages have."""

    language: Language
    calibration: Calibration


@dataclass(frozen=True)
class Contents:
    """What a pack of any language is built from."""

    language: Language
    base: Base | None = None
    checksums: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Manifest:
    """An English pack's."""

    format: int
    name: str
    language: Literal["en"]
    base: Base
    architecture: Architecture
    training: Training
    calibration: Calibration
    checksums: dict[str, str]  # SHA-256 of the pack's other files.


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def shipped_packs(language: Language) -> list[Path]:
    folder = Path(__file__).with_name(LANGUAGES[language].folder)
    return sorted(path.parent for path in folder.glob(f"*/{MANIFEST}"))


def find_pack(name: str, language: Language = "en") -> Path:
    """It returns the folder of a shipped pack of that name, or else of the pack at that path."""
    shipped = {pack.name: pack for pack in shipped_packs(language)}
    if name in shipped:
        return shipped[name]
    if not (Path(name) / MANIFEST).is_file():
        raise CheckError(
            f"{name} is not a pack: name one of {', '.join(shipped)}, or a pack's folder"
        )
    if (found := read_header(Path(name)).language) != language:
        raise CheckError(
            f"{name} is a pack for {LANGUAGES[found].name}, not for {LANGUAGES[language].name}"
        )
    return Path(name)


def read_header(pack: Path) -> Header:
    return read_as(pack, Header)


def read_manifest(pack: Path) -> Manifest:
    manifest = read_as(pack, Manifest)
    if manifest.architecture.from_scratch:
        return replace(manifest, base=OwnBase(**vars(manifest.base), folder=pack))
    return manifest


def read_as(pack: Path, kind: type[T]) -> T:
    try:
        table = json.loads((pack / MANIFEST).read_bytes())
        if table["format"] > TAGGER_FORMAT:
            raise CheckError(f"the pack {pack} is of a newer format: upgrade gec-lsp")
        return cattrs.structure(table, kind)
    except (ValueError, KeyError, TypeError, cattrs.BaseValidationError) as error:
        raise CheckError(f"{pack / MANIFEST} is damaged: install the pack again") from error


def write_manifest(pack: Path, manifest: object) -> None:
    draft = pack / f"{MANIFEST}.part"
    draft.write_text(json.dumps(cattrs.unstructure(manifest), indent=1) + "\n", encoding="utf-8")
    draft.replace(pack / MANIFEST)


def verify(folder: Path, checksums: dict[str, str], advice: str) -> None:
    for name, expected in checksums.items():
        if not (folder / name).is_file() or checksum(folder / name) != expected:
            raise CheckError(f"{folder / name} is missing or not the expected file: {advice}")
