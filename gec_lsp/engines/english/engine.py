"""A sentence in, its edits out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from gec_lsp.edits.alignment import Parsed, align
from gec_lsp.edits.classifier import classify, classify_unknown
from gec_lsp.edits.edit import Edit
from gec_lsp.edits.merger import merge
from gec_lsp.edits.reasons import reason
from gec_lsp.edits.words import Word, space_before, split_words
from gec_lsp.engines.english import guards
from gec_lsp.engines.english.decoding import Decoder, compare, greedy
from gec_lsp.engines.english.evidence import Evidence, confidence, evidence, spelling_evidence
from gec_lsp.engines.english.runtime import Runtime
from gec_lsp.engines.english.spelling import SHORTEST, Dictionary, distance
from gec_lsp.engines.english.subwords import Subwords, plain_marks
from gec_lsp.packs.base import TOKENIZER
from gec_lsp.packs.build import built_pack
from gec_lsp.packs.manifest import read_manifest
from gec_lsp.progress import Report
from gec_lsp.text import Span, replace

# A spelling is offered as an alternative if its log-probability is this close to the best one's.
_ALTERNATIVE = 3.0


class _Proposal(NamedTuple):
    words: range
    span: Span
    replacement: str
    code: str


@dataclass(frozen=True)
class _Sentence:
    text: str
    words: list[Word]
    hidden: set[int]  # The words that the model does not see as they are.
    source: Parsed  # As the model sees it.
    suspicion: list[float]
    decoder: Decoder


class English:
    def __init__(self, pack: Path, report: Report) -> None:
        manifest = read_manifest(pack)
        built = built_pack(pack, manifest, report)
        self._weights = manifest.calibration.weights
        self._subwords = Subwords(built / TOKENIZER)
        self._runtime = Runtime(built, manifest.architecture)
        self._dictionary = Dictionary()

    def correct(self, text: str) -> list[Edit]:
        """Every edit, however unsure, in order. Sensitivity is the caller's to apply."""
        return [edit for edit, _ in self.explain(text)]

    def parse(self, text: str) -> Parsed:
        reading = self._subwords.read(text)
        return Parsed(reading.words, self._runtime.analyse(reading).parse)

    def explain(self, text: str) -> list[tuple[Edit, Evidence]]:
        words = split_words(text)
        if not guards.is_english(words, self._dictionary):
            return []
        reading = self._subwords.read_words(words)
        analysis = self._runtime.analyse(reading)
        hidden = {i for i, x in enumerate(words) if plain_marks(x.text) != reading.words[i].text}
        decoder = Decoder(self._runtime.encode(analysis))
        source = Parsed(reading.words, analysis.parse)
        sentence = _Sentence(text, words, hidden, source, analysis.suspicion, decoder)

        output = greedy(decoder, reading.tokens)
        corrected = self._subwords.write(output) if output and output != reading.tokens else ""
        proposals = list(self._proposals(sentence, corrected))
        unknown = {range(i, i + 1) for i in range(len(words)) if self._is_unknown(sentence, i)}
        # From the end backwards, so that each comparison finds its prefix still in the cache.
        found = [
            self._weigh(sentence, x, proposals) for x in proposals[::-1] if x.words not in unknown
        ]
        for word in sorted(unknown, key=min, reverse=True):
            found += self._spell(sentence, word, proposals)
        return sorted(found, key=lambda pair: (pair[0].start, pair[0].end))

    def _proposals(self, sentence: _Sentence, corrected: str) -> Iterator[_Proposal]:
        if not corrected.strip():
            return
        source, target = sentence.source, self.parse(corrected)
        for change in merge(align(source, target), source, target):
            code = classify(change, source, target)
            if guards.is_allowed(change, code, source, target, sentence.hidden, self._dictionary):
                yield _Proposal(change.source, *change.in_text(sentence.words, target), code)

    def _is_unknown(self, sentence: _Sentence, index: int) -> bool:
        words, word = sentence.words, sentence.words[index].text
        following = words[index + 1].text if index + 1 < len(words) else ""
        # Half of a hyphenated word, or the "wo" of "won't", need not be a word itself.
        attached = (index and words[index - 1].text == "-" and not space_before(words, index)) or (
            plain_marks(following) in ("-", "n't") and not space_before(words, index + 1)
        )
        return (
            word.isascii()
            and word.isalpha()
            and len(word) >= SHORTEST
            and not attached
            and not self._dictionary.knows(word)
            and not guards.is_name(sentence.source, index, self._dictionary)
        )

    def _scores(
        self,
        sentence: _Sentence,
        proposals: Sequence[_Proposal],
        at: _Proposal,
        options: Sequence[str],
    ) -> list[float]:
        """The log-probability of each option in place of one proposal, with the others made."""
        texts = (
            replace(
                sentence.text, [(x.span, option if x is at else x.replacement) for x in proposals]
            )
            for option in options
        )
        return compare(sentence.decoder, [self._subwords.read(text).tokens for text in texts])

    def _weigh(
        self, sentence: _Sentence, proposal: _Proposal, proposals: Sequence[_Proposal]
    ) -> tuple[Edit, Evidence]:
        words, span, replacement, code = proposal
        scores = self._scores(sentence, proposals, proposal, [replacement, span.of(sentence.text)])
        suspicion = max(sentence.suspicion[index] for index in words or [words.start])
        return self._edit(
            sentence, span, [replacement], code, evidence(code, scores[0], scores[1], suspicion)
        )

    def _spell(
        self, sentence: _Sentence, indices: range, proposals: Sequence[_Proposal]
    ) -> list[tuple[Edit, Evidence]]:
        """Hunspell proposes, as may the model, and the model chooses in context."""
        word = sentence.words[indices[0]]
        own = [x for x in proposals if indices[0] in x.words]
        if any(x.words != indices for x in own):
            return []  # A longer edit mends it.
        if any(x.span != word.span for x in own):
            return [self._weigh(sentence, own[0], proposals)]
        options = [*(x.replacement for x in own), *self._dictionary.candidates(word.text)]
        options = list(dict.fromkeys(options))
        if not options:
            return []
        slot = _Proposal(indices, word.span, word.text, "R:SPELL")
        context = [slot, *(other for other in proposals if other not in own)]
        *scores, without = self._scores(sentence, context, slot, [*options, word.text])
        ranked = sorted(zip(scores, options, strict=True), reverse=True)
        (best, choice), runner_up = ranked[0], max([without, *(score for score, _ in ranked[1:])])
        found = spelling_evidence(
            word.text,
            distance(word.text, choice),
            best,
            runner_up,
            without,
            sentence.suspicion[indices[0]],
        )
        offered = [option for score, option in ranked if score > best - _ALTERNATIVE]
        code = classify_unknown(word.text, choice)
        return [self._edit(sentence, word.span, offered, code, found)]

    def _edit(
        self,
        sentence: _Sentence,
        span: Span,
        replacements: Sequence[str],
        code: str,
        found: Evidence,
    ) -> tuple[Edit, Evidence]:
        if "’" in sentence.text:
            replacements = [text.replace("'", "’") for text in replacements]
        message = reason(code, span.of(sentence.text), replacements[0])
        chance = confidence(found, self._weights)
        return Edit(*span, tuple(replacements), code, message, chance), found
