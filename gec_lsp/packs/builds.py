"""The built models in the cache: where each one goes, and which are of no more use."""

import hashlib
import re
import shutil
from collections.abc import Iterator, Set
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from filelock import FileLock, Timeout

from gec_lsp.core.errors import CheckError
from gec_lsp.core.folders import cache_folder
from gec_lsp.core.languages import LANGUAGES, Language
from gec_lsp.packs.integrity import FORMAT, read_record
from gec_lsp.packs.manifest import Base, Contents, read_as

# The cache folder may be one that holds other things too.
_NAME = re.compile(rf"(?:{'|'.join(LANGUAGES)})-[0-9a-f]{{16}}(?:\.part)?")


class Buildable(Protocol):
    """A manifest of any language."""

    @property
    def language(self) -> Language: ...
    @property
    def base(self) -> Base | None: ...
    @property
    def checksums(self) -> dict[str, str]: ...


@dataclass(frozen=True)
class Build:
    folder: Path
    size: int  # bytes
    pack: Path | None  # The pack that would use it. None: it is old.


def build_of(pack: Path) -> Path | None:
    """It returns where the pack's build is or will be, or None if the pack needs none."""
    contents = read_as(pack, Contents)
    return build_folder(contents) if contents.base else None


def build_folder(contents: Buildable) -> Path:
    """It returns the build's folder, from a manifest that need not be on disk yet."""
    assert contents.base
    # CRFs, counts and judges are read from the pack itself, so a new one needs no new build.
    built_from = {x: y for x, y in contents.checksums.items() if not x.endswith((".crf", ".npz"))}
    digest = hashlib.sha256(repr((FORMAT, built_from, contents.base.checksums)).encode())
    return cache_folder() / f"{contents.language}-{digest.hexdigest()[:16]}"


def lock(folder: Path, timeout: float = -1) -> FileLock:
    """It is held while the folder is written or removed."""
    return FileLock(folder.with_suffix(".lock"), timeout=timeout)


def builds(packs: Set[Path]) -> Iterator[Build]:
    """It yields every build. One is old unless one of `packs`, or its own pack, would use it."""
    for folder in sorted(cache_folder().glob("*")):
        if _NAME.fullmatch(folder.name) and folder.is_dir() and not folder.is_symlink():
            record = read_record(folder)
            users = [*sorted(packs), *([Path(record.pack)] if record else [])]
            size = sum(file.stat().st_size for file in folder.iterdir())
            yield Build(folder, size, next((x for x in users if _uses(x, folder)), None))


def remove(build: Build) -> bool:
    """It returns whether it removed the build, which it cannot while a process is writing it."""
    with suppress(Timeout), lock(build.folder, timeout=0):
        shutil.rmtree(build.folder)
        return True
    return False


def _uses(pack: Path, folder: Path) -> bool:
    with suppress(CheckError, OSError):
        return build_of(pack) == folder
    return False
