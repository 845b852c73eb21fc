"""What crosses the worker's stdio: one JSON object on each line."""

import json
import os
from dataclasses import dataclass
from typing import IO, BinaryIO, TypeVar

import cattrs

from gec_lsp.core.edit import Edit
from gec_lsp.core.errors import CheckError
from gec_lsp.core.languages import Language
from gec_lsp.core.search import GREEDY, Search

# Every version's messages have `version`, so that any two releases can tell that they differ.
VERSION = 5
# Small enough that diagnostics keep coming, and that an edit does not wait long behind a batch.
CPU_BATCH = 6


@dataclass(frozen=True)
class Request:
    pack: str  # A shipped pack's name, or a folder.
    language: Language
    checksum: str  # Of the pack's manifest, since the two ends may be on different machines.
    device: str
    idle: float  # If no request follows for this many seconds, the worker exits. 0 means never.
    sentences: list[str]  # With none, it only asks for the worker's `identity`, and loads nothing.
    search: Search = GREEDY  # Its packs are named as `pack` is.
    search_checksums: tuple[str, ...] = ()  # One for each of those.
    version: int = VERSION


@dataclass(frozen=True)
class Reply:
    """A request is over once each sentence has its `edits`, or at either kind of error."""

    loading: str | None = None  # The device that the pack is being loaded on.
    progress: tuple[str, float | None] | None = None
    batch: int | None = None  # The pack is loaded, and this many sentences at once would suit it.
    identity: str | None = None  # What decides its answers, besides the pack.
    edits: list[tuple[Edit, ...]] | None = None  # For the next few sentences.
    error: str | None = None
    not_downloaded: bool = False  # The error is only that the base model has yet to be fetched.
    gpu_error: str | None = None  # The CPU may still work.
    version: int = VERSION


Message = TypeVar("Message", Request, Reply)


def send(stream: IO[bytes], message: Request | Reply) -> None:
    stream.write(json.dumps(cattrs.unstructure(message)).encode() + b"\n")
    stream.flush()


def receive(line: bytes, kind: type[Message]) -> Message:
    sender = "the worker" if kind is Reply else "the worker's client"
    try:
        table = json.loads(line)
        if (version := table["version"]) != VERSION:
            raise CheckError(
                f"{sender} speaks protocol {version}, not {VERSION}: install the same release of"
                " gec-lsp at both ends, and restart it"
            )
        return cattrs.structure(table, kind)
    except (ValueError, TypeError, KeyError, cattrs.BaseValidationError) as error:
        raise CheckError(
            f"{sender} sent {line[:60].decode(errors='replace').strip()!r}, which is not gec-lsp's"
            " protocol: worker_command must run `gec-lsp worker` and print nothing else"
        ) from error


def take_stdout() -> BinaryIO:
    """It returns the real standard output. What a library prints now goes to standard error."""
    stream = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    return stream
