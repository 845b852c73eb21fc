"""A file's text, with what it takes to write a changed text back in the same form."""

import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from gec_lsp.checking.document import LARGEST_DOCUMENT, TOO_LARGE
from gec_lsp.core import decoding
from gec_lsp.core.errors import CheckError
from gec_lsp.prose.formats.table import format_of

STDIN = "-"
LARGEST = 4 * LARGEST_DOCUMENT  # No encoding takes more than four bytes for a character.
_NOT_UNICODE = (
    "its encoding is neither UTF-8 nor UTF-16: save it as UTF-8, or name the encoding with"
    " --encoding, such as gbk, big5 or windows-1252"
)
_BINARY = (
    "it has a NUL byte, so it is a binary file, or UTF-16 without a byte-order mark (for that,"
    " use --encoding utf-16-le)"
)


class BinaryFileError(CheckError):
    pass


@dataclass(frozen=True)
class Source(decoding.Decoded):
    path: str
    data: bytes


def load(path: str, encoding: str | None) -> Source:
    return decode(path, read(path), encoding)


def read(path: str) -> bytes:
    """It returns a file's bytes, but no more than it takes to tell that it is too large."""
    try:
        if path == STDIN:
            return sys.stdin.buffer.read(LARGEST + 1)
        with Path(path).open("rb") as file:
            return file.read(LARGEST + 1)
    except OSError as error:
        raise CheckError(error.strerror) from error


def decode(path: str, data: bytes, encoding: str | None = None) -> Source:
    if len(data) > LARGEST:
        raise CheckError(TOO_LARGE)
    try:
        found = decoding.decode(data, encoding or _declared(path, data))
    except UnicodeError as error:
        if encoding:
            raise CheckError(f"it is not in {encoding}: name another --encoding") from error
        raise BinaryFileError(_BINARY) if b"\0" in data else CheckError(_NOT_UNICODE) from error
    if "\0" in found.text:
        raise BinaryFileError(_BINARY)
    return Source(found.text, found.codec, found.bom, path, data)


def _declared(path: str, data: bytes) -> str | None:
    """It returns the character set that a mail names, if the mail is in that and not in UTF-8."""
    if format_of(path) != "mail":
        return None
    from gec_lsp.prose.formats.mime import declared_charsets  # Formats load when first needed.

    for codec in ("utf-8", *declared_charsets(data.decode("latin-1"))):
        with suppress(UnicodeError):
            data.decode(codec)
            return codec
    return None
