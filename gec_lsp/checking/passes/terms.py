"""A word that the document keeps using is no typo."""

from gec_lsp.checking.passes.prose import Prose
from gec_lsp.core.edit import Edit


def vetoes(prose: Prose, sentence: str, edit: Edit) -> bool:
    return edit.term in prose.terms
