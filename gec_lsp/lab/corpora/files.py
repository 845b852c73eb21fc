"""Finding a corpus's files in the folders that the user names."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from gec_lsp.core.errors import CheckError


def find(folders: Sequence[Path], pattern: str) -> list[Path]:
    found = [path for folder in folders for path in sorted(folder.glob(pattern))]
    if not found:
        raise CheckError(f"no file matches {pattern} in {', '.join(map(str, folders))}")
    return found


def read(path: Path) -> str:
    return "".join(read_lines(path))


def read_lines(path: Path) -> Iterator[str]:
    """It yields the lines with their line feeds, for a file that may not fit in memory."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            yield from file
    except UnicodeDecodeError as error:
        raise CheckError(f"{path}: a corpus must be saved as UTF-8") from error
