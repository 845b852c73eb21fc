"""Replacing a user's file, so that it is at every moment either all old or all new."""

import os
import signal
import threading
from pathlib import Path

from gec_lsp.core import access_lists
from gec_lsp.core.errors import CheckError

_writing = threading.RLock()
_temporaries: set[Path] = set()


def clean_up_on_signals() -> None:
    """It has SIGTERM and SIGHUP remove temporary files, since they run no `finally`."""

    def stop(number: int, frame: object) -> None:
        with _writing:  # Another thread's write gets to finish. This one's was interrupted.
            for temporary in _temporaries:
                temporary.unlink(missing_ok=True)
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)

    for number in (x for x in signal.Signals if x.name in ("SIGTERM", "SIGHUP")):
        if signal.getsignal(number) == signal.SIG_DFL:  # Under `nohup`, SIGHUP stays ignored.
            signal.signal(number, stop)


def save(path: Path, old: bytes | None, new: bytes) -> None:
    """It replaces a file that still holds `old`, or creates one if that is None.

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
        with _writing:
            _swap(target, old, new)
    except OSError as error:
        raise CheckError(error.strerror) from error


def _swap(target: Path, old: bytes | None, new: bytes) -> None:
    temporary = target.with_name(f".gec-lsp-{os.urandom(8).hex()}")
    try:
        _temporaries.add(temporary)
        # A private file's text must not be readable on its way.
        temporary.touch(0o666 if old is None else 0o600, exist_ok=False)
        with temporary.open("wb") as file:
            file.write(new)
            file.flush()
            os.fsync(file.fileno())
        if old is not None:
            access_lists.copy_access(target, temporary)
        if (target.read_bytes() if target.exists() else None) != old:
            raise CheckError("it changed meanwhile")
        access_lists.replace(temporary, target)
    finally:
        temporary.unlink(missing_ok=True)
        _temporaries.discard(temporary)
