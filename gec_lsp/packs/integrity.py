"""Telling that a built model is still as it was built, without reading it at every start.

A damaged one does not fail: it finds nothing.
"""

import json
import os
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import cattrs

from gec_lsp.core.folders import cache_folder
from gec_lsp.packs.manifest import checksum

RECORD, FORMAT = "built.json", 1
# A write shows in a file's times at once. A failing disk shows only when the file is read again.
TRUSTED_FOR = 24 * 3600  # seconds

# For each file: its size, and when it was modified and changed. Restoring times changes the last.
Stamps = dict[str, tuple[int, int, int]]


@dataclass(frozen=True)
class Record:
    format: int
    pack: str  # The folder that it was built from.
    checksums: dict[str, str]
    stamps: Stamps  # As they were when the checksums last matched,
    verified: float  # which was at this time.


_in_use: dict[Path, Stamps] = {}


def seal(folder: Path, pack: Path) -> None:
    """It records the checksums of a build that has just been written."""
    stamps = _stamps(folder)
    checksums = {name: checksum(folder / name) for name in stamps}
    _write(folder, Record(FORMAT, str(pack.resolve()), checksums, stamps, time.time()))


def read_record(folder: Path) -> Record | None:
    try:
        return cattrs.structure(json.loads((folder / RECORD).read_bytes()), Record)
    except (OSError, ValueError, TypeError, cattrs.BaseValidationError):
        return None


def is_intact(folder: Path, thoroughly: bool = False) -> bool:
    """It returns whether the build is sound. It reads the files only if they may have changed."""
    if not (record := read_record(folder)):
        return False
    stamps = _stamps(folder)
    if stamps == record.stamps and not thoroughly and time.time() - record.verified < TRUSTED_FOR:
        return True
    try:
        intact = all(checksum(folder / name) == x for name, x in record.checksums.items())
    except OSError:
        intact = False
    with suppress(OSError):  # A read-only cache still works.
        _write(folder, replace(record, stamps=stamps, verified=time.time() if intact else 0))
    return intact


def watch(folder: Path) -> None:
    """It notes a build that this process is about to map, for `changed_in_use`."""
    _in_use[folder] = _stamps(folder)


def changed_in_use() -> bool:
    return any(_stamps(folder) != stamps for folder, stamps in _in_use.items())


def note_repair() -> None:
    """It changes the fingerprint of cached answers, which may be newer than the damage."""
    (cache_folder() / "repaired").write_text(os.urandom(8).hex())


def last_repair() -> bytes:
    with suppress(OSError):
        return (cache_folder() / "repaired").read_bytes()
    return b""


def _stamps(folder: Path) -> Stamps:
    try:
        found = {x.name: x.stat() for x in folder.iterdir() if not x.name.startswith(RECORD)}
    except OSError:
        return {}
    return {name: (x.st_size, x.st_mtime_ns, x.st_ctime_ns) for name, x in found.items()}


def _write(folder: Path, record: Record) -> None:
    draft = folder / f"{RECORD}.{os.urandom(4).hex()}"
    draft.write_text(json.dumps(cattrs.unstructure(record), indent=1), encoding="utf-8")
    draft.replace(folder / RECORD)
