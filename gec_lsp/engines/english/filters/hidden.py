"""An edit leaves alone what the model did not see as it is, such as a stand-in."""

import unicodedata

from gec_lsp.engines.english.filters.candidate import Candidate


def allows(edit: Candidate) -> bool:
    """Only its writer knows how a stand-in is said. An emoji is no noun to put a word before."""
    these = edit.change.source
    following = edit.source.texts(range(len(edit.source.words))[these.stop :][:1])
    is_swap = sorted(word.lower() for word in edit.wrong + edit.right) == ["a", "an"]
    is_picture = not these and any(unicodedata.category(x[0]) == "So" for x in following)
    return edit.hidden.isdisjoint([*these, *[these.stop] * is_swap]) and not is_picture
