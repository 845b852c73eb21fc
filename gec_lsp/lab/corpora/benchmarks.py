"""English corpora that are only for scoring."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from gec_lsp.core.errors import CheckError
from gec_lsp.lab.corpora.files import find, read
from gec_lsp.lab.corpora.m2 import Judgements, read_judgements
from gec_lsp.lab.corpora.prose import Split


class Rewritten(NamedTuple):
    tokens: list[str]
    references: Sequence[list[str]]


class MinimalPair(NamedTuple):
    good: str
    bad: str


def read_tokenised(path: Path, expected: int | None = None) -> list[list[str]]:
    """It returns each line's tokens, which spaces separate."""
    lines = read(path).removesuffix("\n").split("\n")
    if expected not in (None, len(lines)):
        raise CheckError(f"{path} has {len(lines)} lines, but there are {expected} sentences")
    return [line.split() for line in lines]


def read_conll14(folders: Sequence[Path]) -> list[Judgements]:
    return list(read_judgements(find(folders, "conll14/official-2014.combined.m2")[0]))


def read_jfleg(folders: Sequence[Path], split: Split) -> list[Rewritten]:
    name = "test" if split == "test" else "dev"
    path = find(folders, f"jfleg/{name}.src")[0]
    sources = read_tokenised(path)
    references = [read_tokenised(x, len(sources)) for x in find([path.parent], f"{name}.ref[0-9]")]
    return [Rewritten(tokens, rest) for tokens, *rest in zip(sources, *references, strict=True)]


def read_blimp(folders: Sequence[Path]) -> dict[str, list[MinimalPair]]:
    """It returns BLiMP's minimal pairs, by paradigm."""
    path = find(folders, "blimp/pairs.tsv")[0]
    paradigms: dict[str, list[MinimalPair]] = {}
    for number, line in enumerate(read(path).split("\n"), 1):
        match line.split("\t"):
            case [""] | ["paradigm", "good", "bad"]:
                pass
            case [paradigm, good, bad]:
                paradigms.setdefault(paradigm, []).append(MinimalPair(good, bad))
            case _:
                raise CheckError(f"{path}:{number}: expected a paradigm, a good and a bad sentence")
    if not paradigms:
        raise CheckError(f"{path} has no pairs")
    return paradigms
