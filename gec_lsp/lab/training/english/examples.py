"""The stream of examples that a stage trains on, in seeded rounds."""

import random
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from pathlib import Path
from typing import NamedTuple

from gec_lsp.engines.english.sggec.subwords import Reading, Subwords
from gec_lsp.lab.corpora.files import find
from gec_lsp.lab.corpora.pairs import read_misspellings
from gec_lsp.lab.training.english.recipe import Recipe, Source, Stage
from gec_lsp.lab.training.english.screening import most_suspect
from gec_lsp.lab.training.english.sources import habits_for, rows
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

    What screening takes from it depends on the model too.
    Each process of the team has its own share of every corpus, which waits on disk in `scratch`.
    """
    spelling = [x.files for x in recipe.corpora.values() if x.kind == "misspellings"]
    misspellings = read_misspellings(path for files in spelling for path in find(folders, files))
    habits = habits_for(recipe, stage, folders)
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
        examples: list[Example] = []
        to_corrupt: list[tuple[Reading, Source]] = []
        to_cut: list[tuple[Reading, Source]] = []
        for source, pool in zip(stage.sources, pools, strict=True):
            count = max(1, round(scale * source.weight))
            places = range(number * count * source.screened, (number + 1) * count * source.screened)
            read = [Example(*map(subwords.read, pool[row % len(pool)])) for row in places]
            if source.screened > 1:
                hard = most_suspect(trees.model, [x.target for x in read], count, threads)
                read = [read[place] for place in hard]
            for example in read:
                draw = rng.random()
                if draw < source.corrupted:
                    to_corrupt.append((example.target, source))
                elif draw < source.corrupted + source.fragments:
                    to_cut.append((example.target, source))
                else:
                    examples.append(example)
        trees.parse((clean for clean, _ in to_cut), threads)
        for clean, source in to_cut:
            phrase = subwords.read(fragment(clean.text, clean.words, trees[clean], rng))
            if phrase.words and rng.random() < source.corrupted / 2:
                to_corrupt.append((phrase, source))
            else:
                examples.append(Example(phrase, phrase))
        # A target that equals its source is parsed in the training step, which reads it anyway.
        changed = [target for source, target in examples if source.words != target.words]
        trees.parse([*(x for x, _ in to_corrupt), *changed * (not stage.detection_only)], threads)
        for clean, source in to_corrupt:
            count = rng.randint(1, 1 + len(clean.words) // WORDS_PER_ERROR)
            mix, tree = source.errors or recipe.errors, trees[clean]
            text = corrupt(clean.text, clean.words, tree, count, mix, misspellings, rng, habits)
            examples.append(Example(subwords.read(text), clean))
        examples = [example for example in examples if example.source.words]
        if trees.parser and not stage.detection_only:
            trees.parse((side for example in examples for side in example), threads)
        return examples

    return make
