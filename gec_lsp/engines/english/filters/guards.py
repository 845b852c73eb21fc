"""What the model's edits may never do. A new guard is a module with `allows`, and a row here."""

from gec_lsp.engines.english.edits.candidate import Candidate
from gec_lsp.engines.english.filters import (
    articles,
    descriptions,
    dialects,
    extent,
    hidden,
    meaning,
    mentions,
    names,
    stand_ins,
    unknown_words,
    variation,
)
from gec_lsp.engines.english.sentence import Sentence

GUARDS = {
    "extent": extent.allows,
    "hidden": hidden.allows,
    "stand-ins": stand_ins.allows,
    "dialects": dialects.allows,
    "variation": variation.allows,
    "descriptions": descriptions.allows,
    "meaning": meaning.allows,
    "names": names.allows,
    "mentions": mentions.allows,
    "unknown-words": unknown_words.allows,
    "capitals": unknown_words.allows_capitals,
    "sounds": articles.allows,
}


def is_allowed(candidate: Candidate, sentence: Sentence | None = None) -> bool:
    """It returns whether no guard objects. A `sentence` turns some off, and notes the objector."""
    for name, allows in GUARDS.items():
        if not (sentence and name in sentence.off) and not allows(candidate):
            if sentence:
                sentence.fired.add(name)
            return False
    return True
