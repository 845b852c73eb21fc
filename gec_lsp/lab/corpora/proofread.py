"""Whole stretches of manuals, with every mistake marked, in either language."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from gec_lsp.core.errors import CheckError
from gec_lsp.core.text import Span, replace
from gec_lsp.lab.corpora.files import find, read_lines
from gec_lsp.lab.corpora.fixes import FILES
from gec_lsp.lab.corpora.prose import Split


class Mark(NamedTuple):
    """One edit by a proofreader. One that is not `sure` is optional."""

    start: int
    end: int
    new: str
    kind: str
    sure: bool

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


class Proofread(NamedTuple):
    text: str  # Markdown.
    readings: Sequence[Sequence[Mark]]
    register: str = "rough"  # Or "edited".

    def corrected(self, *, optional: bool = False) -> str:
        """It returns the text with the first reading's sure edits, or with all of them."""
        made = (x for x in self.readings[0] if x.sure or optional)
        return replace(self.text, [(x.span, x.new) for x in made])


def read_proofread(paths: Iterable[Path]) -> Iterator[Proofread]:
    for path in paths:
        for number, line in enumerate(read_lines(path), 1):
            try:
                row = json.loads(line)
                readings = [[Mark(**x) for x in reading] for reading in row["readings"]]
                yield Proofread(row["text"], readings, row["register"])
            except (ValueError, KeyError, TypeError) as error:
                raise CheckError(
                    f"{path}:{number}: expected JSON with `text`, `register` and `readings`"
                ) from error


def has_proofread(folders: Sequence[Path]) -> bool:
    return any((folder / "proofread").is_dir() for folder in folders)


def proofread_of(folders: Sequence[Path], split: Split) -> list[Proofread]:
    return list(read_proofread(find(folders, f"proofread/{FILES[split]}.jsonl")))


def digest(sentence: str) -> str:
    return hashlib.sha256(sentence.encode()).hexdigest()[:10]


def read_labels(paths: Iterable[Path], sentences: Iterable[str]) -> Iterator[Proofread]:
    """It returns those of another corpus's sentences that the files label.

    A line has a sentence's `digest`, and then `START END SURE NEW` for each edit, all between tabs.
    """
    labels = {}
    for line in (x for path in paths for x in read_lines(path) if not x.startswith("#")):
        key, *edits = line.removesuffix("\n").split("\t")
        fields = (edit.split(" ", 3) for edit in edits)
        labels[key] = [Mark(int(a), int(b), new, "", sure == "1") for a, b, sure, new in fields]
    for sentence in sentences:
        if (marks := labels.pop(digest(sentence), None)) is not None:
            yield Proofread(sentence, [marks])
