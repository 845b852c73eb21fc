"""How slow work tells its caller about itself."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")

# Told what is going on and, when that is known, how much of it is done, from 0 to 1.
Report = Callable[[str, float | None], None]


def counted(items: Sequence[T], message: str, report: Report) -> Iterator[T]:
    for number, item in enumerate(items):
        report(message, number / len(items))
        yield item
