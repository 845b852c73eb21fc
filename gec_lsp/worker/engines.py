"""Which engine runs a pack."""

from collections.abc import Callable, Sequence
from pathlib import Path

from gec_lsp.edits.edit import Edit
from gec_lsp.errors import CheckError
from gec_lsp.packs.manifest import LANGUAGE_NAMES, read_header
from gec_lsp.progress import Report

Correct = Callable[[Sequence[str]], list[list[Edit]]]


def load_engine(pack: Path, device: str, report: Report) -> Correct:
    """The imports are here so that a worker loads the libraries of its own language alone."""
    language = read_header(pack).language
    if language == "en":
        from gec_lsp.engines.english.engine import English

        english = English(pack, report)
        return lambda texts: [english.correct(text) for text in texts]
    raise CheckError(f"this release has no engine for {LANGUAGE_NAMES[language]}")
