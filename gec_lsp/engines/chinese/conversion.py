"""Between the writer's script and the Simplified one, which is all that the models see."""

from functools import cache
from pathlib import Path

import opencc

from gec_lsp.core.chinese_script import script_of


@cache
def _converter(table: str) -> opencc.OpenCC:
    """By its whole path: a bare name is looked for in the working folder first."""
    return opencc.OpenCC(str(Path(opencc.__file__).parent / f"clib/share/opencc/{table}.json"))


def _convert(text: str, table: str) -> str:
    """Character for character, so that offsets hold."""
    converted: str = _converter(table).convert(text)
    return converted if len(converted) == len(text) else text


def to_simplified(text: str) -> str:
    # Taiwan's table also knows its 著, but it would spoil the 么 of Simplified text.
    return _convert(text, "t2s" if script_of(text) == "simplified" else "tw2s")


def to_traditional(before: str, text: str, after: str) -> str:
    """The neighbours choose among a character's forms, as between 面 and 麵."""
    return _convert(before + text + after, "s2tw")[len(before) : len(before) + len(text)]
