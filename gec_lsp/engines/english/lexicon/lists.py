"""The bundled word lists: an entry a line, with a tab before its value if it has one."""

from functools import cache, lru_cache
from pathlib import Path

FOLDER = Path(__file__).with_name("dictionaries")


@cache
def _text(name: str) -> str:
    return "\n" + (FOLDER / f"{name}.txt").read_text("utf-8")


@lru_cache(8192)
def look_up(name: str, word: str) -> str | None:
    """Few words get this far, so a search of the text costs less than the memory of a table."""
    text = _text(name)
    for key in (f"\n{word}\n", f"\n{word}\t"):
        if (start := text.find(key)) >= 0:
            return text[start : text.index("\n", start + 1)].partition("\t")[2]
    return None


@cache
def table(name: str) -> dict[str, str]:
    """For a list that is asked about most words."""
    return {key: value for key, _, value in (x.partition("\t") for x in _text(name).split("\n"))}
