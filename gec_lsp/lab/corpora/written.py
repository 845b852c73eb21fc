"""Sentences that were written with their mistakes in place, as `She [[go|goes]] home.`"""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from gec_lsp.lab.corpora.files import read_lines
from gec_lsp.lab.corpora.pairs import Pair

_MISTAKE = re.compile(r"\[\[([^|]*)\|(.*?)\]\]")


def read_written(paths: Iterable[Path]) -> Iterator[Pair]:
    """It yields a pair for each line but # comments. A line with no mistake is correct."""
    for line in (x for path in paths for x in read_lines(path) if x.strip() and x[0] != "#"):
        sides = (" ".join(_MISTAKE.sub(side, line).split()) for side in (r"\1", r"\2"))
        yield Pair(*(re.sub(r" (?=[,.;?](?: |$))", "", x) for x in sides))
