"""A word that is only being named keeps its form, and gives a verb no number."""

from gec_lsp.engines.english.edits.candidate import Candidate
from gec_lsp.engines.english.grammar import agreement

# The keywords of programming languages that are also English words, and what they are called.
_KEYWORDS = frozenset(
    "assert await break case catch continue default defer do else except extends finally for if"
    " implements import raise return switch throw throws try unless using when where while with"
    " yield".split()
)
_KINDS = frozenset("block branch clause expression keyword loop statement".split())


def allows(edit: Candidate) -> bool:
    words = ["", *edit.source.lower(range(len(edit.source.words))), ""]
    for index in edit.removed:
        before, word, after = words[index : index + 3]
        is_keyword = word in _KEYWORDS and after.removesuffix("s") in _KINDS
        if is_keyword or (edit.code == "R:PRON" and "/" in (before, after)):
            return False
    if edit.code == "R:VERB:SVA" and (
        found := agreement.subject_of(edit.source, edit.change.source[0])
    ):
        subject = found[1]
        return not (words[subject.start] == words[subject.stop + 1] == '"')
    return True
