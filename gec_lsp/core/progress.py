"""Progress reports from slow work to its caller."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")

# Told what is going on and, when that is known, how much of it is done, from 0 to 1.
Report = Callable[[str, float | None], None]


CHECKING = "Checking"


def announcer(say: Callable[[str], object]) -> Report:
    """It returns a `Report` with no bar, which names each slow task once, other than checking."""
    said = {CHECKING}

    def report(message: str, done: float | None) -> None:
        if message not in said:
            said.add(message)
            say(message)

    return report


def counted(items: Sequence[T], message: str, report: Report) -> Iterator[T]:
    for number, item in enumerate(items):
        report(message, number / len(items))
        yield item
