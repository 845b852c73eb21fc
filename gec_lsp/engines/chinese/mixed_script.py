"""Finding a character of one script in a sentence of the other, which normalisation hides."""

import re

from gec_lsp.core.chinese_script import script_of
from gec_lsp.core.text import Span
from gec_lsp.engines.chinese.conversion import to_traditional
from gec_lsp.engines.chinese.corrections import CERTAIN
from gec_lsp.engines.chinese.evidence import QUOTED
from gec_lsp.engines.chinese.normalisation import Normalised
from gec_lsp.engines.chinese.tags import Correction, Suspect
from gec_lsp.engines.chinese.usage import Usage
from gec_lsp.engines.chinese.words import is_han, segment

_ENCODINGS = {"simplified": ("gb2312", "big5"), "traditional": ("big5", "gb2312")}
# Hong Kong's standard has these in their Simplified forms, and the last two have no other.
_EITHER = "着户温悦税脱兑卧葱却妳牠"
_ASIDE = re.compile(f"{QUOTED.pattern}|（[^）]*）")


def _only_in(character: str, encoding: str, other: str) -> bool:
    return bool(character.encode(encoding, "ignore")) and not character.encode(other, "ignore")


def mixed_script_suspects(sentence: str, normalised: Normalised, usage: Usage) -> list[Suspect]:
    """It returns the characters that are in the wrong script.

    Names and quotations may keep their own script, and so may a sentence that mixes the two.
    """
    if not (script := script_of(sentence)):
        return []
    own, other = _ENCODINGS[script]
    text, written = normalised.text, [span.of(sentence) for span in normalised.spans]
    places = [
        at
        for at, x in enumerate(written)
        if is_han(x) and x not in _EITHER and _only_in(x, other, own)
    ]
    if not places:
        return []
    traditional = to_traditional("", text, "")
    converted, opposite = (text, traditional) if script == "simplified" else (traditional, text)
    # A rare character that one old encoding lacks shows no script, unless it has another form.
    shown = (x != y and _only_in(x, own, other) for x, y in zip(written, opposite, strict=True))
    if sum(shown) < 2 * len(places):
        return []
    asides = [range(*match.span()) for match in _ASIDE.finditer(text)]
    return [
        Suspect(
            at,
            at + 1,
            "C",
            CERTAIN,
            Correction((text[at],), script, Span(at, at + 1), always_wrong=True),
        )
        for word in segment(text)
        if usage.words.get(word.text, 0) > (20 if word.is_name else 0)
        for at in range(word.start, word.end)
        if at in places and converted[at] != written[at] and not any(at in x for x in asides)
    ]
