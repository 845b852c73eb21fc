"""How the English engine looks for a correction, where that is more than one pack's first guess."""

from dataclasses import dataclass
from typing import Literal

from gec_lsp.core.errors import CheckError

PAPER_BEAM = 5
WIDEST_BEAM = 100


@dataclass(frozen=True)
class Search:
    """A pack is the name of a shipped one, or a pack's folder."""

    beam: int = 1
    ensemble: tuple[str, ...] = ()  # Left-to-right packs that decode along with the main one.
    rerank: tuple[str, ...] = ()  # Right-to-left packs that score the n-best list.
    parser: Literal["pack", "stanza"] = "pack"
    stanza_models: str | None = None  # By default, the folder that Stanza downloads into.

    def __post_init__(self) -> None:
        if not 1 <= self.beam <= WIDEST_BEAM:
            raise CheckError(f"the beam must be from 1 to {WIDEST_BEAM}, not {self.beam}")
        if self.rerank and self.beam == 1:
            raise CheckError("a beam of 1 leaves nothing to re-rank: widen it")
        if self.stanza_models and self.parser != "stanza":
            raise CheckError("Stanza's models are of no use unless the parser is stanza")

    @property
    def packs(self) -> tuple[str, ...]:
        return self.ensemble + self.rerank

    @property
    def is_greedy(self) -> bool:
        return self == GREEDY


GREEDY = Search()
