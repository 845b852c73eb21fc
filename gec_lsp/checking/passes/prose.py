"""The input and the output of every pass."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from gec_lsp.checking import write_back
from gec_lsp.checking.passes.usage import Usage
from gec_lsp.checking.terms import Terms
from gec_lsp.config.house_terms import GROUP
from gec_lsp.config.settings import Settings
from gec_lsp.core.chinese_script import Script, script_of
from gec_lsp.core.edit import Edit
from gec_lsp.core.languages import Language
from gec_lsp.core.text import HANZI, STAND_IN, Span
from gec_lsp.prose.encoded import in_part
from gec_lsp.prose.formats import code_names
from gec_lsp.prose.language import english_margin, language_of
from gec_lsp.prose.passage import Passage

_LINE_START = re.compile(r"[\r\n][^\w\r\n<]*\Z")
_ADDRESS = re.compile(r"[a-z]+://|www\.")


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
        """It returns the words that the house terms ask for."""
        terms = self.settings.terms
        return frozenset(GROUP.sub("", x) for term in terms for x in term.replacements)

    @cached_property
    def unquoted_sentences(self) -> list[Passage]:
        """It returns the sentences that are neither in a block quotation nor all in capitals."""
        heads = (self.source[max(0, x.starts[0] - 8) : x.starts[0]] for x in self.sentences)
        kept, is_quoted = [], False
        for sentence, head in zip(self.sentences, heads, strict=True):
            if line := _LINE_START.search("\n" * (sentence.starts[0] < 8) + head):
                is_quoted = ">" in line[0]
            if not is_quoted and not sentence.capitals:
                kept.append(sentence)
        return kept

    @cached_property
    def usage(self) -> Usage:
        return Usage([x.text for x in self.unquoted_sentences])

    @property
    def is_document(self) -> bool:
        """It returns whether it is for people alone, as comments and commit messages are not."""
        return self.format not in (*code_names.LANGUAGES, "gitcommit")

    def language_of(self, sentence: Passage) -> Language | None:
        """It returns its language, if that is checked. The document decides a doubtful one."""
        language = language_of(sentence.text)
        if language == "en":
            lead = english_margin(sentence.text)
            if lead < 0 or (lead == 0 and not self._is_english):
                return None
        return language if language in self.settings.languages else None

    @cached_property
    def _is_english(self) -> bool:
        texts = [x.text for x in self.sentences]
        chinese = sum(bool(HANZI.search(x)) for x in texts)
        return english_margin(" ".join(texts)) >= chinese

    def is_verbatim(self, sentence: Passage, span: Span) -> bool:
        """It returns whether the source has just those characters, with no markup or line break."""
        if part := sentence.part:
            return write_back.is_verbatim(part.content.text, in_part(sentence, part), span)
        return write_back.is_verbatim(self.source, sentence, span)

    def follows_address(self, sentence: Passage, index: int) -> bool:
        """It returns whether a bare URL comes just before, and would swallow an adjoining mark."""
        head = sentence.text[:index].rstrip()
        return head.endswith(STAND_IN) and bool(
            _ADDRESS.match(self.source, sentence.starts[len(head) - 1])
        )


class Found(NamedTuple):
    sentence: Passage
    edit: Edit
    related: Span | None = None  # What calls for the fix, anywhere in the source.
    takes_space: bool = False  # Whether the fix also replaces the space after the sentence.

    @property
    def span(self) -> Span:
        return Span(self.edit.start, self.edit.end)
