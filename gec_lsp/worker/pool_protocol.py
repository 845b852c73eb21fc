"""What crosses the network between a pool and its clients: JSON over HTTP, and a token."""

import os
import re
from dataclasses import dataclass

from gec_lsp.core.decoding import decode
from gec_lsp.core.edit import Edit
from gec_lsp.core.errors import CheckError
from gec_lsp.core.folders import user_folder
from gec_lsp.core.languages import Language

# Every body has `version`, a refusal's too, so that any two releases can tell that they differ.
VERSION = 1
CHECK, HEALTH = "/check", "/health"

LARGEST_BODY = 1_000_000  # bytes
MAX_SENTENCES = 64
LONGEST_SENTENCE = 1_000  # characters

TOKEN_VARIABLE, TOKEN_FILE = "GEC_LSP_TOKEN", "token"


@dataclass(frozen=True)
class CheckRequest:
    language: Language
    sentences: list[str]  # With none, it only asks which model answers.
    urgent: bool = False  # A writer is waiting, so it goes before every bulk job.
    version: int = VERSION


@dataclass(frozen=True)
class Model:
    pack: str
    device: str
    fingerprint: str  # Of all that decides the answers: the pack, the device and the code.
    thresholds: dict[str, float]


@dataclass(frozen=True)
class CheckResponse:
    edits: list[tuple[Edit, ...]]  # For each sentence.
    model: Model
    batch: int  # How many sentences a request should hold,
    requests: int  # and how many such requests at once fill the pool as it is now.
    version: int = VERSION


def token_places() -> str:
    return f"{TOKEN_VARIABLE}, or the file {user_folder() / TOKEN_FILE}"


def read_token() -> str | None:
    """It returns the token, if any. The file is for an editor that no shell started."""
    token, file = os.environ.get(TOKEN_VARIABLE, ""), user_folder() / TOKEN_FILE
    try:
        if not token and file.exists():
            token = decode(file.read_bytes(), errors="replace").text
    except OSError as error:
        raise CheckError(f"cannot read {file}: {error.strerror}") from error
    if not re.fullmatch("[!-~]*", token := token.strip()):
        raise CheckError(f"the token must be one word of ASCII: see {token_places()}")
    return token or None
