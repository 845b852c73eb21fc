"""Every word that a Hunspell dictionary spells, from its stems and its affix rules."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

# The flags of stems that are not to be suggested: obscenities, and parts of compounds.
_NO_SUGGEST = frozenset("!c")


class _Suffix(NamedTuple):
    strip: str
    add: str
    condition: re.Pattern[str]
    takes_prefix: bool


def word_forms(dictionary: Path) -> Iterator[str]:
    """It yields the lower-case forms. It reads as much of the format as SCOWL's files use."""
    prefixes: dict[str, str] = {}
    suffixes: dict[str, list[_Suffix]] = defaultdict(list)
    crosses: dict[str, bool] = {}
    for line in dictionary.with_suffix(".aff").read_text(encoding="utf-8").splitlines():
        match line.split():
            case ["PFX", flag, "0", add, "."]:
                prefixes[flag] = add
            case ["SFX", flag, cross, _]:
                crosses[flag] = cross == "Y"
            case ["SFX", flag, strip, add, condition]:
                pattern = re.compile(f"(?<={condition})")
                suffixes[flag].append(_Suffix(strip.strip("0"), add, pattern, crosses[flag]))
    for line in dictionary.with_suffix(".dic").read_text(encoding="utf-8").splitlines():
        stem, _, flags = line.partition("/")
        if not stem.islower() or not _NO_SUGGEST.isdisjoint(flags):
            continue
        forms = [(stem, True)] + [
            (stem.removesuffix(suffix.strip) + suffix.add, suffix.takes_prefix)
            for flag in flags
            for suffix in suffixes[flag]
            if suffix.condition.match(stem, len(stem))
        ]
        yield from (form for form, _ in forms)
        for flag in filter(prefixes.__contains__, flags):
            yield from (prefixes[flag] + form for form, takes_prefix in forms if takes_prefix)
