"""Telling an engine what each stand-in of a sentence stands for.

The descriptions follow the sentence in one string, so they are part of its key in the cache, and no
offset moves.
"""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple, cast, get_args

Kind = Literal["code", "formula", "reference", "name"]

# An engine sees no more of a stand-in's text than so many characters.
LONGEST = 24
_SEPARATOR = "\N{INTERLINEAR ANNOTATION SEPARATOR}"
_DESCRIPTION = re.compile(rf"{_SEPARATOR}({'|'.join(get_args(Kind))}):([^{_SEPARATOR}]*)")
# Formulas are often set as code.
_TEX = re.compile(r"(?<![\w:])\\[a-z]{2}|[_^]\{|[∀∃∈≤≥≡→]")
_RELATION = re.compile(
    r"[=<>≤≥≠≡≈∈∉⊂⊆]"
    r"|\\(?:[lgn]eq?|in|notin|su[bp]set(?:eq)?|equiv|approx|sim(?:eq)?|cong|[a-z]*eq[a-z]*)\b"
)


class StandIn(NamedTuple):
    kind: Kind
    text: str  # Without its delimiters. It may be empty.

    def short(self) -> "StandIn":
        """It returns its short form. A long formula keeps only whether it states a relation."""
        text = " ".join(self.text.replace(_SEPARATOR, " ").split())
        kind = "formula" if self.kind == "code" and _TEX.search(text) else self.kind
        if kind == "formula" and not re.fullmatch(r"\w{1,3}(,\s?\w)?", text):
            text = "x=y" if _RELATION.search(text) else "f(x)"
        return StandIn(kind, text[:LONGEST])


def described(sentence: str, stand_ins: Iterable[StandIn]) -> str:
    """It returns the sentence, followed by a description of each of its stand-ins in order."""
    return sentence + "".join(_SEPARATOR + ":".join(x.short()) for x in stand_ins)


def undescribed(text: str) -> tuple[str, list[StandIn]]:
    """It returns the sentence and the stand-ins that `described` joined, if it had any."""
    found = list(_DESCRIPTION.finditer(text)) if _SEPARATOR in text else []
    sentence = text[: found[0].start()] if found else text
    return sentence, [StandIn(cast(Kind, x[1]), x[2]) for x in found]
