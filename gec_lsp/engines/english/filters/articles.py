"""An edit writes no "a" or "an" that the next word's first sound contradicts."""

from gec_lsp.engines.english.filters.candidate import Candidate
from gec_lsp.engines.english.lexicon.articles import other_article


def allows(edit: Candidate) -> bool:
    return not any(other_article(edit.target, index, edit.dictionary) for index in edit.written)
