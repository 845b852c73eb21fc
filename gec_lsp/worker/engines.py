"""Which engine runs a pack."""

from collections.abc import Callable, Sequence
from pathlib import Path

from gec_lsp.core.edit import Edit
from gec_lsp.core.progress import Report
from gec_lsp.core.search import GREEDY, Search
from gec_lsp.core.text import Language
from gec_lsp.packs.manifest import read_header

Correct = Callable[[Sequence[str]], list[list[Edit]]]
# The languages whose engines can use one. The others' `device` is always "cpu".
ON_A_GPU = frozenset({"en"})


def shares_threads(language: Language, search: Search) -> bool:
    """Whether two threads may use the engine at once. A CRF keeps state, and so may Stanza."""
    return language == "en" and search.parser == "pack"


def load_engine(pack: Path, device: str, report: Report, search: Search = GREEDY) -> Correct:
    """The imports are here so that a worker loads the libraries of its own language alone."""
    if read_header(pack).language == "en":
        from gec_lsp.engines.english.engine import English

        return English(pack, report, "cuda" if device == "cuda" else None, search).correct_all
    from gec_lsp.engines.chinese.engine import Chinese

    return Chinese(pack, report).correct_all
