"""The files that users keep: reading them as saved, and changing them without losing anything."""

from collections.abc import Callable
from pathlib import Path

from filelock import FileLock, Timeout

from gec_lsp.core.atomic_write import save
from gec_lsp.core.errors import CheckError
from gec_lsp.core.folders import user_folder

LARGEST = 20_000_000  # bytes
_BOM = "\ufeff"
_WIDE = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")

# It differs once a file has changed. None: there is no such file.
Stamp = tuple[int, int, int] | None


def stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def read(path: Path) -> str:
    """Without a byte-order mark, and with its own line ends. A missing file is empty."""
    return _decoded(path)[0].removeprefix(_BOM)


def rewrite(path: Path, change: Callable[[str], str]) -> None:
    """Atomically, and from what the file holds now. `change` makes plain line feeds.

    The encoding, the byte-order mark and the line ends all stay.
    """
    try:
        user_folder().mkdir(parents=True, exist_ok=True)
        # One lock for all of a user's files, so that none is left lying in a project.
        with FileLock(user_folder() / "write.lock", timeout=10):
            text, encoding = _decoded(path)
            old = text.encode(encoding) if path.exists() else None
            end = "\r\n" if 0 < text.count("\r\n") == text.count("\n") else "\n"
            changed = change(text.removeprefix(_BOM).replace(end, "\n")).replace("\n", end)
            try:
                save(path, old, (_BOM * text.startswith(_BOM) + changed).encode(encoding))
            except CheckError as error:
                raise CheckError(f"cannot change {path}: {error}") from error
    except Timeout as error:
        raise CheckError(f"cannot change {path}: another gec-lsp is writing. Try again") from error
    except OSError as error:
        raise CheckError(f"cannot change {path}: {error.strerror}") from error


def _decoded(path: Path) -> tuple[str, str]:
    try:
        if not path.exists():
            return "", "utf-8"
        if not path.is_file() or path.stat().st_size > LARGEST:
            raise CheckError(f"{path} is not a file of at most {LARGEST:,} bytes")
        data = path.read_bytes()
        encoding = next((x for x in _WIDE if data.startswith(_BOM.encode(x))), "utf-8")
        if "\0" not in (text := data.decode(encoding)):
            return text, encoding
    except OSError as error:
        raise CheckError(f"cannot read {path}: {error.strerror}") from error
    except UnicodeDecodeError:
        pass
    raise CheckError(f"{path} is not UTF-8, or UTF-16 with a byte-order mark: save it as UTF-8")
