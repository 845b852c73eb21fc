"""The Chinese engine, which finds a sentence's edits."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from gec_lsp.core.chinese_script import Script, script_of
from gec_lsp.core.edit import SENSITIVITIES, SURE, Edit
from gec_lsp.core.progress import Report
from gec_lsp.engines.chinese.conversion import to_traditional
from gec_lsp.engines.chinese.messages import CODES, reasons, tentative
from gec_lsp.engines.chinese.normalisation import Normalised, normalise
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
            self.tagger.encoder.prefetch([normalise(sentence).text for sentence in sentences])
        return [self.correct(sentence) for sentence in sentences]

    def correct(self, sentence: str) -> list[Edit]:
        """It returns the sentence's edits in order. The caller applies the sensitivity."""
        normalised = normalise(sentence)
        if not any(map(is_han, normalised.text)):
            return []
        return [
            edit
            for suspect in self.tagger.tag(sentence, normalised).merged()
            # A fix costs several passes, so none is made for what no sensitivity would show.
            if self.shows(suspect, *SENSITIVITIES)
            for edit in self.edits(sentence, normalised, suspect)
        ]

    def edits(self, sentence: str, normalised: Normalised, suspect: Suspect) -> Iterator[Edit]:
        """It yields the suspect's edit, or one per script if that is unknown and matters."""
        correction = suspect.correction or Correction(
            tuple(self.tagger.fixes(normalised.text, suspect)), "", suspect.span
        )
        found = correction.fixes
        span, word = normalised.in_sentence(suspect.span), normalised.in_sentence(correction.word)
        problem, beside = self._reason(normalised.text, suspect, found)
        words = {
            "wrong": span.of(sentence),
            "written": word.of(sentence),
            "beside": normalised.in_sentence(beside.span).of(sentence),
        }
        before, after = normalised.text[: suspect.start], normalised.text[suspect.end :]
        written: dict[Script, tuple[str, ...]] = {
            "simplified": found,
            "traditional": tuple(dict.fromkeys(to_traditional(before, x, after) for x in found)),
        }
        if suspect.kind == "D" and found:  # The writer's own characters, whatever their forms.
            cut = (suspect.span.of(normalised.text) * 2).index(found[0])
            written = dict.fromkeys(written, (words["wrong"][cut:] + words["wrong"][:cut],))
        safe_from = self.tagger.manifest.calibration.thresholds.get("safe")
        safe = is_safe(normalised.text, suspect, safe_from)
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
                term=normalised.in_sentence(correction.term).of(sentence)
                if correction.term
                else "",
                safe=safe,
            )

    def _reason(self, text: str, suspect: Suspect, found: Sequence[str]) -> tuple[str, Word]:
        """It returns the name of the suspect's reason, and the word that the reason points to."""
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
        for place, noun, fitting in self.tagger.lexicon.classifier_uses(text, words):
            if noun and found and suspect.span == (place, place + 1) and found[0] in set(fitting):
                return "classifier", noun
        if suspect.correction and suspect.correction.reason:
            return "它" if wrong in "他她" and found[0] == "它" else suspect.correction.reason, at
        return suspect.kind, at
