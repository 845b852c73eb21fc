"""Listing the words that edited prose uses and the dictionaries lack, such as "iterable".

`python -m gec_lsp.lab.training.english.jargon DATA` prints the list that the English engine ships.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Container, Iterable
from pathlib import Path

from gec_lsp.engines.english.lexicon.spelling import Dictionary
from gec_lsp.lab.corpora.files import find
from gec_lsp.lab.corpora.pairs import read_misspellings
from gec_lsp.lab.corpora.prose import read_with_documents, with_stand_ins
from gec_lsp.lab.training.english.recipe import DEFAULT_RECIPE, read_recipe

# One writer's typo may repeat, but seldom in so many documents.
DOCUMENTS = 3
# A whole word, not a piece of a path or a compound. Shorter ones are too often slips for others.
_WORD = re.compile(r"(?<![\w'’./@-])[a-z]{4,}(?![\w'’/@-]|\.\w)")


def jargon(prose: Iterable[tuple[str, str]], misspellings: Container[str]) -> list[str]:
    """`prose` has each sentence after the name of its document."""
    dictionary, documents = Dictionary(), defaultdict(set)
    for document, sentence in prose:
        for word in _WORD.findall(with_stand_ins(sentence)):
            documents[word].add(document)
    common = (word for word, where in documents.items() if len(where) >= DOCUMENTS)
    return sorted(x for x in common if not dictionary.knows(x) and x not in misspellings)


def main(folders: list[Path]) -> None:
    corpora = read_recipe(DEFAULT_RECIPE).corpora.values()
    prose, lists = (
        [path for corpus in corpora if corpus.kind == kind for path in find(folders, corpus.files)]
        for kind in ("prose", "misspellings")
    )
    misspellings = {word for words in read_misspellings(lists).values() for word in words}
    print(*jargon(read_with_documents(prose, "training"), misspellings), sep="\n")


if __name__ == "__main__":
    main([*map(Path, sys.argv[1:])])
