"""Sentences in, their edits out."""

from collections.abc import Sequence, Set
from pathlib import Path
from typing import NamedTuple

from gec_lsp.core.edit import Edit
from gec_lsp.core.errors import CheckError
from gec_lsp.core.progress import Report
from gec_lsp.core.search import GREEDY, Search
from gec_lsp.core.stand_ins import undescribed
from gec_lsp.engines.english.edits.alignment import Parsed
from gec_lsp.engines.english.edits.words import split_words
from gec_lsp.engines.english.evidence import Evidence
from gec_lsp.engines.english.explain.dialects import with_dialects
from gec_lsp.engines.english.explain.edit import explain
from gec_lsp.engines.english.lexicon.foreign import is_english
from gec_lsp.engines.english.lexicon.spelling import Dictionary
from gec_lsp.engines.english.loading import Pack
from gec_lsp.engines.english.rewriting import Rewriter
from gec_lsp.engines.english.sentence import Checked, Input
from gec_lsp.engines.english.sggec.stanza_parser import StanzaParser
from gec_lsp.engines.english.tagging import TagCorrector
from gec_lsp.packs.manifest import find_pack, read_manifest


class Explained(NamedTuple):
    suspicion: float  # The sentence's, which the gate goes by.
    edits: list[tuple[Edit, Evidence]]
    fired: Set[str] = frozenset()  # The rules that proposed an edit, and the guards that objected.


def _check_roles(packs: Sequence[Path], rerankers: int) -> None:
    """It raises if a pack cannot play its part. The last `rerankers` of them re-rank."""
    sizes = [read_manifest(pack).architecture for pack in packs]
    for place, (pack, own) in enumerate(zip(packs, sizes, strict=True)):
        reranks = place >= len(packs) - rerankers
        if own.right_to_left and not reranks:
            raise CheckError(f"{pack} is a right-to-left pack, so it can only re-rank")
        if reranks and not own.right_to_left:
            raise CheckError(f"{pack} is a left-to-right pack, so it cannot re-rank")
        if own.tagger and not sizes[0].tagger:
            raise CheckError(
                f"{pack} is a tagger: make it the main pack, with {packs[0]} beside it"
            )


class English:
    """It runs on onnxruntime, unless `torch_device` names one of torch's.

    Of the packs in a search, `pack` alone detects, calibrates, and gives the trees for the edits.
    """

    def __init__(
        self, pack: Path, report: Report, torch_device: str | None = None, search: Search = GREEDY
    ) -> None:
        parser = None
        if search.parser == "stanza":
            parser = StanzaParser(search.stanza_models, torch_device or "cpu")
        paths = pack, *map(find_pack, search.packs)
        _check_roles(paths, len(search.rerank))
        self.calibration, self.dictionary = read_manifest(pack).calibration, Dictionary()
        packs = [Pack(x, report, torch_device) for x in paths]
        design = TagCorrector if packs[0].sizes.tagger else Rewriter
        self.corrector = design(packs, search.beam, parser, self.dictionary)

    def correct(self, text: str) -> list[Edit]:
        return self.correct_all([text])[0]

    def correct_all(self, texts: Sequence[str]) -> list[list[Edit]]:
        """It returns each text's edits, however unsure. The caller applies the thresholds."""
        asked, thresholds = self._english(texts), self.calibration.thresholds
        checked = dict(zip(asked, self.corrector.check([*asked.values()], thresholds), strict=True))
        return [
            with_dialects(x.sentence, self._edits(x), thresholds["high"])
            if (x := checked.get(text))
            else []
            for text in texts
        ]

    def explain(self, text: str, off: Set[str] | None = None) -> Explained:
        """It returns the edits without gates or dialects, and with the rules and guards `off`."""
        for checked in self.corrector.check([*self._english([text]).values()], {}, off):
            found = (x.judgement.evidence for x in checked.found)
            edits = list(zip(self._edits(checked), found, strict=True))
            return Explained(checked.suspicion, edits, checked.sentence.fired)
        return Explained(0.0, [])

    def parse(self, text: str) -> Parsed:
        return self.corrector.parse(split_words(text))

    def _english(self, texts: Sequence[str]) -> dict[str, Input]:
        parts = ((text, *undescribed(text)) for text in dict.fromkeys(texts))
        asked = {x: Input(bare, split_words(bare), stand_ins) for x, bare, stand_ins in parts}
        return {x: y for x, y in asked.items() if y.words and is_english(y.words, self.dictionary)}

    def _edits(self, checked: Checked) -> list[Edit]:
        return [explain(checked.sentence, x, self.calibration) for x in checked.found]
