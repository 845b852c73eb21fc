"""Which of the two Chinese scripts a text is written in."""

from typing import Literal

from gec_lsp.core.text import HANZI

Script = Literal["simplified", "traditional"]


def script_of(text: str) -> Script | None:
    """It returns the text's script, or None if its characters are the same in both."""
    han = "".join(HANZI.findall(text))
    # Each script's old encoding has no room for the other's characters.
    simplified, traditional = (len(han.encode(x, "ignore")) for x in ("gb2312", "big5"))
    if simplified == traditional:
        return None
    return "simplified" if simplified > traditional else "traditional"
