"""An edit leaves alone what the model did not see as it is, such as a stand-in."""

import unicodedata

from gec_lsp.engines.english.edits.candidate import Candidate


def allows(edit: Candidate) -> bool:
    """It returns false for an edit of a stand-in, of "a" before one, or just before an emoji."""
    these = edit.change.source
    following = edit.source.texts(range(len(edit.source.words))[these.stop :][:1])
    is_swap = sorted(word.lower() for word in edit.wrong + edit.right) == ["a", "an"]
    is_emoji = not these and any(unicodedata.category(x[0]) == "So" for x in following)
    return edit.hidden.isdisjoint([*these, *[these.stop] * is_swap]) and not is_emoji
