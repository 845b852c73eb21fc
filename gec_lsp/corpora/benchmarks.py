"""English corpora that are only for scoring."""

from collections.abc import Sequence
from pathlib import Path

from gec_lsp.corpora.files import find, read
from gec_lsp.corpora.m2 import Judgements, read_judgements
from gec_lsp.errors import CheckError


def read_tokenised(path: Path, expected: int | None = None) -> list[list[str]]:
    """A sentence on each line, with spaces between its tokens."""
    lines = read(path).removesuffix("\n").split("\n")
    if expected not in (None, len(lines)):
        raise CheckError(f"{path} has {len(lines)} lines, but there are {expected} sentences")
    return [line.split() for line in lines]


def read_conll14(folders: Sequence[Path]) -> list[Judgements]:
    return list(read_judgements(find(folders, "conll14/official-2014.combined.m2")[0]))
