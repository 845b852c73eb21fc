"""Edited prose, as `doc_id<TAB>sentence` lines with inline code in backticks."""

import re
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal

from gec_lsp.core.errors import CheckError
from gec_lsp.core.text import STAND_IN
from gec_lsp.lab.corpora.files import read_lines

Split = Literal["test", "development", "training"]


def split_of(document: str) -> Split:
    remainder = zlib.crc32(document.encode()) % 20
    return "test" if remainder == 0 else "development" if remainder == 1 else "training"


def read_prose(paths: Iterable[Path], split: Split) -> list[str]:
    return [sentence for _, sentence in read_with_documents(paths, split)]


def read_with_documents(paths: Iterable[Path], split: Split) -> Iterator[tuple[str, str]]:
    for path in paths:
        for number, line in enumerate((x.removesuffix("\n") for x in read_lines(path)), 1):
            document, _, sentence = line.partition("\t")
            if line and not sentence.strip():
                raise CheckError(f"{path}:{number}: expected a document id, a tab and a sentence")
            if line and split_of(document) == split:
                yield document, sentence


def with_stand_ins(sentence: str) -> str:
    return re.sub(r"`[^`]*`(?a:\w*)", STAND_IN, sentence)
