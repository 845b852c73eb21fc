"""Pairing the brackets and the double quotation marks of a sentence."""

import re
from typing import NamedTuple

CLOSER = dict(zip('(（[【{“"「『《', ')）]】}”"」』》', strict=True))
OPENER = {closer: opener for opener, closer in CLOSER.items()}
# The marks that may open and close one pair, whatever their width or shape.
FAMILY = {mark: x for x in ("(（)）", "[【]】", "{}", '“"”', "「」", "『』", "《》") for mark in x}

_MARK = re.compile(f"[{re.escape(''.join(FAMILY))}]")
# An emoticon, or a mark that is being named.
_NO_BRACKET = re.compile(
    r"""(?<![\w)\]])[:;=]-?[()](?!\w)|[:：]-?[)）](?!\S)|[(（][:：](?![\w\ufffc])
      | (?P<quote>['"])[][(){}"](?P=quote)|[‘“][][(){}（）"][’”]""",
    re.VERBOSE,
)


class Pairing(NamedTuple):
    """Each number is the index of a mark."""

    pairs: list[tuple[int, int]]
    unpaired: list[int]  # In order.


def paired(text: str) -> Pairing:
    pairs, unpaired, opened = list[tuple[int, int]](), list[int](), list[int]()
    if not _MARK.search(text):
        return Pairing(pairs, unpaired)
    for match in _MARK.finditer(_NO_BRACKET.sub(lambda x: " " * len(x[0]), text)):
        index, mark = match.start(), match[0]
        partners = [x for x in opened if text[x] in FAMILY[mark]]
        if mark == '"' and not partners and text[index - 1 : index].isdigit():
            continue  # Inches, or seconds.
        if opens(text, index) and not (mark == '"' and partners and text[partners[-1]] == mark):
            opened.append(index)
        elif partners:
            opened.remove(partners[-1])
            pairs.append((partners[-1], index))
        else:
            unpaired.append(index)
    return Pairing(pairs, sorted(unpaired + opened))


def opens(text: str, index: int) -> bool:
    """It returns whether the mark opens a pair. A straight quote does if a word follows it."""
    if text[index] != '"':
        return text[index] in CLOSER
    following = text[index + 1 : index + 2]
    is_inside = text.count("“", 0, index) > text.count("”", 0, index) and text.count('"') == 1
    return not is_inside and (text[index - 1 : index] in " (" or following not in " .,;:?!)，。")
