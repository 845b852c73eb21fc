"""Sentences in, their edits out."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from gec_lsp.core.edit import Edit
from gec_lsp.core.progress import Report
from gec_lsp.core.search import GREEDY, Search
from gec_lsp.core.stand_ins import undescribed
from gec_lsp.engines.english.edits.alignment import Parsed
from gec_lsp.engines.english.edits.words import Parse, split_words
from gec_lsp.engines.english.explain.edit import explain
from gec_lsp.engines.english.gates import GATE, Suspect
from gec_lsp.engines.english.lexicon.foreign import is_english
from gec_lsp.engines.english.lexicon.spelling import Dictionary
from gec_lsp.engines.english.propose.dialects import with_dialects
from gec_lsp.engines.english.propose.model import like_suspects
from gec_lsp.engines.english.score.evidence import Evidence
from gec_lsp.engines.english.score.weighing import Weighed
from gec_lsp.engines.english.sentence import Correction, Sentence
from gec_lsp.engines.english.sggec.beam import Beam, rerank
from gec_lsp.engines.english.sggec.decoding import Decoding, daring, serve, together
from gec_lsp.engines.english.sggec.ensemble import Ensemble
from gec_lsp.engines.english.sggec.interface import Model
from gec_lsp.engines.english.sggec.loading import load_packs
from gec_lsp.engines.english.sggec.parsing import Parser
from gec_lsp.engines.english.sggec.stanza_parser import StanzaParser
from gec_lsp.engines.english.sggec.subwords import Reading, Subwords
from gec_lsp.engines.english.steps import weighed_edits
from gec_lsp.packs.manifest import find_pack, read_manifest


class _Checked(NamedTuple):
    suspect: Suspect
    found: Sequence[Weighed]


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
        texts = [undescribed(text)[0] for text in texts]
        checked = self._check(texts, thresholds)
        shown_from = thresholds["high"]
        return [
            with_dialects(x.suspect.sentence, self._edits(x), shown_from)
            if (x := checked.get(text))
            else []
            for text in texts
        ]

    def explain(self, text: str) -> tuple[float, list[tuple[Edit, Evidence]]]:
        """For calibration: the sentence's suspicion, and its edits without gates or dialects."""
        for checked in self._check([text], {}).values():
            found = (x.judgement.evidence for x in checked.found)
            return checked.suspect.suspicion, list(zip(self._edits(checked), found, strict=True))
        return 0.0, []

    def _edits(self, checked: _Checked) -> list[Edit]:
        return [explain(checked.suspect.sentence, x, self._calibration) for x in checked.found]

    def parse(self, text: str) -> Parsed:
        return self._read([text])[0].target

    def _read(self, texts: Sequence[str]) -> list[Correction]:
        if not (readings := [self._subwords.read(text) for text in texts]):
            return []
        batch = self.model.read(readings, self._trees(readings))
        parsed = map(Parsed, (x.words for x in readings), batch.parses)
        return list(map(Correction, parsed, batch.suspicions))

    def _trees(self, readings: Sequence[Reading]) -> list[Parse] | None:
        """None if each pack is to parse for itself."""
        return self._parser([x.words for x in readings]) if self._parser else None

    def _check(self, texts: Sequence[str], gates: Mapping[str, float]) -> dict[str, _Checked]:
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
        checked = list(map(Suspect.of, sentences, readings))
        suspects = {row: x for row, x in enumerate(checked) if x.suspicion >= gates.get(GATE, 0)}
        for row, x in suspects.items() if self._is_short else ():
            batch.offers[row].extend(like_suspects(x.sentence))
        if suspects and (self._beam > 1 or self._partners):
            ensemble = Ensemble([batch, *(x.read(readings, trees) for x in self._partners)])
            batch = batch._replace(advance=ensemble.advance)
            outputs = self._search(ensemble, suspects, trees)
        else:
            decodings = {
                row: daring(x.sentence.decoder, x.reading.tokens, x.places(gates), x.bold_places())
                for row, x in suspects.items()
            }
            outputs = {row: [x] for row, x in together(batch, decodings).items() if x}
        targets = self._corrections(outputs, suspects)
        found = together(
            batch, {row: _weigh(checked[row], targets.get(row, [])) for row in suspects}
        )
        return {x.sentence.text: _Checked(x, found.get(row, ())) for row, x in enumerate(checked)}

    def _search(
        self, ensemble: Ensemble, suspects: Mapping[int, Suspect], trees: Sequence[Parse] | None
    ) -> dict[int, list[list[int]]]:
        """Each sentence's n-best list."""
        lists = serve(
            lambda steps: ensemble.choices(steps, self._beam),
            {
                row: Beam(x.decoder, reading.tokens).search(self._beam, bool(self._rerankers))
                for row, (x, reading, *_) in suspects.items()
            },
        )
        if self._rerankers and (rows := [row for row, x in lists.items() if len(x) > 1]):
            asked = [suspects[row].reading for row in rows], trees and [trees[row] for row in rows]
            judges = (Ensemble([model.read(*asked)]) for model in self._rerankers)
            lists.update(zip(rows, rerank([lists[row] for row in rows], judges), strict=True))
        return {row: [list(x.tokens) for x in xs] for row, xs in lists.items() if xs}

    def _corrections(
        self, outputs: Mapping[int, list[list[int]]], suspects: Mapping[int, Suspect]
    ) -> dict[int, list[Correction]]:
        """What the model writes, best first, for the sentences that its best output changes."""
        texts = {}
        for row, ranked in outputs.items():
            source = suspects[row].reading.tokens
            changed = (self._subwords.write(x) for x in ranked if x != source)
            if ranked[0] != source:
                texts[row] = [text for text in dict.fromkeys(changed) if text.strip()]
        parsed = iter(self._read([text for several in texts.values() for text in several]))
        return {row: [next(parsed) for _ in several] for row, several in texts.items()}


def _weigh(suspect: Suspect, targets: Sequence[Correction]) -> Decoding[list[Weighed]]:
    """The best target's edits. A runner-up that differs only in one's fix adds that fix to it."""
    sentence, ruled = suspect.sentence, suspect.by_rules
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
