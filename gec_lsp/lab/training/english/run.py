"""A whole run: start or resume a model, go through the stages, write packs."""

import dataclasses
import time
from pathlib import Path

import torch

from gec_lsp.core.errors import CheckError
from gec_lsp.engines.english.sggec.stanza_parser import StanzaParser
from gec_lsp.lab.training.english.examples import rounds
from gec_lsp.lab.training.english.models import Model, RunState, reader_for
from gec_lsp.lab.training.english.starting import Run, new_model, start
from gec_lsp.lab.training.english.steps import Stepper, make_optimiser, parts_of_a_step
from gec_lsp.lab.training.english.trainer import train_stage
from gec_lsp.lab.training.english.trees import Trees
from gec_lsp.lab.training.english.world import World, join_world
from gec_lsp.lab.training.shared import checkpoint
from gec_lsp.lab.training.shared.precision import fastest_precision, use_precision
from gec_lsp.lab.training.shared.schedule import CHECKPOINT, Clock
from gec_lsp.lab.training.shared.steps import threads_for

__all__ = ["Run", "train"]


def _begin(run: Run, world: World, base: Path) -> tuple[Model, torch.optim.Optimizer, RunState]:
    """It returns the first checkpoint's contents. The main process makes it, and others read it."""
    recipe, saved = run.recipe, run.out / CHECKPOINT
    if world.is_main and not saved.exists():
        model, position = start(run, base, world.device)
        optimiser = make_optimiser(model.to(world.device), recipe.optimiser)
        position.stage = len(recipe.stages) - len(run.stages)
        checkpoint.save(saved, position, model, optimiser)
        world.barrier()
        return model, optimiser, position
    world.barrier()
    run.report(f"resuming from {saved}")
    position = checkpoint.read_position(saved, RunState)
    if recipe.architecture.right_to_left and not position.architecture.right_to_left:
        raise CheckError(f"{saved} is of a left-to-right model: name another --out")
    if recipe.architecture.from_scratch != position.architecture.from_scratch:
        raise CheckError(f"{saved} is of another recipe: name another --out")
    model = new_model(position.architecture, base).to(world.device)
    optimiser = make_optimiser(model, recipe.optimiser)
    checkpoint.restore(saved, model, optimiser)
    return model, optimiser, position


def train(run: Run) -> Model:
    recipe, deadline, world = run.recipe, time.monotonic() + 60 * run.minutes, join_world()
    if not world.is_main:
        run = dataclasses.replace(run, report=lambda _: None)
    run.check_data()
    models = recipe.parser.stanza
    parser = None if models is None else StanzaParser(models, str(world.device))
    run.out.mkdir(parents=True, exist_ok=True)
    base = run.base_folder()
    model, optimiser, position = _begin(run, world, base)
    model.parser.eval().requires_grad_(False)
    if world.device.type == "cpu" and not model.sizes.from_scratch:
        use_precision(model, precision := fastest_precision())
        run.report(f"frozen weights multiply in {precision}")
    else:
        count = sum(x.numel() for x in model.parameters() if x.requires_grad)
        run.report(f"training {count / 1e6:.1f} million weights on {world.device.type}")

    subwords, trees = reader_for(model.sizes, base), Trees(model, parser)
    last_saved = time.monotonic()

    def save(after_minutes: float) -> None:
        nonlocal last_saved
        if world.is_main and time.monotonic() - last_saved >= 60 * after_minutes:
            checkpoint.save(run.out / CHECKPOINT, position, model, optimiser)
            last_saved = time.monotonic()

    with threads_for(parts_of_a_step(model, world), world.device) as threads:
        stepper = Stepper(model, optimiser, recipe, trees, world, threads)
        for stage in recipe.stages[position.stage :]:
            if stage.applies_to(model.sizes):
                make_round = rounds(
                    recipe, stage, run.data, run.seed, subwords, trees, threads, world, run.out
                )
                used = recipe.credits(source.corpus for source in stage.sources)
                position.data = tuple(dict.fromkeys(position.data + used))
                stages = [x for x in recipe.stages[position.stage :] if x.applies_to(model.sizes)]
                clock = Clock(stages, position, deadline)
                for line in train_stage(stepper, stage, position, make_round, clock, run.seed):
                    save(recipe.checkpoint_minutes)
                    run.report(line)
            if stage.pack and world.is_main:
                run.write_pack(model, position, run.out / stage.pack)
            position.stage, position.round, position.progress = position.stage + 1, 0, 0.0
            save(0)
    world.barrier()
    return model
