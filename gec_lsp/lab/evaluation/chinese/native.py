"""Scoring a pack on documentation: its own authors' fixes, and a copy editor's."""

from collections.abc import Iterable, Iterator, Sequence

from gec_lsp.checking.findings import Finding, place
from gec_lsp.core.chinese_script import script_of
from gec_lsp.engines.chinese.engine import Chinese
from gec_lsp.lab.corpora import fixes
from gec_lsp.lab.corpora.proofread import Proofread
from gec_lsp.lab.evaluation import exact_match, proofread
from gec_lsp.prose.formats.table import sentences
from gec_lsp.prose.language import language_of


def findings_at(
    engine: Chinese, text: str, sensitivities: Iterable[str]
) -> dict[str, list[Finding]]:
    """It returns a Markdown paragraph's findings at each sensitivity, from one pass."""
    script, threshold = (
        script_of(text) or "simplified",
        engine.tagger.manifest.calibration.threshold,
    )
    edits = [
        (sentence, [x for x in engine.correct(sentence.text) if x.dialect in ("", script)])
        for sentence in sentences(text, fixes.FORMAT)
        if language_of(sentence.text) == "zh"
    ]
    return {
        level: [
            finding
            for sentence, found in edits
            for finding in place(
                text, sentence, [x for x in found if x.confidence >= threshold(level, x.code)]
            )
        ]
        for level in sensitivities
    }


def exact_match_report(pairs: Sequence[fixes.Fix], findings: Sequence[list[Finding]]) -> list[str]:
    verdicts = [exact_match.judge(*both) for both in zip(pairs, findings, strict=True)]
    by_sound = [x for pair, x in zip(pairs, verdicts, strict=True) if exact_match.is_spelling(pair)]
    return [exact_match.summary("all", verdicts), exact_match.summary("by sound", by_sound)]


def proofread_report(
    manuals: Sequence[Proofread], findings: Sequence[list[Finding]]
) -> Iterator[str]:
    """It yields the scores, also without punctuation mistakes, which are many and easy."""
    yield from proofread.by_kind(manuals, findings)
    found = proofread.totals(manuals, map(proofread.first_fixes, findings))
    made, count = (x.total() - x["punctuation"] for x in (found.mended, found.mistakes))
    yield f"  in words, without marks: {100 * made / max(1, count):.1f}% of {count} mended"
    safe = (proofread.first_fixes(x for x in each if x.safe) for each in findings)
    yield f"  safe fixes alone: {proofread.totals(manuals, safe)}"
