"""The stream of examples that a stage trains on, in seeded rounds."""

import random
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from pathlib import Path
from typing import NamedTuple

from gec_lsp.core.errors import CheckError
from gec_lsp.engines.english.sggec.subwords import Reading, Subwords
from gec_lsp.lab.corpora.files import find
from gec_lsp.lab.corpora.pairs import Pair, read_misspellings, read_pairs
from gec_lsp.lab.corpora.prose import read_with_documents, with_stand_ins
from gec_lsp.lab.training.english.recipe import Corpus, Recipe, Source, Stage
from gec_lsp.lab.training.english.spool import Spool
from gec_lsp.lab.training.english.synthetic import corrupt, fragment
from gec_lsp.lab.training.english.team import ALONE, Team
from gec_lsp.lab.training.english.trees import Trees

# Sentences in a round. A round is sorted into batches by length, and followed by a checkpoint.
ROUND = 600
# A synthetic sentence gets one error, and up to one more for each this many words.
WORDS_PER_ERROR = 7


class Example(NamedTuple):
    source: Reading
    target: Reading

    def length(self) -> int:
        return max(len(self.source.tokens), len(self.target.tokens))


def _pairs(corpus: Corpus, folders: Sequence[Path]) -> Iterator[Pair]:
    paths = find(folders, corpus.files)
    if corpus.kind != "prose":
        return (pair for path in paths for pair in read_pairs(path))
    sentences = (with_stand_ins(x) for _, x in read_with_documents(paths, "training"))
    return (Pair(x, x) for x in sentences)


def rows(recipe: Recipe, source: Source, folders: Sequence[Path]) -> Iterator[Pair]:
    found = False
    for pair in _pairs(recipe.corpora[source.corpus], folders):
        fits = all(0 < len(side.split()) <= source.max_words for side in pair)
        if fits and (pair.source != pair.target or not source.errors_only):
            found = True
            yield pair
    if not found:
        raise CheckError(f"the corpus {source.corpus} has no sentence to train on")


def rounds(
    recipe: Recipe,
    stage: Stage,
    folders: Sequence[Path],
    seed: int,
    subwords: Subwords,
    trees: Trees,
    threads: Executor,
    team: Team = ALONE,
    scratch: Path | None = None,
) -> Callable[[int], list[Example]]:
    """A round depends only on the seed and its number, so a resumed run sees the same ones.

    Each process of the team has its own share of every corpus, which waits on disk in `scratch`.
    """
    spelling = [x.files for x in recipe.corpora.values() if x.kind == "misspellings"]
    misspellings = read_misspellings(path for files in spelling for path in find(folders, files))
    name = f"{seed} {stage.name}" + f" rank {team.rank}" * bool(team.rank)
    pools = [
        Spool(team.share(rows(recipe, source, folders)), random.Random(f"{name} {index}"), scratch)
        for index, source in enumerate(stage.sources)
    ]
    size = min(recipe.round_sentences or ROUND, stage.sentences / team.size)
    scale = size / sum(source.weight for source in stage.sources)

    def make(number: int) -> list[Example]:
        rng = random.Random(f"{name} round {number}")
        trees.trim()
        examples, to_corrupt, to_cut = [], [], []
        for source, pool in zip(stage.sources, pools, strict=True):
            count = max(1, round(scale * source.weight))
            for row in range(number * count, (number + 1) * count):
                example = Example(*map(subwords.read, pool[row % len(pool)]))
                draw = rng.random()
                if draw < source.corrupted:
                    to_corrupt.append(example.target)
                elif draw < source.corrupted + source.fragments:
                    to_cut.append(example.target)
                else:
                    examples.append(example)
        # A target that equals its source is parsed in the training step, which reads it anyway.
        changed = [target for source, target in examples if source.words != target.words]
        trees.parse([*to_corrupt, *to_cut, *changed * (not stage.detection_only)], threads)
        for clean in to_cut:
            phrase = subwords.read(fragment(clean.text, clean.words, trees[clean], rng))
            examples.append(Example(phrase, phrase))
        for clean in to_corrupt:
            count = rng.randint(1, 1 + len(clean.words) // WORDS_PER_ERROR)
            text = corrupt(
                clean.text, clean.words, trees[clean], count, recipe.errors, misspellings, rng
            )
            examples.append(Example(subwords.read(text), clean))
        examples = [example for example in examples if example.source.words]
        if trees.parser and not stage.detection_only:
            trees.parse((side for example in examples for side in example), threads)
        return examples

    return make
