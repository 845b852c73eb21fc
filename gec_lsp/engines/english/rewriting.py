"""Correcting with a pack on T5, whose decoder writes the whole sentence again."""

from collections.abc import Mapping, Sequence, Set
from pathlib import Path

from gec_lsp.core.progress import Report
from gec_lsp.core.search import Search
from gec_lsp.engines.english.edits.alignment import Parsed
from gec_lsp.engines.english.edits.words import Parse, Word
from gec_lsp.engines.english.gates import GATE, Suspect
from gec_lsp.engines.english.lexicon.spelling import Dictionary
from gec_lsp.engines.english.propose.model import like_suspects
from gec_lsp.engines.english.score.weighing import Weighed
from gec_lsp.engines.english.sentence import Correction, Decodable
from gec_lsp.engines.english.sggec.beam import Beam, rerank
from gec_lsp.engines.english.sggec.decoding import Decoding, daring, serve, together
from gec_lsp.engines.english.sggec.ensemble import Ensemble
from gec_lsp.engines.english.sggec.loading import load_packs
from gec_lsp.engines.english.sggec.parsing import Parser
from gec_lsp.engines.english.sggec.subwords import Reading, Subwords
from gec_lsp.engines.english.steps import Asked, Checked, weighed_edits
from gec_lsp.packs.manifest import find_pack, read_manifest


class Rewriter:
    off: Set[str] = frozenset()

    def __init__(
        self,
        pack: Path,
        report: Report,
        torch_device: str | None,
        search: Search,
        parser: Parser | None,
        dictionary: Dictionary,
    ) -> None:
        self._beam, self._parser, self._dictionary = search.beam, parser, dictionary
        writers = [pack, *map(find_pack, search.ensemble)]
        loaded = load_packs(writers, [*map(find_pack, search.rerank)], report, torch_device)
        self.model, *self._partners = loaded.left_to_right
        self._rerankers = loaded.right_to_left
        self._is_short = bool(read_manifest(pack).architecture.likely_tokens)
        self._subwords = Subwords(loaded.tokenizer)

    def parse(self, words: Sequence[Word]) -> Parsed:
        return self._read([self._subwords.read_words(words)])[0].target

    def _read(self, readings: Sequence[Reading]) -> list[Correction]:
        if not readings:
            return []
        batch = self.model.read(readings, self._trees(readings))
        parsed = map(Parsed, (x.words for x in readings), batch.parses)
        return list(map(Correction, parsed, batch.suspicions))

    def _trees(self, readings: Sequence[Reading]) -> list[Parse] | None:
        """None if each pack is to parse for itself."""
        return self._parser([x.words for x in readings]) if self._parser else None

    def check(
        self, asked: Sequence[Asked], gates: Mapping[str, float], off: Set[str] | None = None
    ) -> list[Checked]:
        if not (readings := [self._subwords.read_words(x.words) for x in asked]):
            return []
        trees, off = self._trees(readings), self.off if off is None else off
        batch = self.model.read(readings, trees)
        sources = map(Parsed, (x.words for x in readings), batch.parses)
        sentences = [
            Decodable(*x[:2], source, scores, self._dictionary, off, subwords=self._subwords)
            for x, source, scores in zip(asked, sources, batch.suspicions, strict=True)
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
        return [Checked(x.sentence, found.get(i, ()), x.suspicion) for i, x in enumerate(checked)]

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
        readings = [self._subwords.read(text) for several in texts.values() for text in several]
        parsed = iter(self._read(readings))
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
