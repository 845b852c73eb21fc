"""Universal Dependencies treebanks, in CoNLL-U."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from gec_lsp.core.errors import CheckError
from gec_lsp.engines.english.edits.words import Parse, Word, join_words
from gec_lsp.lab.corpora.files import read


class Tree(NamedTuple):
    words: list[Word]
    parse: Parse


def read_treebank(path: Path) -> Iterator[Tree]:
    for number, block in enumerate(read(path).split("\n\n"), 1):
        rows = [line.split("\t") for line in block.split("\n") if line[:1].isdigit()]
        if rows:
            try:
                yield _tree(rows)
            except ValueError as error:
                raise CheckError(f"{path}: sentence {number} is not valid CoNLL-U") from error


def _tree(rows: list[list[str]]) -> Tree:
    pieces, tags, heads, relations = [], [], [], []
    glued: set[int] = set()  # Words with no space before them.
    for number, form, _, upos, xpos, _, head, relation, _, notes in rows:
        if "." in number:  # An empty node of the enhanced graph.
            continue
        first, _, last = number.partition("-")
        glued.update(range(int(first) + 1, int(last or first) + 1 + ("SpaceAfter=No" in notes)))
        if not last:
            pieces.append((form, int(number) not in glued))
            tags.append(f"{upos} {xpos}")
            heads.append((int(head) or int(number)) - 1)
            relations.append(relation)
    return Tree(join_words(pieces)[1], Parse(tuple(tags), tuple(heads), tuple(relations)))


def attachment_scores(gold: Sequence[Parse], predicted: Sequence[Parse]) -> dict[str, float]:
    """It returns UPOS, UAS and LAS in percent. As in CoNLL 2018, subtypes do not count."""
    tagged = attached = labelled = 0
    for truth, guess in zip(gold, predicted, strict=True):
        for index, head in enumerate(truth.heads):
            relations = {parse.relations[index].partition(":")[0] for parse in (truth, guess)}
            tagged += truth.pos(index) == guess.pos(index)
            attached += head == guess.heads[index]
            labelled += head == guess.heads[index] and len(relations) == 1
    words = sum(len(parse.heads) for parse in gold)
    return {
        "UPOS": 100 * tagged / words,
        "UAS": 100 * attached / words,
        "LAS": 100 * labelled / words,
    }
