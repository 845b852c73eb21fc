"""The two designs of English model that a recipe may train, and how each reads a sentence."""

from pathlib import Path

from gec_lsp.engines.english.sggec.model.sggec import SGGEC
from gec_lsp.engines.english.sggec.subwords import Subwords
from gec_lsp.engines.english.tagger.model import Tagger
from gec_lsp.engines.english.tagger.subwords import WordSubwords
from gec_lsp.packs.architecture import Architecture
from gec_lsp.packs.base import TOKENIZER

Model = SGGEC | Tagger
Reader = Subwords | WordSubwords


def reader_for(sizes: Architecture, base: Path) -> Reader:
    return (WordSubwords if sizes.tagger else Subwords)(base / TOKENIZER)
