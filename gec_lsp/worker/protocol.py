"""What crosses the worker's stdio: one JSON object on each line."""

import json
import os
from dataclasses import dataclass
from typing import IO, BinaryIO

import cattrs

from gec_lsp.edits.edit import Edit

VERSION = 1


@dataclass(frozen=True)
class Request:
    version: int
    pack: str
    sentences: list[str]
    device: str = "auto"


@dataclass(frozen=True)
class Reply:
    """A request gets any number of replies with `progress`, then one with `edits` or `error`."""

    progress: tuple[str, float | None] | None = None
    edits: list[tuple[Edit, ...]] | None = None
    error: str | None = None


def send(stream: IO[bytes], message: Request | Reply) -> None:
    stream.write(json.dumps(cattrs.unstructure(message)).encode() + b"\n")
    stream.flush()


def take_stdout() -> BinaryIO:
    """The real standard output. From now on, whatever a library prints goes to standard error."""
    stream = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    return stream
