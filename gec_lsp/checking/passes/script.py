"""A fix for one dialect or script is for its writers alone."""

from gec_lsp.checking.passes.prose import Prose
from gec_lsp.core.edit import Edit


def vetoes(prose: Prose, sentence: str, edit: Edit) -> bool:
    """It returns whether an edit is for another dialect, or not in the document's script."""
    return edit.dialect not in ("", prose.settings.dialect) and edit.dialect != prose.script
