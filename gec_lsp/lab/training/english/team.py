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

# The others wait while the leader trains the parser or scores a pack.
_PATIENCE = timedelta(hours=24)


class Team(NamedTuple):
    rank: int = 0
    size: int = 1
    device: torch.device = torch.device("cpu")

    @property
    def leads(self) -> bool:
        """The leader alone reports and writes."""
        return self.rank == 0

    def share(self, items: Iterable[T]) -> Iterator[T]:
        """Every so-manyth item. If there are fewer than processes, some are shared."""
        first: list[T] = []
        for number, item in enumerate(items):
            if number < self.size:
                first.append(item)
            if number % self.size == self.rank:
                yield item
        if 0 < len(first) <= self.rank:
            yield first[self.rank % len(first)]

    def gather(self, *numbers: float) -> list[list[float]]:
        """For each of the numbers, every process's, by rank. It waits for them all."""
        table = torch.zeros(len(numbers), self.size, dtype=torch.float64)
        table[:, self.rank] = torch.tensor(numbers, dtype=torch.float64)
        if self.size > 1:
            distributed.all_reduce(table)
        return table.tolist()

    def wait(self) -> None:
        self.gather(0)


ALONE = Team()


def join() -> Team:
    """On CUDA if there is any, with a GPU for each process."""
    device, gpu = torch.device("cpu"), torch.cuda.is_available()
    if gpu:
        device = torch.device("cuda", int(os.environ.get("LOCAL_RANK", 0)))
        if device.index >= torch.cuda.device_count():
            raise CheckError("there are more processes than GPUs: lower --nproc-per-node")
        torch.cuda.set_device(device)
    if int(os.environ.get("WORLD_SIZE", 1)) == 1 or "RANK" not in os.environ:
        return Team(device=device)
    if not distributed.is_initialized():
        distributed.init_process_group("cpu:gloo,cuda:nccl" if gpu else "gloo", timeout=_PATIENCE)
        atexit.register(distributed.destroy_process_group)
    return Team(distributed.get_rank(), distributed.get_world_size(), device)
