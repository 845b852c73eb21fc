"""From the command line's paths to texts."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

from charset_normalizer import from_bytes

from gec_lsp.checker import LARGEST_DOCUMENT, TOO_LARGE
from gec_lsp.errors import CheckError
from gec_lsp.prose.formats import format_of

STDIN = "-"


def expand(argument: str) -> Iterator[str]:
    """A file as it is named; for a folder, the files below it that have a known format."""
    if argument == STDIN or not Path(argument).is_dir():
        yield argument
        return

    def fail(error: OSError) -> None:
        raise CheckError(f"{error.filename}: {error.strerror}")

    for parent, folders, files in os.walk(argument, onerror=fail):
        folders[:] = sorted(x for x in folders if not x.startswith(".") and x != "node_modules")
        yield from (str(Path(parent, name)) for name in sorted(files) if format_of(name))


def read(path: str) -> str:
    """The text with its line ends as they are, and without a byte-order mark."""
    limit = 4 * LARGEST_DOCUMENT  # No encoding takes more than four bytes for a character.
    try:
        with sys.stdin.buffer if path == STDIN else Path(path).open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise CheckError(error.strerror) from error
    if len(data) > limit:
        raise CheckError(TOO_LARGE)
    # Guessing among older encodings misreads short texts: Windows-1252's "’s" is valid GBK too.
    match = from_bytes(data, cp_isolation=["utf_8", "utf_16", "utf_32"]).best()
    if match is None and b"\0" not in data:
        raise CheckError("its encoding is neither UTF-8 nor UTF-16: save it as UTF-8")
    if match is None or "\0" in str(match):
        raise CheckError("a binary file, or UTF-16 without a byte-order mark")
    return str(match)
