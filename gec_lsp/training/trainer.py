"""One stage of training: the steps, their learning rate, and the clock."""

import random
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor

import torch
from torch import Tensor

from gec_lsp.engines.english.model.sggec import SGGEC
from gec_lsp.training.checkpoint import Position
from gec_lsp.training.examples import Example, Trees
from gec_lsp.training.losses import detection_loss, joint_loss
from gec_lsp.training.recipe import Recipe, Stage
from gec_lsp.training.tensors import by_length

# A step's batch is this many parts, each on its own thread. At these sizes that is faster than
# sharing each product between threads, and it suffers less when other work takes a core.
PARTS = 2
WARM_UP_STEPS = 12
# The parts that start from nothing learn at this share of the adapters' rate.
NEW_PART_RATE = 0.3


def make_optimiser(model: SGGEC) -> torch.optim.Optimizer:
    adapters = [*model.encoder.parameters(), *model.decoder.parameters()]
    parts = (model.syntax, model.copy, model.tree_correction, model.detection)
    new = [parameter for part in parts if part for parameter in part.parameters()]
    groups = [{"params": adapters, "scale": 1.0}, {"params": new, "scale": NEW_PART_RATE}]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)


def train_stage(
    model: SGGEC,
    optimiser: torch.optim.Optimizer,
    recipe: Recipe,
    stage: Stage,
    position: Position,
    make_round: Callable[[int], list[Example]],
    trees: Trees,
    threads: Executor,
    seconds: float,
) -> Iterator[str]:
    """Train until the stage's sentences or the seconds run out, with a report after each round.

    The learning rate follows whichever is running out faster, so it always completes its decay.
    """
    parameters: list[Tensor] = [x for group in optimiser.param_groups for x in group["params"]]
    started, done_before = time.monotonic(), position.progress

    def gradients(batch: Sequence[Example]) -> tuple[Sequence[Tensor], float, int]:
        loss, surprisal, tokens = (
            detection_loss(model, batch)
            if stage.detection_only
            else joint_loss(model, batch, trees, recipe.losses)
        )
        mean = loss / recipe.batch_subwords
        return torch.autograd.grad(mean, parameters, allow_unused=True), surprisal, tokens

    if model.detection:
        model.detection.train(stage.detection_only)
    seen = 0
    while position.progress < 1:
        round_started, surprisal, tokens = time.monotonic(), 0.0, 0
        size, rng = recipe.batch_subwords // PARTS, random.Random(position.round)
        batches = by_length(make_round(position.round), Example.length, size, rng)
        # A step waits for its slowest part, so its parts are of a size.
        batches.sort(key=lambda batch: len(batch) * batch[-1].length())
        steps = [batches[first : first + PARTS] for first in range(0, len(batches), PARTS)]
        for step, parts in enumerate(rng.sample(steps, len(steps)), 1):
            found, surprisals, counts = zip(*threads.map(gradients, parts), strict=True)
            for parameter, *pieces in zip(parameters, *found, strict=True):
                parameter.grad = None if pieces[0] is None else sum(pieces[1:], pieces[0])
            rate = stage.rate[0] + (stage.rate[1] - stage.rate[0]) * position.progress
            warmth = 1.0 if position.round else min(1.0, step / WARM_UP_STEPS)
            for group in optimiser.param_groups:
                group["lr"] = rate * warmth * group["scale"]
                torch.nn.utils.clip_grad_norm_(group["params"], 1.0)
            optimiser.step()

            surprisal, tokens = surprisal + sum(surprisals), tokens + sum(counts)
            sentences = sum(map(len, parts))
            seen += sentences
            position.sentences[stage.name] = position.sentences.get(stage.name, 0) + sentences
            by_clock = (1 - done_before) * (time.monotonic() - started) / seconds
            position.progress = min(1.0, done_before + max(by_clock, seen / stage.sentences))
            if position.progress >= 1:
                break
        position.round += 1
        yield (
            f"{stage.name}: {position.progress:.0%}, {position.sentences[stage.name]} sentences,"
            f" loss {surprisal / tokens:.3f},"
            f" {tokens / (time.monotonic() - round_started):.0f} tokens a second"
        )
