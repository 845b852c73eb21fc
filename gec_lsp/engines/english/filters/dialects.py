"""An edit writes no word for the other dialect's spelling or form of it."""

from itertools import product

from gec_lsp.engines.english.edits.candidate import Candidate
from gec_lsp.engines.english.lexicon.dialects import are_variants


def allows(edit: Candidate) -> bool:
    wrong, right = edit.wrong, edit.right
    if len(wrong) == len(right) == 1 and are_variants(wrong[0].lower(), right[0].lower()):
        return wrong[0].lower() == right[0].lower()
    return not any(
        edit.dictionary.are_dialects(edit.source.words[this].text, edit.target.words[that].text)
        for this, that in product(edit.removed, edit.written)
    )
