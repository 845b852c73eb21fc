"""House terms for what a project's prose mostly writes in one way, and now and then in another."""

import json
from collections import Counter
from collections.abc import Set
from typing import NamedTuple

from gec_lsp.checking.passes.consistency import COMPARISONS
from gec_lsp.checking.passes.usage import Usage
from gec_lsp.core.text import counted
from gec_lsp.prose.normalisation import is_word


class SuggestedTerm(NamedTuple):
    word: str  # The rarer form.
    replacement: str
    uses: int  # Of the rarer form.
    is_sure: bool  # Whether the fix is right wherever the word stands.

    def __str__(self) -> str:
        word, replacement = (json.dumps(x, ensure_ascii=False) for x in self[:2])
        entry = f"{{ word = {word}, replacement = {replacement} }},  # {counted(self.uses, 'time')}"
        return f"  {'' if self.is_sure else '# '}{entry}"


def suggested_terms(sentences: Set[str]) -> list[SuggestedTerm]:
    """It returns a house term for each rarer form, marked by whether its fix is always right."""
    usage, uses, doubtful = Usage(sorted(sentences)), Counter[tuple[str, str]](), set[str]()
    for name, compare in COMPARISONS.items():
        for outlier in compare(usage):
            word, fix = outlier.use.text, outlier.fix
            if name in ("dialect", "joining"):
                word, fix = word.lower(), fix.lower()  # A term's fix copies the text's capitals.
            uses[word, fix] += 1
            # A near name may be another one, and `python` may be a snake.
            is_other = name == "name" or (name == "capitals" and is_word(word.lower()))
            if is_other or not outlier.is_always_wrong:
                doubtful.add(word)
    return [
        SuggestedTerm(*pair, count, pair[0] not in doubtful) for pair, count in sorted(uses.items())
    ]
