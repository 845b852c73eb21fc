"""A limit on the processor time of work that some input could make very slow."""

import time
from collections.abc import Callable

from gec_lsp.core.errors import CheckError


def time_limit(task: str, seconds: int) -> Callable[[], None]:
    """It returns a function to call now and then, which raises once this thread's time is up."""
    deadline = time.thread_time() + seconds

    def check() -> None:
        if time.thread_time() > deadline:
            raise CheckError(f"{task} takes over the limit of {seconds} seconds")

    return check
