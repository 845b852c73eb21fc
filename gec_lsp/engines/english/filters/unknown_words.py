"""An edit writes no unknown word. It may mend one, but not drop it or swap it for another."""

from collections.abc import Sequence

from gec_lsp.engines.english.edits.classifier import is_misinflected, letters
from gec_lsp.engines.english.filters.candidate import Candidate
from gec_lsp.engines.english.lexicon.spelling import is_close


def allows(edit: Candidate) -> bool:
    def is_unknown(word: str) -> bool:
        return word.isalpha() and not edit.dictionary.knows(word)

    written = {edit.target.words[index].text for index in edit.written} - {"ca", "wo"}
    removed = filter(is_unknown, (edit.source.words[index].text for index in edit.removed))
    return not any(map(is_unknown, written)) and all(
        letters([word]) in letters(edit.right) or _explains(word, edit.right) for word in removed
    )


def _explains(unknown: str, right: Sequence[str]) -> bool:
    return is_close(unknown, "".join(right)) or any(
        is_close(unknown, word) or is_misinflected(unknown.lower(), word.lower()) for word in right
    )
