"""The processes of one run: those that `torchrun` started, or else this one alone."""

import atexit
import os
from collections.abc import Iterable, Iterator
from datetime import timedelta
from typing import NamedTuple, TypeVar

import torch
from torch import distributed

from gec_lsp.core.errors import CheckError

T = TypeVar("T")

# The others wait while the main process trains the parser or scores a pack.
_TIMEOUT = timedelta(hours=24)


class World(NamedTuple):
    rank: int = 0
    size: int = 1
    device: torch.device = torch.device("cpu")

    @property
    def is_main(self) -> bool:
        """It returns whether this is the one process that reports and writes."""
        return self.rank == 0

    def shard(self, items: Iterable[T]) -> Iterator[T]:
        """It yields this process's share of the items. If there are too few, some are shared."""
        first: list[T] = []
        for number, item in enumerate(items):
            if number < self.size:
                first.append(item)
            if number % self.size == self.rank:
                yield item
        if 0 < len(first) <= self.rank:
            yield first[self.rank % len(first)]

    def gather(self, *numbers: float) -> list[list[float]]:
        """It returns every process's value of each number, by rank. It waits for them all."""
        table = torch.zeros(len(numbers), self.size, dtype=torch.float64)
        table[:, self.rank] = torch.tensor(numbers, dtype=torch.float64)
        if self.size > 1:
            distributed.all_reduce(table)
        return table.tolist()

    def barrier(self) -> None:
        self.gather(0)


ALONE = World()


def join_world() -> World:
    """It returns this process's place in the run, with a GPU of its own if there is CUDA."""
    device, gpu = torch.device("cpu"), torch.cuda.is_available()
    if gpu:
        device = torch.device("cuda", int(os.environ.get("LOCAL_RANK", 0)))
        if device.index >= torch.cuda.device_count():
            raise CheckError("there are more processes than GPUs: lower --nproc-per-node")
        torch.cuda.set_device(device)
    if int(os.environ.get("WORLD_SIZE", 1)) == 1 or "RANK" not in os.environ:
        return World(device=device)
    if not distributed.is_initialized():
        distributed.init_process_group("cpu:gloo,cuda:nccl" if gpu else "gloo", timeout=_TIMEOUT)
        atexit.register(distributed.destroy_process_group)
    return World(distributed.get_rank(), distributed.get_world_size(), device)
