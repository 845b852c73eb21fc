"""Sentences in, their edits out."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from gec_lsp.core.edit import Edit
from gec_lsp.core.progress import Report
from gec_lsp.core.search import GREEDY, Search
from gec_lsp.engines.english.edits.alignment import Parsed
from gec_lsp.engines.english.edits.words import Parse, split_words
from gec_lsp.engines.english.explain.edit import explain
from gec_lsp.engines.english.lexicon.foreign import is_english
from gec_lsp.engines.english.lexicon.spelling import Dictionary
from gec_lsp.engines.english.propose.dialects import with_dialects
from gec_lsp.engines.english.propose.model import like_suspects
from gec_lsp.engines.english.propose.rules import by_rules
from gec_lsp.engines.english.score.evidence import Evidence, logistic
from gec_lsp.engines.english.score.weighing import Weighed
from gec_lsp.engines.english.sentence import Proposal, Sentence
from gec_lsp.engines.english.sggec.beam import Beam, rerank
from gec_lsp.engines.english.sggec.decoding import Decoding, greedy, serve, together
from gec_lsp.engines.english.sggec.ensemble import Ensemble
from gec_lsp.engines.english.sggec.interface import Model
from gec_lsp.engines.english.sggec.loading import load_packs
from gec_lsp.engines.english.sggec.parsing import Parser
from gec_lsp.engines.english.sggec.stanza_parser import StanzaParser
from gec_lsp.engines.english.sggec.subwords import Reading, Subwords
from gec_lsp.engines.english.steps import weighed_edits
from gec_lsp.packs.manifest import find_pack, read_manifest

# The entry of a pack's thresholds below which a sentence's suspicion skips the decoder.
GATE = "gate"
# And that below which a word, unless it is beside one above, is copied without asking the decoder.
LOCAL = "local"


class _Checked(NamedTuple):
    sentence: Sentence
    by_rules: list[Proposal]
    found: Sequence[Weighed] = ()

    @property
    def suspicion(self) -> float:
        """The chance that its most suspect word is wrong, or 1 if a rule has found something."""
        return 1.0 if self.by_rules else logistic(max(self.sentence.suspicions))

    def suspects(self, reading: Reading, least: float) -> set[int]:
        """The places of the tokens at which an edit may start."""
        words = {i for i, x in enumerate(self.sentence.suspicions) if logistic(x) >= least}
        words.update(i for x in self.by_rules for i in x.words)
        pieces = [*reading.pieces, (len(reading.tokens) - 1, len(reading.tokens))]
        near = (piece for i in words for piece in pieces[max(0, i - 1) : i + 2])
        return {place for piece in near for place in range(*piece)}


class English:
    """It runs on onnxruntime, unless `torch_device` names one of torch's.

    Of the packs in a search, `pack` alone detects, calibrates, and gives the trees for the edits.
    """

    model: Model

    def __init__(
        self, pack: Path, report: Report, torch_device: str | None = None, search: Search = GREEDY
    ) -> None:
        self._beam = search.beam
        self._parser: Parser | None = None
        if search.parser == "stanza":
            self._parser = StanzaParser(search.stanza_models, torch_device or "cpu")
        writers = [pack, *map(find_pack, search.ensemble)]
        loaded = load_packs(writers, [*map(find_pack, search.rerank)], report, torch_device)
        self.model, *self._partners = loaded.left_to_right
        self._rerankers = loaded.right_to_left
        manifest = read_manifest(pack)
        self._calibration = manifest.calibration
        self._is_short = bool(manifest.architecture.likely_tokens)
        self._subwords = Subwords(loaded.tokenizer)
        self.dictionary = Dictionary()

    def correct(self, text: str) -> list[Edit]:
        return self.correct_all([text])[0]

    def correct_all(self, texts: Sequence[str]) -> list[list[Edit]]:
        """Every edit, however unsure, in order. The caller applies sensitivity and dialect."""
        thresholds = self._calibration.thresholds
        checked = self._check(texts, thresholds.get(GATE, 0.0), thresholds.get(LOCAL, 0.0))
        shown_from = thresholds["high"]
        return [
            with_dialects(x.sentence, self._edits(x), shown_from)
            if (x := checked.get(text))
            else []
            for text in texts
        ]

    def explain(self, text: str) -> tuple[float, list[tuple[Edit, Evidence]]]:
        """For calibration: the sentence's suspicion, and its edits without the gate or dialects."""
        for checked in self._check([text], 0.0, 0.0).values():
            found = (x.judgement.evidence for x in checked.found)
            return checked.suspicion, list(zip(self._edits(checked), found, strict=True))
        return 0.0, []

    def _edits(self, checked: _Checked) -> list[Edit]:
        return [explain(checked.sentence, x, self._calibration) for x in checked.found]

    def parse(self, text: str) -> Parsed:
        return self._parse([text])[0]

    def _parse(self, texts: Sequence[str]) -> list[Parsed]:
        readings = [self._subwords.read(text) for text in texts]
        parses = (self._trees(readings) or self.model.read(readings).parses) if readings else []
        return [Parsed(x.words, parse) for x, parse in zip(readings, parses, strict=True)]

    def _trees(self, readings: Sequence[Reading]) -> list[Parse] | None:
        """None if each pack is to parse for itself."""
        return self._parser([x.words for x in readings]) if self._parser else None

    def _check(self, texts: Sequence[str], gate: float, local: float) -> dict[str, _Checked]:
        """Those of the texts that are English, as one batch."""
        english = {x: words for x in texts if is_english(words := split_words(x), self.dictionary)}
        if not english:
            return {}
        readings = [self._subwords.read_words(words) for words in english.values()]
        trees = self._trees(readings)
        batch = self.model.read(readings, trees)
        sentences = [
            Sentence(text, words, Parsed(x.words, parse), scores, self._subwords, self.dictionary)
            for (text, words), x, parse, scores in zip(
                english.items(), readings, batch.parses, batch.suspicions, strict=True
            )
        ]
        checked = [_Checked(x, by_rules(x)) for x in sentences]
        suspects = {row: x.sentence for row, x in enumerate(checked) if x.suspicion >= gate}
        for row, sentence in suspects.items() if self._is_short else ():
            batch.offers[row].extend(like_suspects(sentence))
        if suspects and (self._beam > 1 or self._partners):
            ensemble = Ensemble([batch, *(x.read(readings, trees) for x in self._partners)])
            batch = batch._replace(advance=ensemble.advance)
            outputs = self._search(ensemble, suspects, readings, trees)
        else:
            decodings = {
                row: greedy(
                    x.decoder,
                    readings[row].tokens,
                    checked[row].suspects(readings[row], local) if local else None,
                )
                for row, x in suspects.items()
            }
            outputs = {row: [x] for row, x in together(batch, decodings).items() if x}
        targets = self._corrections(outputs, readings)
        found = together(
            batch, {row: _weigh(checked[row], targets.get(row, [])) for row in suspects}
        )
        return {
            x.sentence.text: x._replace(found=found.get(row, ())) for row, x in enumerate(checked)
        }

    def _search(
        self,
        ensemble: Ensemble,
        sentences: Mapping[int, Sentence],
        readings: Sequence[Reading],
        trees: Sequence[Parse] | None,
    ) -> dict[int, list[list[int]]]:
        """Each sentence's n-best list."""
        lists = serve(
            lambda steps: ensemble.choices(steps, self._beam),
            {
                row: Beam(x.decoder, readings[row].tokens).search(self._beam, bool(self._rerankers))
                for row, x in sentences.items()
            },
        )
        if self._rerankers and (rows := [row for row, x in lists.items() if len(x) > 1]):
            asked = [readings[row] for row in rows], trees and [trees[row] for row in rows]
            judges = (Ensemble([model.read(*asked)]) for model in self._rerankers)
            lists.update(zip(rows, rerank([lists[row] for row in rows], judges), strict=True))
        return {row: [list(x.tokens) for x in xs] for row, xs in lists.items() if xs}

    def _corrections(
        self, outputs: Mapping[int, list[list[int]]], readings: Sequence[Reading]
    ) -> dict[int, list[Parsed]]:
        """What the model writes, best first, for the sentences that its best output changes."""
        texts = {}
        for row, ranked in outputs.items():
            changed = (self._subwords.write(x) for x in ranked if x != readings[row].tokens)
            if ranked[0] != readings[row].tokens:
                texts[row] = [text for text in dict.fromkeys(changed) if text.strip()]
        parsed = iter(self._parse([text for several in texts.values() for text in several]))
        return {row: [next(parsed) for _ in several] for row, several in texts.items()}


def _weigh(checked: _Checked, targets: Sequence[Parsed]) -> Decoding[list[Weighed]]:
    """The best target's edits. A runner-up that differs only in one's fix adds that fix to it."""
    sentence, ruled = checked.sentence, checked.by_rules
    found = yield from weighed_edits(sentence, ruled, targets[0] if targets else None)
    for target in targets[1:] if found else ():
        rivals = yield from weighed_edits(sentence, ruled, target)
        if [x.proposal.span for x in rivals] != [x.proposal.span for x in found]:
            continue
        differing = [
            (own, rival)
            for (_, own), (_, rival) in zip(found, rivals, strict=True)
            if own.replacements[0] != rival.replacements[0]
        ]
        for own, rival in differing if len(differing) == 1 else ():
            if (
                rival.evidence.get("margin", 0) > 0
                and rival.replacements[0] not in own.replacements
            ):
                own.replacements.append(rival.replacements[0])
    return found
