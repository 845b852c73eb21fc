"""What the Chinese corpora have in common: units of text with mistakes, in SGML or in lines."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from gec_lsp.core.errors import CheckError
from gec_lsp.engines.chinese.tags import Mistake

DAMAGED = "\N{REPLACEMENT CHARACTER}"
_INPUT = re.compile(r"(?:\((?:sid|pid|NID)=([^)]+)\)\s|(\S+)\t)(.*)")
_ATTRIBUTE = re.compile(r"""(\w+)=(?:["'] *)?([^"'\s>]*)""")


class Unit(NamedTuple):
    id: str
    text: str
    mistakes: tuple[Mistake, ...] = ()
    correction: str | None = None  # The whole text, where a corpus gives it.


class Element(NamedTuple):
    attributes: dict[str, str]
    body: str

    def child(self, name: str) -> str | None:
        return next((element.body for element in elements(self.body, name)), None)


def read_damaged(path: Path) -> str:
    """It returns the file's text, with U+FFFD for the few broken bytes that corpora have."""
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    if text.count(DAMAGED) > len(text) / 1000:
        raise CheckError(f"{path}: a corpus must be saved as UTF-8")
    return text


def elements(sgml: str, name: str) -> Iterator[Element]:
    """It yields the elements of that name. The files are not XML, so no parser reads them."""
    for match in re.finditer(rf"<{name}\b([^>]*?)(?:/>|>(.*?)</{name}>)", sgml, re.DOTALL):
        yield Element(dict(_ATTRIBUTE.findall(match[1])), (match[2] or "").strip())


def lines(path: Path) -> Iterator[tuple[str, str]]:
    """It yields `path:number` and the text of each line that is not blank."""
    for number, line in enumerate(read_damaged(path).split("\n"), 1):
        if line.strip():
            yield f"{path}:{number}", line


def read_inputs(path: Path) -> list[Unit]:
    """It returns the units of a shared task's test input, with an id and a text per line."""
    units = []
    for place, line in lines(path):
        if not (match := _INPUT.fullmatch(line)):
            raise CheckError(f"{place}: expected an id, a tab and a text")
        units.append(Unit(match[1] or match[2], match[3]))
    return units
