"""Converting between the writer's script and Simplified, which is all that the models see."""

from functools import cache
from pathlib import Path

import opencc

from gec_lsp.core.chinese_script import script_of


@cache
def _converter(table: str) -> opencc.OpenCC:
    """It returns a converter. OpenCC would look for a bare name in the working folder first."""
    return opencc.OpenCC(str(Path(opencc.__file__).parent / f"clib/share/opencc/{table}.json"))


def _convert(text: str, table: str) -> str:
    """It returns the converted text, or the text itself if its offsets would shift."""
    converted: str = _converter(table).convert(text)
    return converted if len(converted) == len(text) else text


def to_simplified(text: str) -> str:
    # Taiwan's table also knows its 著, but it would spoil the 么 of Simplified text.
    return _convert(text, "t2s" if script_of(text) == "simplified" else "tw2s")


def to_traditional(before: str, text: str, after: str) -> str:
    """It returns `text` in Traditional. Its context chooses between forms such as 面 and 麵."""
    return _convert(before + text + after, "s2tw")[len(before) : len(before) + len(text)]
