"""A file's text, with what it takes to write a changed text back in the same form."""

import codecs
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from charset_normalizer import from_bytes

from gec_lsp.checking.document import LARGEST_DOCUMENT, TOO_LARGE
from gec_lsp.core.errors import CheckError
from gec_lsp.prose.formats.table import format_of

STDIN = "-"
_BOM = "\ufeff"
LARGEST = 4 * LARGEST_DOCUMENT  # No encoding takes more than four bytes for a character.


class BinaryFileError(CheckError):
    pass


@dataclass(frozen=True)
class Source:
    path: str
    data: bytes
    text: str  # With its line ends as they are, and without a byte-order mark.
    codec: str  # One that neither adds nor drops a byte-order mark.
    bom: bool

    def encode(self, text: str) -> bytes:
        return (_BOM * self.bom + text).encode(self.codec)


def read(path: str) -> bytes:
    """No more than it takes to tell that the file is too large."""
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
    codec = _exact(encoding or _declared(path, data) or _unicode_encoding(data), data)
    try:
        text = data.decode(codec)
    except UnicodeError as error:
        raise CheckError(f"it is not in {encoding or codec}: name another --encoding") from error
    if "\0" in text:
        raise _binary()
    return Source(path, data, text.removeprefix(_BOM), codec, text.startswith(_BOM))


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


def _unicode_encoding(data: bytes) -> str:
    # Guessing among older encodings misreads short texts: Windows-1252's "’s" is valid GBK too.
    if match := from_bytes(data, cp_isolation=["utf_8", "utf_16", "utf_32"]).best():
        return match.encoding
    if b"\0" in data:
        raise _binary()
    raise CheckError(
        "its encoding is neither UTF-8 nor UTF-16: save it as UTF-8, or name the encoding with"
        " --encoding, such as gbk, big5 or windows-1252"
    )


def _binary() -> BinaryFileError:
    return BinaryFileError(
        "it has a NUL byte, so it is a binary file, or UTF-16 without a byte-order mark (for that,"
        " use --encoding utf-16-le)"
    )


def _exact(encoding: str, data: bytes) -> str:
    """Python's `utf-16` would write the file back in this machine's byte order."""
    name = codecs.lookup(encoding).name.removesuffix("-sig")
    if name not in ("utf-16", "utf-32"):
        return name
    return f"{name}-be" if data.startswith(_BOM.encode(f"{name}-be")) else f"{name}-le"
