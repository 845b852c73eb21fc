"""What a tagger's corrector needs of a runtime. onnxruntime and torch each provide it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from gec_lsp.engines.english.edits.words import Parse
from gec_lsp.engines.english.sggec.subwords import Reading
from gec_lsp.engines.english.tagger.spans import Prefix
from gec_lsp.engines.graph import Array

# For each of the prefixes, the distribution of the token that comes next.
Write = Callable[[Sequence[Prefix]], Array]


class Tagged(NamedTuple):
    """A sentence that has been through the whole encoder."""

    parse: Parse
    # For each word, or the gap before it: the log-odds that it is wrong, and each tag's score.
    words: Array
    gaps: Array
    write: Write
    suspicion: float  # The least chance of a mistake that an exit gave it.


class TagRequest(NamedTuple):
    reading: Reading
    gate: float = 0.0  # It stops at an exit that gives it less than this chance of a mistake.
    parse: Parse | None = None  # In place of the pack's own parser's.


class TagModel(Protocol):
    def tag(self, requests: Sequence[TagRequest]) -> list[Tagged | None]:
        """It returns None for a sentence that stops at an exit."""

    def parse(self, readings: Sequence[Reading]) -> list[Parse]: ...
