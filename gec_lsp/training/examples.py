"""The stream of examples that a stage trains on, in seeded rounds."""

import random
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor
from pathlib import Path
from typing import NamedTuple

import torch

from gec_lsp.corpora.files import find
from gec_lsp.corpora.pairs import Pair, read_misspellings, read_pairs
from gec_lsp.corpora.prose import read_prose, with_stand_ins
from gec_lsp.edits.words import Parse
from gec_lsp.engines.english.model.sggec import SGGEC
from gec_lsp.engines.english.subwords import Reading, Subwords
from gec_lsp.errors import CheckError
from gec_lsp.training.recipe import Recipe, Source, Stage
from gec_lsp.training.synthetic import corrupt, fragment
from gec_lsp.training.tensors import Sentences, by_length, parse_features

# Sentences in a round. A round is sorted into batches by length, and followed by a checkpoint.
ROUND = 600
# A synthetic sentence gets one error, and up to one more for each this many words.
WORDS_PER_ERROR = 7


class Example(NamedTuple):
    source: Reading
    target: Reading

    def length(self) -> int:
        return max(len(self.source.tokens), len(self.target.tokens))


class Trees:
    """Each sentence's parse, made once: the parser and the layers below it no longer change."""

    def __init__(self, model: SGGEC) -> None:
        self._model = model
        self._known: dict[tuple[str, ...], Parse] = {}

    def __getitem__(self, reading: Reading) -> Parse:
        return self._known[self._key(reading)]

    @staticmethod
    def _key(reading: Reading) -> tuple[str, ...]:
        return tuple(word.text for word in reading.words)

    def add(self, readings: Sequence[Reading], words: torch.Tensor, present: torch.Tensor) -> None:
        if any(self._key(reading) not in self._known for reading in readings):
            parses = parse_features(self._model, words, present)
            for reading, parse in zip(readings, parses, strict=True):
                self._known.setdefault(self._key(reading), parse)

    def parse(self, readings: Iterable[Reading], threads: Executor) -> None:
        def run(batch: list[Reading]) -> None:
            sentences = Sentences.of(batch)
            self.add(batch, self._model.read(*sentences)[1], sentences.words_present)

        new = {self._key(x): x for x in readings if self._key(x) not in self._known}
        list(
            threads.map(
                run, by_length(new.values(), lambda x: len(x.tokens), 400, random.Random(0))
            )
        )


def _rows(recipe: Recipe, source: Source, folders: Sequence[Path]) -> list[Pair]:
    corpus = recipe.corpora[source.corpus]
    paths = find(folders, corpus.files)
    if corpus.kind == "prose":
        pairs = [Pair(x, x) for x in map(with_stand_ins, read_prose(paths, "training"))]
    else:
        pairs = [pair for path in paths for pair in read_pairs(path)]
    rows = [
        pair
        for pair in pairs
        if all(0 < len(side.split()) <= source.max_words for side in pair)
        and (pair.source != pair.target or not source.errors_only)
    ]
    if not rows:
        raise CheckError(f"the corpus {source.corpus} has no sentence to train on")
    return rows


def rounds(
    recipe: Recipe,
    stage: Stage,
    folders: Sequence[Path],
    seed: int,
    subwords: Subwords,
    trees: Trees,
    threads: Executor,
) -> Callable[[int], list[Example]]:
    """A round depends only on the seed and its number, so a resumed run sees the same ones."""
    spelling = [x.files for x in recipe.corpora.values() if x.kind == "misspellings"]
    misspellings = read_misspellings(path for files in spelling for path in find(folders, files))
    pools = [_rows(recipe, source, folders) for source in stage.sources]
    for index, pool in enumerate(pools):
        random.Random(f"{seed} {stage.name} {index}").shuffle(pool)
    scale = min(ROUND, stage.sentences) / sum(source.weight for source in stage.sources)

    def make(number: int) -> list[Example]:
        rng = random.Random(f"{seed} {stage.name} round {number}")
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
        trees.parse([*to_corrupt, *to_cut, *changed], threads)
        for clean in to_cut:
            phrase = subwords.read(fragment(clean.text, clean.words, trees[clean], rng))
            examples.append(Example(phrase, phrase))
        for clean in to_corrupt:
            count = rng.randint(1, 1 + len(clean.words) // WORDS_PER_ERROR)
            text = corrupt(
                clean.text, clean.words, trees[clean], count, recipe.errors, misspellings, rng
            )
            examples.append(Example(subwords.read(text), clean))
        return [example for example in examples if example.source.words]

    return make
