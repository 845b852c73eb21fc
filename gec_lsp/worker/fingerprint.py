"""A hash of all that decides a worker's answers besides its pack. No model is loaded for it."""

import hashlib
import os
import platform
import re
import sys
from functools import cache
from importlib.metadata import distributions
from pathlib import Path

from gec_lsp.packs.integrity import last_repair
from gec_lsp.packs.manifest import MANIFEST, checksum

_PACKAGE = Path(__file__).parents[1]


def digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


def identity(device: str) -> str:
    """It returns the identity of a worker on this machine, on a `device` other than "auto"."""
    return digest(_installation(), device, last_repair())


@cache
def _installation() -> str:
    return digest(_files(), _libraries(), sys.version, platform.machine())


def _files() -> list[tuple[str, str]]:
    """It returns each package file's name and checksum, so that no move or new list is missed.

    Installs from git all share one version number. A pack is left to its manifest's checksums.
    """
    found = []
    for parent, folders, names in os.walk(_PACKAGE):
        folders[:] = [
            x for x in folders if x != "__pycache__" and not Path(parent, x, MANIFEST).exists()
        ]
        found += [Path(parent, name) for name in names if not name.startswith(".")]
    return sorted((x.relative_to(_PACKAGE).as_posix(), checksum(x)) for x in found)


def _libraries() -> list[str]:
    """It returns the installed release of each of gec-lsp's dependencies, extras included."""
    asked = (x for own in distributions(name="gec-lsp") for x in own.requires or ())
    names = {_normal(re.split(r"[^\w.-]", x)[0]) for x in asked} - {"gec_lsp"}
    # A folder's name gives the release. Parsing each library's metadata takes ten times as long.
    installed = (x.stem for folder in sys.path for x in Path(folder).glob("*.dist-info"))
    return sorted({x for x in installed if _normal(x.partition("-")[0]) in names})


def _normal(name: str) -> str:
    return re.sub(r"[-_.]+", "_", name).lower()
