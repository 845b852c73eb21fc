"""Sentences in, their edits out."""

from collections.abc import Sequence
from pathlib import Path

from gec_lsp.edits.alignment import Parsed
from gec_lsp.edits.edit import Edit
from gec_lsp.edits.reasons import dialect_reason
from gec_lsp.edits.words import split_words
from gec_lsp.engines.english.decoding import greedy, together
from gec_lsp.engines.english.evidence import Evidence
from gec_lsp.engines.english.foreign import is_english
from gec_lsp.engines.english.interface import Batch, Model
from gec_lsp.engines.english.runtime import Runtime
from gec_lsp.engines.english.sentence import Sentence, Weighed
from gec_lsp.engines.english.spelling import Dictionary
from gec_lsp.engines.english.subwords import Reading, Subwords
from gec_lsp.packs.base import BASE_WEIGHTS, TOKENIZER, fetch_base
from gec_lsp.packs.build import built_pack
from gec_lsp.packs.manifest import WEIGHTS, read_manifest, verify
from gec_lsp.progress import Report
from gec_lsp.text import Span

# The entry of a pack's thresholds below which a sentence's suspicion skips the decoder.
GATE = "gate"
# A dialect's spelling is looked up, not guessed, so it shows at every sensitivity.
_DIALECT_CONFIDENCE = 0.99


class English:
    """It runs on onnxruntime, unless `torch_device` names one of torch's."""

    model: Model

    def __init__(self, pack: Path, report: Report, torch_device: str | None = None) -> None:
        manifest = read_manifest(pack)
        if torch_device:
            from gec_lsp.engines.english.torch_runtime import TorchRuntime

            verify(pack, manifest.checksums, "install the pack again")
            folder = fetch_base(manifest.base, report)
            self.model = TorchRuntime(
                manifest.architecture, folder / BASE_WEIGHTS, pack / WEIGHTS, torch_device
            )
        else:
            folder = built_pack(pack, manifest, report)
            self.model = Runtime(folder, manifest.architecture)
        self._calibration = manifest.calibration
        self._subwords = Subwords(folder / TOKENIZER)
        self.dictionary = Dictionary()

    def correct(self, text: str) -> list[Edit]:
        return self.correct_all([text])[0]

    def correct_all(self, texts: Sequence[str]) -> list[list[Edit]]:
        """Every edit, however unsure, in order. The caller applies sensitivity and dialect."""
        checked = self._check(texts, self._calibration.thresholds.get(GATE, 0.0))
        return [self._with_dialects(*checked[text]) if text in checked else [] for text in texts]

    def explain(self, text: str) -> tuple[float, list[tuple[Edit, Evidence]]]:
        """For calibration: the sentence's suspicion, and its edits without the gate or dialects."""
        for sentence, found in self._check([text], 0.0).values():
            weights = self._calibration.weights
            return sentence.suspicion, [(sentence.edit(x, weights), x.evidence) for x in found]
        return 0.0, []

    def parse(self, text: str) -> Parsed:
        return self._parse([text])[0]

    def _parse(self, texts: Sequence[str]) -> list[Parsed]:
        readings = [self._subwords.read(text) for text in texts]
        parses = self.model.read(readings).parses if readings else []
        return [Parsed(x.words, parse) for x, parse in zip(readings, parses, strict=True)]

    def _check(
        self, texts: Sequence[str], gate: float
    ) -> dict[str, tuple[Sentence, list[Weighed]]]:
        """Those of the texts that are English, as one batch."""
        english = {x: words for x in texts if is_english(words := split_words(x), self.dictionary)}
        if not english:
            return {}
        readings = [self._subwords.read_words(words) for words in english.values()]
        batch = self.model.read(readings)
        sentences = [
            Sentence(text, words, Parsed(x.words, parse), scores, self._subwords, self.dictionary)
            for (text, words), x, parse, scores in zip(
                english.items(), readings, batch.parses, batch.suspicions, strict=True
            )
        ]
        suspects = {row: x for row, x in enumerate(sentences) if x.suspicion >= gate}
        targets = self._corrections(batch, suspects, readings)
        found = together(batch, {row: x.weigh(targets.get(row)) for row, x in suspects.items()})
        return {x.text: (x, found.get(row, [])) for row, x in enumerate(sentences)}

    def _corrections(
        self, batch: Batch, sentences: dict[int, Sentence], readings: Sequence[Reading]
    ) -> dict[int, Parsed]:
        """What the model writes, for the sentences that it changes."""
        outputs = together(
            batch, {row: greedy(x.decoder, readings[row].tokens) for row, x in sentences.items()}
        )
        texts = {
            row: text
            for row, output in outputs.items()
            if output and output != readings[row].tokens
            if (text := self._subwords.write(output)).strip()
        }
        return dict(zip(texts, self._parse([*texts.values()]), strict=True))

    def _with_dialects(self, sentence: Sentence, found: Sequence[Weighed]) -> list[Edit]:
        """Edits never overlap. Another edit of the word wins, if any sensitivity shows it."""
        edits = [sentence.edit(weighed, self._calibration.weights) for weighed in found]
        for span, dialect, right in sentence.in_one_dialect():
            rivals = [edit for edit in edits if span.overlaps(Span(edit.start, edit.end))]
            if all(edit.confidence < self._calibration.thresholds["high"] for edit in rivals):
                message = dialect_reason(dialect, span.of(sentence.text), right)
                edits = [edit for edit in edits if edit not in rivals]
                edits.append(
                    Edit(*span, (right,), "R:SPELL", message, _DIALECT_CONFIDENCE, dialect=dialect)
                )
        return sorted(edits, key=lambda edit: (edit.start, edit.end))
