"""One of the model's edits, as a guard sees it."""

from collections.abc import Set
from typing import NamedTuple

from gec_lsp.engines.english.edits.alignment import Change, Parsed
from gec_lsp.engines.english.lexicon.spelling import Dictionary


class Candidate(NamedTuple):
    change: Change
    code: str
    source: Parsed
    target: Parsed
    hidden: Set[int]  # The source's words that the model did not see as they are.
    dictionary: Dictionary

    @property
    def wrong(self) -> list[str]:
        return self.source.texts(self.change.source)

    @property
    def right(self) -> list[str]:
        return self.target.texts(self.change.target)

    @property
    def removed(self) -> list[int]:
        """It returns the indices of the source's words that the edit does not keep."""
        return [i for i in self.change.source if self.source.words[i].text not in self.right]

    @property
    def written(self) -> list[int]:
        """It returns the indices of the target's words that are new."""
        return [i for i in self.change.target if self.target.words[i].text not in self.wrong]
