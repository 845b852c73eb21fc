"""Tuning BERT's adapters through a recipe's stages, on a GPU if there is one."""

import os
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional
from torch.utils.data import DataLoader

from gec_lsp.engines.chinese.model import Bert
from gec_lsp.lab.training.chinese.batches import IGNORE_INDEX, Batch, BatchStream
from gec_lsp.lab.training.chinese.recipe import Stage, Tuning
from gec_lsp.lab.training.shared import checkpoint
from gec_lsp.lab.training.shared.precision import arithmetic, fastest_precision, use_precision
from gec_lsp.lab.training.shared.schedule import CHECKPOINT, Clock, Position
from gec_lsp.lab.training.shared.steps import PARTS, descend, threads_for

WARM_UP_STEPS = 50
# A character is one of thousands, so its loss would swamp the tags'.
CHARACTER_WEIGHT = 0.4
REPORT_SECONDS = 30


def prepare(model: Bert) -> str:
    """It moves the model to where it trains fastest, and returns where that is."""
    if torch.cuda.is_available():
        model.cuda()
        # cuDNN's attention would compile a kernel for each new shape of batch.
        torch.backends.cuda.enable_cudnn_sdp(False)
        return f"on {torch.cuda.get_device_name()}, in bf16"
    precision = fastest_precision()
    use_precision(model, precision)
    return f"on the CPU, with frozen weights in {precision}"


def losses(model: Bert, batch: Batch) -> Tensor:
    """It returns the summed losses of the grammar tags, the spelling tags and the characters."""
    states = model(batch.tokens).flatten(0, 1)
    wrong = batch.spelling.flatten()
    spelling = functional.binary_cross_entropy_with_logits(
        model.spelling(states)[:, 0], (wrong == 1).float(), wrong != IGNORE_INDEX, reduction="sum"
    )
    grammar, characters = (
        functional.cross_entropy(scores, right, ignore_index=IGNORE_INDEX, reduction="sum")
        for scores, right in (
            (model.grammar(states), batch.grammar.flatten()),
            (model.token_scores(states[batch.asked]), batch.characters),
        )
    )
    return torch.stack([grammar, spelling, CHARACTER_WEIGHT * characters])


def _tune_stage(
    model: Bert, stream: BatchStream, position: Position, clock: Clock
) -> Iterator[str]:
    """It trains until the clock ends the stage, and yields a line of progress now and then."""
    device = model.device
    gpu = device.type == "cuda"
    trained = [x for x in model.parameters() if x.requires_grad]
    optimiser = torch.optim.AdamW(trained, betas=(0.9, 0.98), weight_decay=0.0, fused=True)
    # Only a GPU outruns one process at making batches.
    workers = max(1, min(12, (os.cpu_count() or 1) - 2)) if gpu else 0
    batches = iter(DataLoader(stream, batch_size=None, num_workers=workers, pin_memory=gpu))
    parts = 1 if gpu else PARTS
    threads = threads_for(parts, device)

    def gradients(batch: Batch) -> tuple[Tensor, tuple[Tensor, ...]]:
        with torch.autocast(device.type, torch.bfloat16, enabled=gpu), arithmetic(model):
            found = losses(model, Batch(*(x.to(device, non_blocking=True) for x in batch)))
        mean = found.sum() / (parts * stream.tuning.batch_tokens)
        return found.detach(), torch.autograd.grad(mean, trained)

    model.train()
    reported, tokens, totals = time.monotonic(), 0, torch.zeros(3, device=device)
    for step, group in enumerate(zip(*[batches] * parts, strict=False), 1):
        summed, found = zip(*threads.map(gradients, group), strict=True)
        descend(optimiser, found, clock.rate() * min(1.0, step / WARM_UP_STEPS))
        clock.advance(sum(len(batch.tokens) for batch in group), clock.elapsed())

        totals += sum(summed)
        tokens += sum(batch.tokens.numel() for batch in group)
        if (now := time.monotonic()) - reported > REPORT_SECONDS or position.progress >= 1:
            means = " + ".join(f"{total / tokens:.4f}" for total in totals.tolist())
            speed = f"{tokens / (now - reported):.0f} tokens a second"
            yield f"{stream.stage.name}: {position.progress:.0%}, loss {means}, {speed}"
            if position.progress >= 1:
                return
            reported, tokens = now, 0
            totals.zero_()


def tune(
    tuning: Tuning,
    model: Bert,
    position: Position,
    stream: Callable[[Stage], BatchStream],
    deadline: float,
    out: Path,
    report: Callable[[str], None],
) -> None:
    """It goes through the stages from `position` on, and keeps a checkpoint in `out`."""
    if tuning.stages[position.stage :]:
        report(f"tuning {prepare(model)}")
    while stages := tuning.stages[position.stage :]:
        own, clock = stream(stages[0]), Clock(stages, position, deadline)
        for line in _tune_stage(model, own, position, clock):
            checkpoint.save(out / CHECKPOINT, position, model)
            report(line)
        position.stage, position.progress = position.stage + 1, 0.0
        checkpoint.save(out / CHECKPOINT, position, model)
