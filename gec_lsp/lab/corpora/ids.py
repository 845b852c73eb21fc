"""Characters of like shape, from the components in their Ideographic Description Sequences."""

import re
from collections import defaultdict
from collections.abc import Container
from pathlib import Path

from gec_lsp.lab.corpora.files import read_lines

_SEQUENCE = re.compile(r"(\w)\t([⿰-⿻])(\w)(\w)(?!\w)")
# A component of more characters than this is a radical, and sharing it makes no likeness.
_LARGEST_FAMILY = 24


def read_shapes(path: Path, common: Container[str]) -> dict[str, str]:
    """It returns each character's look-alikes, which differ from it only by a radical."""
    families = defaultdict(set)
    for line in read_lines(path):
        if (match := _SEQUENCE.match(line)) and match[1] in common:
            for component in match.group(3, 4):
                families[component].add(match[1])
    shapes = defaultdict[str, set[str]](set)
    for component, members in families.items():
        if len(members) <= _LARGEST_FAMILY:
            family = members | ({component} if component in common else set())
            for character in family:
                shapes[character] |= family - {character}
    return {x: "".join(sorted(others)) for x, others in sorted(shapes.items()) if others}
