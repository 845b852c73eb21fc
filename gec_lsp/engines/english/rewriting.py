"""Correcting with a pack on T5, whose decoder writes the whole sentence again."""

from collections.abc import Mapping, Sequence, Set

from gec_lsp.core.errors import CheckError
from gec_lsp.engines.english.edits.alignment import Parsed
from gec_lsp.engines.english.edits.words import Parse, Word
from gec_lsp.engines.english.filters.guards import is_allowed
from gec_lsp.engines.english.filters.overlaps import resolve_overlaps
from gec_lsp.engines.english.gates import GATE, GatedSentence
from gec_lsp.engines.english.lexicon.spelling import Dictionary
from gec_lsp.engines.english.loading import Pack
from gec_lsp.engines.english.propose.model import near_spellings, propose
from gec_lsp.engines.english.score.rescoring import rescore
from gec_lsp.engines.english.sentence import (
    Checked,
    Correction,
    Input,
    Proposal,
    Scored,
    T5Sentence,
)
from gec_lsp.engines.english.sggec.beam import Beam, rerank
from gec_lsp.engines.english.sggec.decoding import (
    Decoding,
    greedy_or_second_choice,
    run_batched,
    run_generators,
)
from gec_lsp.engines.english.sggec.ensemble import Ensemble
from gec_lsp.engines.english.sggec.parsing import Parser
from gec_lsp.engines.english.sggec.subwords import Reading, Subwords
from gec_lsp.packs.manifest import checksum


class Rewriter:
    off: Set[str] = frozenset()

    def __init__(
        self, packs: Sequence[Pack], beam: int, parser: Parser | None, dictionary: Dictionary
    ) -> None:
        """The first pack is the main one. The others join its ensemble, or re-rank."""
        main, *others = packs
        for other in others:
            same_size = other.sizes.vocabulary == main.sizes.vocabulary
            if not same_size or checksum(other.tokenizer) != checksum(main.tokenizer):
                raise CheckError(
                    f"{other.path} cannot work with {main.path}: their vocabularies differ"
                )
        self._beam, self._parser, self._dictionary = beam, parser, dictionary
        self.model, *self._members = (x.load_t5() for x in packs if not x.sizes.right_to_left)
        self._rerankers = [x.load_t5() for x in others if x.sizes.right_to_left]
        self._is_short, self._subwords = bool(main.sizes.likely_tokens), Subwords(main.tokenizer)

    def parse(self, words: Sequence[Word]) -> Parsed:
        return self._read([self._subwords.read_words(words)])[0].target

    def _read(self, readings: Sequence[Reading]) -> list[Correction]:
        if not readings:
            return []
        batch = self.model.read(readings, self._trees(readings))
        parsed = map(Parsed, (x.words for x in readings), batch.parses)
        return list(map(Correction, parsed, batch.suspicions))

    def _trees(self, readings: Sequence[Reading]) -> list[Parse] | None:
        """It returns the outside parser's trees, or None if each pack is to parse for itself."""
        return self._parser([x.words for x in readings]) if self._parser else None

    def check(
        self, asked: Sequence[Input], gates: Mapping[str, float], off: Set[str] | None = None
    ) -> list[Checked]:
        if not (readings := [self._subwords.read_words(x.words) for x in asked]):
            return []
        trees, off = self._trees(readings), self.off if off is None else off
        batch = self.model.read(readings, trees)
        sources = map(Parsed, (x.words for x in readings), batch.parses)
        sentences = [
            T5Sentence(*x[:2], source, scores, self._dictionary, off, subwords=self._subwords)
            for x, source, scores in zip(asked, sources, batch.suspicions, strict=True)
        ]
        checked = list(map(GatedSentence.of, sentences, readings))
        suspects = {row: x for row, x in enumerate(checked) if x.suspicion >= gates.get(GATE, 0)}
        for row, x in suspects.items() if self._is_short else ():
            batch.extra_tokens[row].extend(near_spellings(x.sentence))
        if suspects and (self._beam > 1 or self._members):
            ensemble = Ensemble([batch, *(x.read(readings, trees) for x in self._members)])
            batch = batch._replace(advance=ensemble.advance)
            outputs = self._search(ensemble, suspects, trees)
        else:
            decodings = {
                row: greedy_or_second_choice(
                    x.sentence.decoder,
                    x.reading.tokens,
                    x.editable_positions(gates),
                    x.second_choice_positions(),
                )
                for row, x in suspects.items()
            }
            outputs = {row: [x] for row, x in run_batched(batch, decodings).items() if x}
        targets = self._corrections(outputs, suspects)
        found = run_batched(
            batch, {row: _score(checked[row], targets.get(row, [])) for row in suspects}
        )
        return [Checked(x.sentence, found.get(i, ()), x.suspicion) for i, x in enumerate(checked)]

    def _search(
        self,
        ensemble: Ensemble,
        suspects: Mapping[int, GatedSentence],
        trees: Sequence[Parse] | None,
    ) -> dict[int, list[list[int]]]:
        """It returns each sentence's n-best list."""
        lists = run_generators(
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
        self, outputs: Mapping[int, list[list[int]]], suspects: Mapping[int, GatedSentence]
    ) -> dict[int, list[Correction]]:
        """It returns the model's outputs, best first, for each sentence that the best changes."""
        texts = {}
        for row, ranked in outputs.items():
            source = suspects[row].reading.tokens
            changed = (self._subwords.write(x) for x in ranked if x != source)
            if ranked[0] != source:
                texts[row] = [text for text in dict.fromkeys(changed) if text.strip()]
        readings = [self._subwords.read(text) for several in texts.values() for text in several]
        parsed = iter(self._read(readings))
        return {row: [next(parsed) for _ in several] for row, several in texts.items()}


def scored_edits(
    sentence: T5Sentence, by_rules: Sequence[Proposal], correction: Correction | None
) -> Decoding[list[Scored]]:
    """It proposes, filters and scores the rules' edits, and those of the model's correction."""
    proposed = propose(sentence, correction) if correction else ()
    allowed = [proposal for candidate, proposal in proposed if is_allowed(candidate, sentence)]
    return rescore(sentence, resolve_overlaps(sentence, allowed, by_rules))


def _score(suspect: GatedSentence, targets: Sequence[Correction]) -> Decoding[list[Scored]]:
    """It returns the best target's edits. A runner-up that differs in one fix adds that fix."""
    sentence, ruled = suspect.sentence, suspect.by_rules
    found = yield from scored_edits(sentence, ruled, targets[0] if targets else None)
    for target in targets[1:] if found else ():
        rivals = yield from scored_edits(sentence, ruled, target)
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
