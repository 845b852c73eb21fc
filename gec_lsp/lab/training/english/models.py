"""The two designs of English model that a recipe may train, and how each reads a sentence."""

from dataclasses import dataclass
from pathlib import Path

from gec_lsp.engines.english.sggec.model.sggec import SGGEC
from gec_lsp.engines.english.sggec.subwords import Subwords
from gec_lsp.engines.english.tagger.model import Tagger
from gec_lsp.engines.english.tagger.subwords import WordSubwords
from gec_lsp.lab.training.shared.schedule import Position
from gec_lsp.packs.architecture import Architecture
from gec_lsp.packs.base import TOKENIZER
from gec_lsp.packs.manifest import Credit

Model = SGGEC | Tagger
Reader = Subwords | WordSubwords


@dataclass(kw_only=True)
class RunState(Position):
    """What an English checkpoint records beside its tensors."""

    architecture: Architecture
    round: int = 0  # Of the stage.
    data: tuple[Credit, ...] = ()


def reader_for(sizes: Architecture, base: Path) -> Reader:
    return (WordSubwords if sizes.tagger else Subwords)(base / TOKENIZER)
