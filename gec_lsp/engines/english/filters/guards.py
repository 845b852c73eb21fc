"""What the model's edits may never do. A new guard is a module with `allows`, and a row here."""

from gec_lsp.engines.english.filters import (
    articles,
    descriptions,
    extent,
    meaning,
    mentions,
    names,
    stand_ins,
    unknown_words,
    variation,
)
from gec_lsp.engines.english.filters.candidate import Candidate

GUARDS = (
    extent.allows,
    stand_ins.allows,
    variation.allows,
    descriptions.allows,
    meaning.allows,
    names.allows,
    mentions.allows,
    unknown_words.allows,
    articles.allows,
)


def is_allowed(candidate: Candidate) -> bool:
    return all(allows(candidate) for allows in GUARDS)
