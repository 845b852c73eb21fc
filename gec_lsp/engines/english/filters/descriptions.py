"""A description may open with its verb, as "Returns the size" does. It is no imperative."""

from gec_lsp.engines.english.edits.candidate import Candidate
from gec_lsp.engines.english.edits.classifier import lemmas


def allows(edit: Candidate) -> bool:
    if edit.change.source != range(1) or len(edit.right) != 1 or ":VERB" not in edit.code:
        return True
    wrong, right = edit.wrong[0].lower(), edit.right[0].lower()
    is_question = edit.source.words[-1].text == "?"
    return is_question or not (wrong.endswith("s") and right in lemmas(wrong) - {wrong})
