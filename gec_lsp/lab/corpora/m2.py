"""The M2 format of W&I, FCE, NUCLE and Lang-8, and its tokens as people type them."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from gec_lsp.core.errors import CheckError
from gec_lsp.engines.english.edits.words import Word, join_words
from gec_lsp.lab.corpora.files import read_lines

_JOINS_LEFT = re.compile(r"[.,;:!?%)\]}…»”]+|n['’]t|['’](s|m|d|re|ve|ll)", re.IGNORECASE)
_JOINS_RIGHT = set("([{$£€#«“")


class Annotation(NamedTuple):
    start: int
    end: int
    code: str
    correction: str


class Annotated(NamedTuple):
    tokens: list[str]
    annotations: list[Annotation]

    def corrected(self) -> list[str]:
        tokens = list(self.tokens)
        for start, end, code, correction in reversed(self.annotations):
            if code != "UNK":  # An error that has no correction.
                tokens[start:end] = correction.split()
        return tokens


class Judgements(NamedTuple):
    """A sentence, and the edits of each of its annotators. One with none counts as correct."""

    tokens: list[str]
    annotators: list[list[Annotation]]


def read_m2(path: Path) -> Iterator[Annotated]:
    """It yields each sentence, with the edits of the first annotator who appears for it."""
    return (Annotated(tokens, annotators[0]) for tokens, annotators in read_judgements(path))


def read_judgements(path: Path) -> Iterator[Judgements]:
    blocks = ("".join(run).strip() for _, run in groupby(read_lines(path), "\n".__eq__))
    for number, block in enumerate(filter(None, blocks), 1):
        source, *lines = block.split("\n")
        rows = [line.removeprefix("A ").split("|||") for line in lines]
        edits: dict[str, list[Annotation]] = {}
        try:
            if source.partition(" ")[0] != "S":
                raise ValueError(source)
            for span, code, correction, _, _, annotator in rows:
                annotations = edits.setdefault(annotator, [])
                if code != "noop":
                    start, end = map(int, span.split())
                    annotations.append(Annotation(start, end, code, correction))
        except ValueError as error:
            raise CheckError(f"{path}: sentence {number} is not valid M2") from error
        annotators = [sorted(found, key=lambda x: x[:2]) for found in edits.values()]
        yield Judgements(source[2:].split(" "), annotators or [[]])


def detokenise(tokens: Sequence[str]) -> tuple[str, list[Word]]:
    """It returns the text as typed, and where each token lies in it."""
    pieces: list[tuple[str, bool]] = []
    quoted = {'"': False, "'": False}
    joined = False
    for index, token in enumerate(tokens):
        before, after = tokens[index - 1] if index else "", "".join(tokens[index + 1 : index + 2])
        left, right = bool(_JOINS_LEFT.fullmatch(token)), token in _JOINS_RIGHT
        if token in quoted:
            possessive = token == "'" and before.endswith("s") and token not in tokens[index + 1 :]
            left = quoted[token] or possessive or not after
            right = quoted[token] = not left
        elif token in "-/":
            left = right = before.isalnum() and after.isalnum()
        elif token == "not":
            left = before.lower() == "can"
        pieces.append((token, not (left or joined)))
        joined = right
    return join_words(pieces)
