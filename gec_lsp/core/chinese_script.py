"""Which of the two Chinese scripts a text is written in."""

from collections import Counter
from typing import Literal

from gec_lsp.core.text import HANZI

Script = Literal["simplified", "traditional"]
# Big5's rare characters start here. Four in five of them, such as 澥, are the same in both scripts.
_RARE = b"\xc9"


def script_of(text: str) -> Script | None:
    """It returns the text's script, or None if its characters are the same in both."""
    # Each script's old encoding has no room for the other's characters.
    simplified = traditional = 0
    for character, count in Counter(HANZI.findall(text)).items():
        in_gb2312, in_big5 = (character.encode(x, "ignore") for x in ("gb2312", "big5"))
        simplified += count * (bool(in_gb2312) and not in_big5)
        traditional += count * (not in_gb2312 and b"" < in_big5 < _RARE)
    if simplified == traditional:
        return None
    return "simplified" if simplified > traditional else "traditional"
