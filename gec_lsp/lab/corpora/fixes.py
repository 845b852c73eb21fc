"""Sentences of documentation, before and after the commit that corrected them."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from gec_lsp.core.errors import CheckError
from gec_lsp.lab.corpora.files import find, read_lines
from gec_lsp.lab.corpora.prose import Split

# Inline code is in backticks.
FORMAT = "markdown"
FILES: dict[Split, str] = {"training": "train", "development": "dev", "test": "test"}


class Fix(NamedTuple):
    kinds: tuple[str, ...]  # One for each edit, such as "spelling" or "missing".
    source: str
    target: str


def read_fixes(paths: Iterable[Path]) -> Iterator[Fix]:
    for path in paths:
        for number, line in enumerate(read_lines(path), 1):
            match line.removesuffix("\n").split("\t"):
                case [_, _, _, kinds, source, target]:
                    yield Fix(tuple(kinds.split(",")), source, target)
                case [""]:
                    pass
                case _:
                    raise CheckError(
                        f"{path}:{number}: expected an id, a repository, a commit, kinds, a source"
                        " and a target, with tabs between them"
                    )


def has_fixes(folders: Sequence[Path]) -> bool:
    return any((folder / "fixes").is_dir() for folder in folders)


def fixes_of(folders: Sequence[Path], split: Split) -> list[Fix]:
    return list(read_fixes(find(folders, f"fixes/{FILES[split]}.tsv")))
