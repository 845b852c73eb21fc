"""A whole run: start or resume a model, train the parser, go through the stages, write packs."""

import dataclasses
import math
import random
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import torch

from gec_lsp.corpora.files import find
from gec_lsp.corpora.treebank import read_treebank
from gec_lsp.engines.english.model.sggec import SGGEC
from gec_lsp.engines.english.subwords import Subwords
from gec_lsp.errors import CheckError
from gec_lsp.packs.base import BASE_WEIGHTS, TOKENIZER, fetch_base
from gec_lsp.packs.manifest import WEIGHTS, Training, read_manifest, verify
from gec_lsp.packs.weights import read_weights
from gec_lsp.progress import announcer
from gec_lsp.training import checkpoint
from gec_lsp.training.checkpoint import CHECKPOINT, Position
from gec_lsp.training.examples import Trees, rounds
from gec_lsp.training.export import export_pack
from gec_lsp.training.parser import train_parser
from gec_lsp.training.precision import fastest_precision, prepare_thread, use_precision
from gec_lsp.training.recipe import Recipe
from gec_lsp.training.schedule import seconds_left
from gec_lsp.training.trainer import PARTS, make_optimiser, train_stage


@dataclass(frozen=True)
class Run:
    recipe: Recipe
    data: Sequence[Path]
    out: Path  # Gets the checkpoint, and a folder for each pack.
    command: str  # Recorded in the packs.
    report: Callable[[str], None]
    seed: int = 1
    minutes: float = math.inf
    pack: Path | None = None  # Continue from this pack, unless `out` has a checkpoint.
    first_stage: str | None = None


def _from_pack(run: Run, pack: Path, base: Path) -> tuple[SGGEC, Position]:
    manifest = read_manifest(pack)
    verify(pack, manifest.checksums, "install the pack again")
    if manifest.base.checksums != run.recipe.base.checksums:
        raise CheckError(f"{pack} is built on {manifest.base.model}, not on the recipe's base")
    sizes = manifest.architecture
    if run.recipe.architecture.right_to_left:
        sizes = dataclasses.replace(sizes, right_to_left=True)
    model = SGGEC(sizes, base / BASE_WEIGHTS)
    model.load_state_dict({k: torch.tensor(x) for k, x in read_weights(pack / WEIGHTS).items()})
    history = manifest.training
    return model, Position(model.sizes, sentences=dict(history.sentences), data=history.data)


def _from_base(run: Run, base: Path, subwords: Subwords) -> tuple[SGGEC, Position]:
    recipe = run.recipe
    patterns = [recipe.corpora[name].files for name in recipe.parser.corpora]
    training, development = (
        [tree for files in group for path in find(run.data, files) for tree in read_treebank(path)]
        for group in (patterns, [recipe.parser.development])
    )
    sizes = dataclasses.replace(
        recipe.architecture,
        tags=tuple(sorted({x for tree in training for x in tree.parse.tags})),
        relations=tuple(sorted({x for tree in training for x in tree.parse.relations})),
    )
    model = SGGEC(sizes, base / BASE_WEIGHTS)
    use_precision(model, fastest_precision())
    rng = random.Random(run.seed)
    train_parser(model, subwords, training, development, recipe.parser.epochs, rng, run.report)
    return model, Position(sizes, data=recipe.credits(recipe.parser.corpora))


def train(run: Run) -> None:
    recipe, saved = run.recipe, run.out / CHECKPOINT
    deadline = time.monotonic() + 60 * run.minutes
    names = [stage.name for stage in recipe.stages]
    if run.first_stage not in (None, *names):
        raise CheckError(f"the recipe has no stage {run.first_stage}; it has {', '.join(names)}")
    first = names.index(run.first_stage or names[0])
    for source in (source for stage in recipe.stages[first:] for source in stage.sources):
        find(run.data, recipe.corpora[source.corpus].files)  # Fail now, not in an hour.
    run.out.mkdir(parents=True, exist_ok=True)
    base = fetch_base(recipe.base, announcer(run.report))
    subwords = Subwords(base / TOKENIZER)
    torch.manual_seed(run.seed)

    if saved.exists():
        run.report(f"resuming from {saved}")
        position = checkpoint.read_position(saved)
        if recipe.architecture.right_to_left and not position.architecture.right_to_left:
            raise CheckError(f"{saved} is of a left-to-right model: name another --out")
        model = SGGEC(position.architecture, base / BASE_WEIGHTS)
        optimiser = make_optimiser(model)
        checkpoint.restore(saved, model, optimiser)
    else:
        model, position = (
            _from_pack(run, run.pack, base) if run.pack else _from_base(run, base, subwords)
        )
        optimiser, position.stage = make_optimiser(model), first
        checkpoint.save(saved, position, model, optimiser)
    model.parser.eval()
    precision = fastest_precision()
    use_precision(model, precision)
    run.report(f"frozen weights multiply in {precision}")

    trees, cores = Trees(model), max(1, torch.get_num_threads() // PARTS)
    with ThreadPoolExecutor(PARTS, initializer=prepare_thread, initargs=(cores,)) as threads:
        for stage in recipe.stages[position.stage :]:
            stages = [x for x in recipe.stages[position.stage :] if x.teaches(model.sizes)]
            if stage.teaches(model.sizes):
                make_round = rounds(recipe, stage, run.data, run.seed, subwords, trees, threads)
                used = recipe.credits(source.corpus for source in stage.sources)
                position.data = tuple(dict.fromkeys(position.data + used))
                seconds = seconds_left(stages, position.progress, deadline)
                for line in train_stage(
                    model, optimiser, recipe, stage, position, make_round, trees, threads, seconds
                ):
                    checkpoint.save(saved, position, model, optimiser)
                    run.report(line)
            if stage.pack:
                history = Training(run.command, dict(position.sentences), position.data)
                export_pack(model, run.out / stage.pack, recipe.base, history)
                run.report(f"wrote the pack {run.out / stage.pack}")
            position.stage, position.round, position.progress = position.stage + 1, 0, 0.0
            checkpoint.save(saved, position, model, optimiser)
