"""One step of the optimiser, whose batch may be several parts on as many threads."""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor

import torch
from torch import Tensor, nn
from torch.optim import Optimizer

# With adapters on a CPU, a step's batch is this many parts. At these sizes that is faster than
# sharing each product between threads, and it suffers less when other work takes a core.
PARTS = 2


def threads_for(parts: int, device: torch.device) -> ThreadPoolExecutor:
    """It returns the threads for a step's parts, which share torch's cores."""
    cores = torch.get_num_threads()

    def prepare() -> None:
        torch.set_num_threads(max(1, cores // parts))
        torch.set_flush_denormal(True)  # Softmax makes denormal numbers, which are very slow.
        if device.type == "cuda":  # Each thread has its own current GPU.
            torch.cuda.set_device(device)

    return ThreadPoolExecutor(min(parts, cores), initializer=prepare)


def parameters_of(optimiser: Optimizer) -> list[Tensor]:
    return [x for group in optimiser.param_groups for x in group["params"]]


def descend(optimiser: Optimizer, parts: Iterable[Sequence[Tensor | None]], rate: float) -> None:
    """It sums the parts' gradients, clips each group's, and steps at `rate` times its "scale"."""
    for parameter, *pieces in zip(parameters_of(optimiser), *parts, strict=True):
        used = [x for x in pieces if x is not None]  # A part may leave a parameter unused.
        parameter.grad = sum(used[1:], used[0]) if used else None
    for group in optimiser.param_groups:
        group["lr"] = rate * group.get("scale", 1.0)
        nn.utils.clip_grad_norm_(group["params"], 1.0)
    optimiser.step()
