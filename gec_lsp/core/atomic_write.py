"""Replacing a user's file, so that it is at every moment either all old or all new."""

import os
import shutil
from pathlib import Path

from gec_lsp.core.errors import CheckError


def save(path: Path, old: bytes | None, new: bytes) -> None:
    """`old` is what it held when it was read, or None if it was not there.

    Its permissions, its owner and a symbolic link to it all stay. An error does not name the file.
    """
    try:
        target = path.resolve()
        if old is None:
            target.parent.mkdir(parents=True, exist_ok=True)
        elif not target.is_file():
            raise CheckError("it is not a regular file")
        elif not os.access(target, os.W_OK):  # The rename would need only the folder's permission.
            raise CheckError("it is read-only")
        elif target.stat().st_nlink > 1:
            raise CheckError("its other hard links would keep the old text")
        _swap(target, old, new)
    except OSError as error:
        raise CheckError(error.strerror) from error


def _swap(target: Path, old: bytes | None, new: bytes) -> None:
    draft = target.with_name(f".gec-lsp-{os.urandom(8).hex()}")
    # A private file's text must not be readable on its way.
    draft.touch(0o666 if old is None else 0o600, exist_ok=False)
    try:
        with draft.open("wb") as file:
            file.write(new)
            file.flush()
            os.fsync(file.fileno())
        if old is not None:
            theirs, ours = target.stat(), draft.stat()
            if (theirs.st_uid, theirs.st_gid) != (ours.st_uid, ours.st_gid):
                os.chown(draft, theirs.st_uid, theirs.st_gid)
            shutil.copystat(target, draft)  # The mode, and access lists and other attributes.
            os.utime(draft)  # Build tools must see that it changed.
        if (target.read_bytes() if target.exists() else None) != old:
            raise CheckError("it changed meanwhile")
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
