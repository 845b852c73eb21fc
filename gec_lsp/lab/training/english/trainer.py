"""One stage of training: its rounds, and their steps."""

import random
import time
import zlib
from collections.abc import Callable, Iterator

import torch

from gec_lsp.engines.english.sggec.model.sggec import SGGEC
from gec_lsp.engines.english.sggec.tensors import by_length
from gec_lsp.lab.training.english.examples import Example
from gec_lsp.lab.training.english.models import RunState
from gec_lsp.lab.training.english.recipe import Stage
from gec_lsp.lab.training.english.steps import Stepper
from gec_lsp.lab.training.shared.schedule import Clock

WARM_UP_STEPS = 12


def _steps(
    stepper: Stepper, examples: list[Example], rng: random.Random
) -> list[list[list[Example]]]:
    batches, parts = by_length(examples, Example.length, stepper.part_subwords, rng), stepper.parts
    # A step waits for its slowest part, so its parts are of a size.
    batches.sort(key=lambda batch: len(batch) * batch[-1].length())
    steps = [batches[first : first + parts] for first in range(0, len(batches), parts)]
    return rng.sample(steps, len(steps))


def train_stage(
    stepper: Stepper,
    stage: Stage,
    position: RunState,
    make_round: Callable[[int], list[Example]],
    clock: Clock,
    seed: int,
) -> Iterator[str]:
    """It trains until the clock ends the stage, and yields a line of progress after each round.

    Several processes count all their sentences, and go by the first one's time, to stay in step.
    """
    world = stepper.world
    if isinstance(stepper.model, SGGEC) and stepper.model.detection:
        stepper.model.detection.train(stage.detection_only)
    while position.progress < 1:
        round_started, surprisal, tokens = time.monotonic(), 0.0, 0.0
        steps = _steps(stepper, make_round(position.round), random.Random(position.round))
        # Dropout differs between processes, and repeats in a resumed run.
        torch.manual_seed(zlib.crc32(f"{seed} {stage.name} {position.round} {world.rank}".encode()))
        for step in range(int(max(world.gather(len(steps))[0]))):
            rate = clock.rate() * (1.0 if position.round else min(1.0, (step + 1) / WARM_UP_STEPS))
            if step < len(steps):
                own = (*stepper.step(steps[step], stage, rate), sum(map(len, steps[step])))
            else:  # This process has run out first, but must still join in the average.
                stepper.step([steps[0][0][:1]], stage, rate, weight=0.0)
                own = 0.0, 0, 0

            elapsed, surprisals, counts, sizes = world.gather(clock.elapsed(), *own)
            surprisal, tokens = surprisal + sum(surprisals), tokens + sum(counts)
            clock.advance(int(sum(sizes)), elapsed[0])
            if position.progress >= 1:
                break
        position.round += 1
        yield (
            f"{stage.name}: {position.progress:.0%}, {position.sentences[stage.name]} sentences,"
            f" loss {surprisal / tokens:.3f},"
            f" {tokens / (time.monotonic() - round_started):.0f} tokens a second"
        )
