"""What every pass is given, and what it gives back."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from gec_lsp.checking.terms import Terms
from gec_lsp.config.house_terms import GROUP
from gec_lsp.config.settings import Settings
from gec_lsp.core.chinese_script import Script, script_of
from gec_lsp.core.edit import Edit
from gec_lsp.core.text import Span
from gec_lsp.prose.passage import Passage


@dataclass(frozen=True)
class Prose:
    """A document, or a part of one, cut into sentences."""

    source: str
    format: str
    sentences: Sequence[Passage]
    settings: Settings
    terms: Terms  # Those of the whole document.

    @cached_property
    def script(self) -> Script:
        return script_of(self.source) or "simplified"

    @cached_property
    def replacements(self) -> frozenset[str]:
        """The words that the house terms ask for."""
        terms = self.settings.terms
        return frozenset(GROUP.sub("", x) for term in terms for x in term.replacements)


class Found(NamedTuple):
    sentence: Passage
    edit: Edit
    example: Span | None = None  # Where the source already has what the fix writes.

    @property
    def span(self) -> Span:
        return Span(self.edit.start, self.edit.end)
