"""The stream of examples that a stage trains on, in seeded rounds."""

import random
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from pathlib import Path
from typing import NamedTuple

from gec_lsp.core.stand_ins import described
from gec_lsp.core.text import STAND_IN
from gec_lsp.engines.english.edits.words import Parse
from gec_lsp.engines.english.sggec.subwords import Reading
from gec_lsp.lab.corpora.files import find
from gec_lsp.lab.corpora.pairs import read_misspellings
from gec_lsp.lab.training.english.models import Reader
from gec_lsp.lab.training.english.recipe import Recipe, Source, Stage
from gec_lsp.lab.training.english.screening import hard_negatives
from gec_lsp.lab.training.english.sources import Row, habits_for, rows
from gec_lsp.lab.training.english.spool import ShuffledRows
from gec_lsp.lab.training.english.synthetic import corrupt, fragment
from gec_lsp.lab.training.english.tagger.labels import has_arcs, label
from gec_lsp.lab.training.english.trees import Trees
from gec_lsp.lab.training.english.world import ALONE, World

# Sentences in a round. A round is sorted into batches by length, and followed by a checkpoint.
ROUND = 600
# A synthetic sentence gets one error, and up to one more for each this many words.
WORDS_PER_ERROR = 7


class Example(NamedTuple):
    source: Reading
    target: Reading
    optional: Reading | None = None  # The target with the optional edits too.
    trust: float = 1.0  # As in `Source`.

    def length(self) -> int:
        return max(len(self.source.tokens), len(self.target.tokens))


def _reread(subwords: Reader, text: str, original: Reading, start: int = 0) -> Reading:
    """It returns the reading of a text made from the original at `start`, with its stand-ins."""
    if not original.stand_ins:
        return subwords.read(text)
    return subwords.read(
        described(text, original.stand_ins[original.text.count(STAND_IN, 0, start) :])
    )


def rounds(
    recipe: Recipe,
    stage: Stage,
    folders: Sequence[Path],
    seed: int,
    subwords: Reader,
    trees: Trees,
    threads: Executor,
    world: World = ALONE,
    scratch: Path | None = None,
) -> Callable[[int], list[Example]]:
    """It returns a function that makes a round from its number, the same in a resumed run.

    What screening takes from it depends on the model too.
    Each process has its own share of every corpus, which waits on disk in `scratch`.
    """
    spelling = [x.files for x in recipe.corpora.values() if x.kind == "misspellings"]
    misspellings = read_misspellings(path for files in spelling for path in find(folders, files))
    habits = habits_for(recipe, stage, folders)
    name = f"{seed} {stage.name}" + f" rank {world.rank}" * bool(world.rank)
    pools = [
        ShuffledRows(
            world.shard(rows(recipe, source, folders)), random.Random(f"{name} {index}"), scratch
        )
        for index, source in enumerate(stage.sources)
    ]
    size = min(recipe.round_sentences or ROUND, stage.sentences / world.size)
    scale = size / sum(source.weight for source in stage.sources)

    sizes = trees.model.sizes
    tags = {*sizes.word_tags, *sizes.gap_tags}

    def example_of(row: Row, source: Source) -> Example:
        optional = subwords.read(row.optional) if row.optional else None
        return Example(subwords.read(row.source), subwords.read(row.target), optional, source.trust)

    def with_a_slip(example: Example, rng: random.Random) -> Example:
        """It returns the example with one slip. Any word may be swapped as a preposition."""
        text, words = example.source[:2]
        parse = Parse(("ADP IN",) * len(words), (0,) * len(words), ("case",) * len(words))
        text = corrupt(text, words, parse, 1, recipe.slips, misspellings, rng, habits)
        return example._replace(source=_reread(subwords, text, example.source))

    def needs_tree(example: Example) -> bool:
        """It returns whether the target must be parsed now. The step parses an unchanged one."""
        these, those = example.source.words, example.target.words
        if these == those or stage.detection_only:
            return False
        return not sizes.tagger or any(map(has_arcs, label(these, those, tags).rewrites))

    def make(number: int) -> list[Example]:
        rng = random.Random(f"{name} round {number}")
        trees.trim()
        examples: list[Example] = []
        to_corrupt: list[tuple[Reading, Source]] = []
        to_cut: list[tuple[Reading, Source]] = []
        for source, pool in zip(stage.sources, pools, strict=True):
            count = max(1, round(scale * source.weight))
            places = range(number * count * source.screened, (number + 1) * count * source.screened)
            read = [example_of(pool[row % len(pool)], source) for row in places]
            if source.screened > 1:
                hard = hard_negatives(trees.model, [x.target for x in read], count, threads)
                read = [read[place] for place in hard]
            for example in read:
                draw = rng.random()
                if draw < source.corrupted:
                    to_corrupt.append((example.target, source))
                elif draw < source.corrupted + source.fragments:
                    to_cut.append((example.target, source))
                elif draw < source.corrupted + source.fragments + source.slipped:
                    examples.append(with_a_slip(example, rng))
                else:
                    examples.append(example)
        trees.parse((clean for clean, _ in to_cut), threads)
        for clean, source in to_cut:
            text = fragment(clean.text, clean.words, trees[clean], rng)
            phrase = _reread(subwords, text, clean, max(0, clean.text.lower().find(text.lower())))
            if phrase.words and rng.random() < source.corrupted / 2:
                to_corrupt.append((phrase, source))
            else:
                examples.append(Example(phrase, phrase, trust=source.trust))
        changed = (x.target for x in examples if needs_tree(x))
        trees.parse([*(x for x, _ in to_corrupt), *changed], threads)
        for clean, source in to_corrupt:
            count = rng.randint(1, 1 + len(clean.words) // WORDS_PER_ERROR)
            mix, tree = source.errors or recipe.errors, trees[clean]
            text = corrupt(clean.text, clean.words, tree, count, mix, misspellings, rng, habits)
            examples.append(Example(_reread(subwords, text, clean), clean, trust=source.trust))
        examples = [example for example in examples if example.source.words]
        if trees.parser and not stage.detection_only:
            trees.parse((side for example in examples for side in example[:2]), threads)
        return examples

    return make
