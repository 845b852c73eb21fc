"""Tuning BERT's adapters through one stage, on a GPU if there is one."""

import os
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import torch
from torch import Tensor
from torch.nn import functional
from torch.utils.data import DataLoader

from gec_lsp.lab.training.chinese.bert import Bert
from gec_lsp.lab.training.chinese.lessons import UNTAUGHT, Batch, Lessons
from gec_lsp.lab.training.shared.precision import (
    arithmetic,
    fastest_precision,
    prepare_thread,
    use_precision,
)

WARM_UP_STEPS = 50
# On a CPU, so many batches make a step, each on a thread of its own: small products scale badly.
PARTS = 2
# A character is one of thousands, so its loss would swamp the tags'.
CHARACTER_WEIGHT = 0.4
REPORT_SECONDS = 30


def prepare(model: Bert) -> str:
    """Move it to where it trains fastest, and say where that is."""
    if torch.cuda.is_available():
        model.cuda()
        # cuDNN's attention would compile a kernel for each new shape of batch.
        torch.backends.cuda.enable_cudnn_sdp(False)
        return f"on {torch.cuda.get_device_name()}, in bf16"
    precision = fastest_precision()
    use_precision(model, precision)
    return f"on the CPU, with frozen weights in {precision}"


def losses(model: Bert, batch: Batch) -> Tensor:
    """Those of the grammar tags, the spelling tags and the characters, each summed."""
    states = model(batch.tokens).flatten(0, 1)
    wrong = batch.spelling.flatten()
    spelling = functional.binary_cross_entropy_with_logits(
        model.spelling(states)[:, 0], (wrong == 1).float(), wrong != UNTAUGHT, reduction="sum"
    )
    grammar, characters = (
        functional.cross_entropy(scores, right, ignore_index=UNTAUGHT, reduction="sum")
        for scores, right in (
            (model.grammar(states), batch.grammar.flatten()),
            (model.token_scores(states[batch.asked]), batch.characters),
        )
    )
    return torch.stack([grammar, spelling, CHARACTER_WEIGHT * characters])


def tune(
    model: Bert, lessons: Lessons, done_before: float, seconds: float
) -> Iterator[tuple[float, int, str]]:
    """Until the stage's sentences or the seconds run out; the rate follows whichever runs faster.

    Now and then it gives how much is done, the sentences since the last time, and a line to show.
    """
    stage, device = lessons.stage, model.segment.device
    gpu = device.type == "cuda"
    trained = [x for x in model.parameters() if x.requires_grad]
    optimiser = torch.optim.AdamW(trained, betas=(0.9, 0.98), weight_decay=0.0, fused=True)
    # Only a GPU outruns one process at making batches.
    workers = max(1, min(12, (os.cpu_count() or 1) - 2)) if gpu else 0
    batches = iter(DataLoader(lessons, batch_size=None, num_workers=workers, pin_memory=gpu))
    parts = 1 if gpu else PARTS
    cores = max(1, torch.get_num_threads() // parts)
    at_once = min(parts, torch.get_num_threads())
    threads = ThreadPoolExecutor(at_once, initializer=prepare_thread, initargs=(cores,))

    def gradients(batch: Batch) -> tuple[Tensor, tuple[Tensor, ...]]:
        with torch.autocast(device.type, torch.bfloat16, enabled=gpu), arithmetic(model):
            found = losses(model, Batch(*(x.to(device, non_blocking=True) for x in batch)))
        mean = found.sum() / (parts * lessons.tuning.batch_tokens)
        return found.detach(), torch.autograd.grad(mean, trained)

    model.train()
    started = reported = time.monotonic()
    done, seen, sentences, tokens = done_before, 0, 0, 0
    totals = torch.zeros(3, device=device)
    for step, group in enumerate(zip(*[batches] * parts, strict=False), 1):
        summed, found = zip(*threads.map(gradients, group), strict=True)
        for parameter, *pieces in zip(trained, *found, strict=True):
            parameter.grad = sum(pieces[1:], pieces[0])
        torch.nn.utils.clip_grad_norm_(trained, 1.0)
        rate = stage.rate[0] + (stage.rate[1] - stage.rate[0]) * done
        optimiser.param_groups[0]["lr"] = rate * min(1.0, step / WARM_UP_STEPS)
        optimiser.step()

        totals += sum(summed)
        sentences += sum(len(batch.tokens) for batch in group)
        tokens += sum(batch.tokens.numel() for batch in group)
        now = time.monotonic()
        by_clock = (1 - done_before) * (now - started) / seconds
        done = min(1.0, done_before + max(by_clock, (seen + sentences) / stage.sentences))
        if done >= 1 or now - reported > REPORT_SECONDS:
            means = " + ".join(f"{total / tokens:.4f}" for total in totals.tolist())
            speed = f"{tokens / (now - reported):.0f} tokens a second"
            yield done, sentences, f"{stage.name}: {done:.0%}, loss {means}, {speed}"
            if done >= 1:
                return
            reported, seen, sentences, tokens = now, seen + sentences, 0, 0
            totals.zero_()
