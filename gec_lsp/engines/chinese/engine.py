"""A sentence in, its edits out."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from gec_lsp.core.chinese_script import Script, script_of
from gec_lsp.core.edit import SENSITIVITIES, SURE, Edit
from gec_lsp.core.progress import Report
from gec_lsp.core.text import Span
from gec_lsp.engines.chinese.conversion import to_traditional
from gec_lsp.engines.chinese.messages import CODES, reasons, tentative
from gec_lsp.engines.chinese.reading import Reading, read
from gec_lsp.engines.chinese.safety import is_safe
from gec_lsp.engines.chinese.tagger import BertTagger, read_tagger
from gec_lsp.engines.chinese.tags import PARTICLES, Correction, Suspect
from gec_lsp.engines.chinese.words import Word, is_han, segment


class Chinese:
    def __init__(self, pack: Path, report: Report, torch_device: str | None = None) -> None:
        self.tagger, self._on_torch = read_tagger(pack, report, torch_device), bool(torch_device)

    def shows(self, suspect: Suspect, *sensitivities: str) -> bool:
        calibration, code = self.tagger.manifest.calibration, CODES[suspect.kind]
        return any(suspect.confidence >= calibration.threshold(x, code) for x in sensitivities)

    def correct_all(self, sentences: Sequence[str]) -> list[list[Edit]]:
        if sentences and self._on_torch and isinstance(self.tagger, BertTagger):
            self.tagger.encoder.read_ahead([read(sentence).text for sentence in sentences])
        return [self.correct(sentence) for sentence in sentences]

    def correct(self, sentence: str) -> list[Edit]:
        """In order. Sensitivity is the caller's to apply."""
        reading = read(sentence)
        if not any(map(is_han, reading.text)):
            return []
        return [
            edit
            for suspect in self.tagger.tag(sentence, reading).merged()
            # A fix costs several passes, so none is made for what no sensitivity would show.
            if self.shows(suspect, *SENSITIVITIES)
            for edit in self.edits(sentence, reading, suspect)
        ]

    def edits(self, sentence: str, reading: Reading, suspect: Suspect) -> Iterator[Edit]:
        """Two, if the fix depends on a script that the sentence alone does not show."""
        correction = suspect.correction or Correction(
            tuple(self.tagger.fixes(reading.text, suspect)), "", suspect.span
        )
        found = correction.fixes
        span, word = reading.in_sentence(suspect.span), reading.in_sentence(correction.word)
        problem, beside = self._problem(reading.text, suspect, found)
        words = {
            "wrong": span.of(sentence),
            "written": word.of(sentence),
            "beside": reading.in_sentence(Span(beside.start, beside.end)).of(sentence),
        }
        before, after = reading.text[: suspect.start], reading.text[suspect.end :]
        written: dict[Script, tuple[str, ...]] = {
            "simplified": found,
            "traditional": tuple(dict.fromkeys(to_traditional(before, x, after) for x in found)),
        }
        if suspect.kind == "D" and found:  # The writer's own characters, whatever their forms.
            cut = (suspect.span.of(reading.text) * 2).index(found[0])
            written = dict.fromkeys(written, (words["wrong"][cut:] + words["wrong"][:cut],))
        safe_from = self.tagger.manifest.calibration.thresholds.get("safe")
        safe = is_safe(reading.text, suspect, safe_from)
        shown, only = script_of(sentence), correction.simplified_only
        differ = not shown and (only or written["simplified"] != written["traditional"])
        for script in written if differ else [shown or "simplified"]:
            replacements = tuple(x for x in written[script] if x != words["wrong"])
            if suspect.correction and (not replacements or (only and script == "traditional")):
                continue  # In this script, it is no mistake.
            is_guess = replacements and suspect.confidence < SURE and not safe
            reason = tentative(problem, suspect.kind) if is_guess else problem
            english, chinese = reasons(reason, bool(replacements))
            if script == "traditional":
                chinese = to_traditional("", chinese, "").replace("“", "「").replace("”", "」")
            fix = next(iter(replacements), "")
            meant = sentence[word.start : span.start] + fix + sentence[span.end : word.end]
            named = words | {"fix": fix, "meant": meant}
            yield Edit(
                *span,
                replacements,
                CODES[suspect.kind],
                english.format_map(named),
                suspect.confidence,
                chinese.format_map(named),
                script if differ else "",
                term=reading.in_sentence(correction.term).of(sentence) if correction.term else "",
                safe=safe,
            )

    def _problem(self, text: str, suspect: Suspect, found: Sequence[str]) -> tuple[str, Word]:
        """The name of its reason, and the word that the reason points to."""
        words, wrong = segment(text), suspect.span.of(text)
        at = next((word for word in words if suspect.start < word.end), words[-1])
        if suspect.kind == "M" and not is_han(text[suspect.start : suspect.start + 1]):
            earlier = [word for word in words if word.start < suspect.start and is_han(word.text)]
            if earlier:
                return "M after", earlier[-1]._replace(end=min(earlier[-1].end, suspect.start))
        if suspect.kind == "M":
            return "M", at._replace(start=min(suspect.start, at.end - 1))
        if found and wrong in PARTICLES and found[0] in PARTICLES:
            return found[0], at
        for place, noun, fitting in self.tagger.lexicon.counted(text, words):
            if noun and found and suspect.span == (place, place + 1) and found[0] in set(fitting):
                return "classifier", noun
        if suspect.correction and suspect.correction.reason:
            return "它" if wrong in "他她" and found[0] == "它" else suspect.correction.reason, at
        return suspect.kind, at
