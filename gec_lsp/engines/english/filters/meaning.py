"""An edit keeps a sentence's numbers and its negation."""

import re

from gec_lsp.engines.english.edits.alignment import Change, Parsed
from gec_lsp.engines.english.edits.classifier import letters
from gec_lsp.engines.english.filters.candidate import Candidate

_NUMBERS = re.compile(
    "zero|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|hundred|thousand|[mb]illion"
    "|(thir|four|fif|six|seven|eigh|nine)teen|(twen|thir|for|fif|six|seven|eigh|nine)ty"
)
_NEGATION = re.compile(
    "no|not|n't|cannot|never|neither|none|nothing|nobody|nowhere|without|hardly|scarcely|barely"
    "|(do|does|did|ca|is|are|was|were|has|have|had|[cw]ould|should)nt"
)


def allows(edit: Candidate) -> bool:
    old, new = ([x for x in xs if _NUMBERS.fullmatch(x.lower())] for xs in (edit.wrong, edit.right))
    return letters(old) == letters(new) and not _drops_negation(
        edit.change, edit.source, edit.target
    )


def _drops_negation(change: Change, source: Parsed, target: Parsed) -> bool:
    """A double negative may lose one, and a typo may be mended, as in "no" for "know"."""
    these, those = change
    written, kept = letters(target.texts(those)), target.lower(range(len(target.words)))
    return not any(map(_NEGATION.fullmatch, kept)) and any(
        _NEGATION.fullmatch(word) and letters([word]) not in written for word in source.lower(these)
    )
