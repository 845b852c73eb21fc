"""The bundled word lists: an entry a line, with a tab before its value if it has one."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path

FOLDER = Path(__file__).with_name("dictionaries")


class Lines:
    """A long list, as a text for each three first letters. A table takes far more memory."""

    def __init__(self, lines: Iterable[str], separator: str) -> None:
        self._separator, self._texts = separator, defaultdict[str, str](str)
        for start, group in groupby(lines, lambda line: line.partition(separator)[0][:3]):
            self._texts[start] += "".join(f"\n{line}" for line in group)

    def values(self, word: str) -> list[str]:
        """It returns what follows the word on each of its lines."""
        found = (x for x in self._texts.get(word[:3], "").split("\n") if x and x.startswith(word))
        return [
            value for key, _, value in (x.partition(self._separator) for x in found) if key == word
        ]


def _read(name: str) -> Iterator[str]:
    with (FOLDER / f"{name}.txt").open(encoding="utf-8") as file:
        yield from (line.rstrip("\n") for line in file)


@cache
def _lines(name: str) -> Lines:
    return Lines(_read(name), "\t")


@lru_cache(8192)
def look_up(name: str, word: str) -> str | None:
    return next(iter(_lines(name).values(word)), None)


@cache
def table(name: str) -> dict[str, str]:
    """It returns a whole list as a dictionary, which suits one that most words are looked up in."""
    return {key: value for key, _, value in (x.partition("\t") for x in _read(name))}
