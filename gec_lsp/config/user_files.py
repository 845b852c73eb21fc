"""The files that users keep: reading them as saved, and changing them without losing anything."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from gec_lsp.core.atomic_write import save
from gec_lsp.core.decoding import Decoded, decode
from gec_lsp.core.errors import CheckError
from gec_lsp.core.folders import user_folder

LARGEST = 20_000_000  # bytes

# It differs once a file has changed. None: there is no such file.
Stamp = tuple[int, int, int] | None


def stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def read(path: Path) -> str:
    """It returns a file's text, with its line ends and no byte-order mark, or "" if missing."""
    return _decoded(path).text


def rewrite(path: Path, change: Callable[[str], str]) -> None:
    """It changes a file atomically, from its present text. `change` works with line feeds.

    The encoding, the byte-order mark and the line ends all stay.
    """
    try:
        user_folder().mkdir(parents=True, exist_ok=True)
        # One lock for all of a user's files, so that none is left lying in a project.
        with FileLock(user_folder() / "write.lock", timeout=10):
            text = (file := _decoded(path)).text
            old = file.encode(text) if path.exists() else None
            end = "\r\n" if 0 < text.count("\r\n") == text.count("\n") else "\n"
            changed = change(text.replace(end, "\n")).replace("\n", end)
            try:
                save(path, old, file.encode(changed))
            except CheckError as error:
                raise CheckError(f"cannot change {path}: {error}") from error
    except Timeout as error:
        raise CheckError(f"cannot change {path}: another gec-lsp is writing. Try again") from error
    except OSError as error:
        raise CheckError(f"cannot change {path}: {error.strerror}") from error


@contextmanager
def versioned_json(
    path: Path, text: str, format: int, fault: str = "is damaged: mend it or delete it"
) -> Iterator[dict[str, Any]]:
    """It yields a stored file's table. A wrong key or type in the block means a damaged file."""
    try:
        table = json.loads(text)
        if table["format"] > format:
            raise CheckError(f"{path} is of a newer format: upgrade gec-lsp")
        yield table
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise CheckError(f"{path} {fault}") from None


def _decoded(path: Path) -> Decoded:
    try:
        if not path.exists():
            return decode(b"")
        if not path.is_file() or path.stat().st_size > LARGEST:
            raise CheckError(f"{path} is not a file of at most {LARGEST:,} bytes")
        if "\0" not in (file := decode(path.read_bytes())).text:
            return file
    except OSError as error:
        raise CheckError(f"cannot read {path}: {error.strerror}") from error
    except UnicodeDecodeError:
        pass
    raise CheckError(f"{path} is not UTF-8, or UTF-16 with a byte-order mark: save it as UTF-8")
