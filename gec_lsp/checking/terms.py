"""The document as evidence: a word that no dictionary has, but that it keeps using, is a term."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from gec_lsp.core.text import HANZI

# One typo may be made twice, or be copied along with its sentence.
REPEATS = 3
# Also each part of a name such as `treap_node` or `splitTreap`.
_WORD = re.compile("[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


def _stems(text: str) -> Counter[str]:
    return Counter(word.lower().removesuffix("s") for word in _WORD.findall(text))


class Terms:
    """`sentences` are the prose of `source`. What else it holds is code, links and markup."""

    def __init__(self, source: str, sentences: Iterable[str]) -> None:
        self._source, self._sentences = source, list(sentences)

    @cached_property
    def _wordings(self) -> str:
        return "\n".join(set(self._sentences))

    @cached_property
    def _stems(self) -> set[str]:
        repeated = {stem for stem, count in _stems(self._wordings).items() if count >= REPEATS}
        return repeated | self._code

    @cached_property
    def _code(self) -> set[str]:
        return set(_stems(self._source) - _stems("\n".join(self._sentences)))

    def is_in_code(self, name: str) -> bool:
        """It returns whether the source has every part of the name outside its prose too."""
        return self._code.issuperset(_stems(name))

    def __contains__(self, word: str) -> bool:
        if HANZI.search(word):  # No spaces tell its words apart.
            return self._wordings.count(word) >= REPEATS
        return bool(word) and word.lower().removesuffix("s") in self._stems
