"""One sentence while it is being checked, and an edit that is proposed for it."""

from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from gec_lsp.core.stand_ins import StandIn
from gec_lsp.core.text import Span
from gec_lsp.engines.english.edits.alignment import Parsed
from gec_lsp.engines.english.edits.words import Word
from gec_lsp.engines.english.evidence import Evidence, ModelScores
from gec_lsp.engines.english.grammar.governors import Governor
from gec_lsp.engines.english.lexicon.spelling import Dictionary
from gec_lsp.engines.english.sggec.decoding import Decoder
from gec_lsp.engines.english.sggec.subwords import Subwords, plain_marks


class Input(NamedTuple):
    """An English sentence, as a corrector of either design gets it."""

    text: str
    words: list[Word]
    stand_ins: Sequence[StandIn]


@dataclass(frozen=True)
class Sentence:
    text: str
    words: list[Word]
    source: Parsed  # The same words, as the model sees them.
    suspicions: list[float]  # The detection head's log-odds that each is wrong.
    dictionary: Dictionary
    off: Set[str] = frozenset()  # The names of the rules and guards that are not used.
    fired: set[str] = field(default_factory=set)  # And of those that proposed or objected.

    @cached_property
    def hidden(self) -> set[int]:
        """It returns the words that the model does not see as they are, such as stand-ins."""
        seen = self.source.words
        return {i for i, x in enumerate(self.words) if plain_marks(x.text) != seen[i].text}


@dataclass(frozen=True, kw_only=True)
class T5Sentence(Sentence):
    """A sentence for a pack on T5, which scores an edit by decoding the sentence with it."""

    subwords: Subwords
    decoder: Decoder = field(default_factory=Decoder)


class Correction(NamedTuple):
    """What the model writes for a sentence."""

    target: Parsed
    suspicions: Sequence[float] = ()  # The detection head's log-odds for each of its words.


class Judgement(NamedTuple):
    replacements: list[str]  # Best first.
    code: str
    evidence: Evidence


class Proposal(NamedTuple):
    """One of `options` may belong at `span`, which holds `words`."""

    words: range
    span: Span
    options: tuple[str, ...]
    code: str
    # It turns the model's scores for the options into evidence.
    judge: Callable[["Proposal", ModelScores], Judgement]
    governor: Governor | None = None
    # Its options are guesses. The model may add its own, and until then no edit builds on them.
    is_guess: bool = False
    # It rests on the word after it, so it lapses if the model changes that.
    looks_ahead: bool = False
    term: str = ""  # As in `Edit`.
    reason: str = ""  # If its source can say more than its code does.


class Scored(NamedTuple):
    proposal: Proposal
    judgement: Judgement


class Checked(NamedTuple):
    sentence: Sentence
    found: Sequence[Scored]
    suspicion: float  # The chance that it has a mistake, which the gate goes by.
