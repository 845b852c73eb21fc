"""Which engine runs a pack."""

from collections.abc import Callable, Sequence
from pathlib import Path
from pkgutil import resolve_name

from gec_lsp.core.edit import Edit
from gec_lsp.core.languages import LANGUAGES
from gec_lsp.core.progress import Report
from gec_lsp.core.search import GREEDY, Search
from gec_lsp.packs.integrity import changed_in_use
from gec_lsp.packs.manifest import read_header

Correct = Callable[[Sequence[str]], list[list[Edit]]]


class BuildChangedError(Exception):
    """The weights were written to while in use. The next process will verify them."""


def load_engine(pack: Path, device: str, report: Report, search: Search = GREEDY) -> Correct:
    traits = LANGUAGES[read_header(pack).language]
    options: dict[str, object] = {"search": search} if traits.searches else {}
    if device == "cuda":
        from gec_lsp.worker.cuda_probe import probe_cuda  # It loads torch.

        probe_cuda()
        options["torch_device"] = device
    correct_all: Correct = resolve_name(traits.engine)(pack, report, **options).correct_all

    def correct(sentences: Sequence[str]) -> list[list[Edit]]:
        edits = correct_all(sentences)
        if changed_in_use():
            raise BuildChangedError
        return edits

    return correct
