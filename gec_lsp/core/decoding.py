"""The one place where a user's bytes become text."""

import codecs
from dataclasses import dataclass

from charset_normalizer import from_bytes

_BOM = "\ufeff"


@dataclass(frozen=True)
class Decoded:
    text: str  # With its line ends as they are, and without a byte-order mark.
    codec: str  # One that neither adds nor drops a byte-order mark.
    bom: bool

    def encode(self, text: str) -> bytes:
        """It returns another text in the same encoding, with the same byte-order mark."""
        return (_BOM * self.bom + text).encode(self.codec)


def decode(data: bytes, encoding: str | None = None, errors: str = "strict") -> Decoded:
    """It returns the text, or raises `UnicodeError`. Only Unicode's encodings are detected."""
    if not encoding:
        # Guessing among older encodings misreads short texts: Windows-1252's "’s" is valid GBK too.
        match = from_bytes(data, cp_isolation=["utf_8", "utf_16", "utf_32"]).best()
        encoding = match.encoding if match else "utf-8"
    codec = codecs.lookup(encoding).name.removesuffix("-sig")
    if codec in ("utf-16", "utf-32"):  # These would write it back in this machine's byte order.
        codec += "-be" if data.startswith(_BOM.encode(f"{codec}-be")) else "-le"
    text = data.decode(codec, errors)
    return Decoded(text.removeprefix(_BOM), codec, text.startswith(_BOM))
