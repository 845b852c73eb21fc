"""An edit changes a few plain words, and does not finish a sentence."""

import re

from gec_lsp.engines.english.edits.candidate import Candidate
from gec_lsp.engines.english.edits.classifier import is_move

# More words than this is a rewrite, not a correction.
LONGEST_EDIT = 4
# All that an edit may remove or write. Digits, quotation marks, brackets and symbols are not here.
_PLAIN = re.compile(r"[A-Za-z']*[A-Za-z]|[,.;:?!-]|e\.g\.|i\.e\.")


def allows(edit: Candidate) -> bool:
    these, those = edit.change
    moved = is_move(edit.source.lower(these), edit.target.lower(those))
    longest = max(len(side) - side.count("-") for side in (edit.wrong, edit.right))
    return (
        edit.wrong != edit.right
        and (moved or longest <= LONGEST_EDIT)
        and all(map(_PLAIN.fullmatch, edit.wrong + edit.right))
        # A heading, a list item, or a sentence that is still being typed.
        and these.start < len(edit.source.words)
    )
