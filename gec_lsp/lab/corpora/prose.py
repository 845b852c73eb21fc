"""Edited prose, as `doc_id<TAB>sentence` lines with inline code in backticks."""

import re
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal, cast

from gec_lsp.core.errors import CheckError
from gec_lsp.core.stand_ins import Kind, StandIn, described
from gec_lsp.core.text import STAND_IN
from gec_lsp.lab.corpora.files import read_lines

Split = Literal["test", "development", "training"]
# The corpora put code and formulas alike in backticks. Our own sentences tell the kinds apart.
_HIDDEN = re.compile(
    r"`(?P<code>[^`]*)`(?a:\w*)|\$(?<![\w$]\$)(?P<formula>[^\s$]|[^\s$][^$`]*[^\s$])\$(?!\w)"
    r"|\\ref\{(?P<reference>[^}]*)\}|\\name\{(?P<name>[^}]*)\}"
)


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


def read_manuals(paths: Iterable[Path]) -> Iterator[str]:
    return (sentence for _, sentence in manuals_with_documents(paths))


def manuals_with_documents(paths: Iterable[Path]) -> Iterator[tuple[str, str]]:
    """It yields each document and sentence, from lines of repository, path and sentence."""
    lines = (line.removesuffix("\n") for path in paths for line in read_lines(path))
    return (line.rpartition("\t")[::2] for line in lines if line)


def with_stand_ins(sentence: str) -> str:
    return _HIDDEN.sub(STAND_IN, sentence)


def with_described_stand_ins(sentence: str) -> str:
    """It returns the sentence as an engine gets it."""
    found = (x for x in _HIDDEN.finditer(sentence) if x.lastgroup)
    stand_ins = [StandIn(cast(Kind, x.lastgroup), x[cast(str, x.lastgroup)]) for x in found]
    return described(with_stand_ins(sentence), stand_ins)
