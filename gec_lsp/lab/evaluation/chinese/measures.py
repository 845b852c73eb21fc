"""What `gec-lsp evaluate --language zh` measures."""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import cache, cached_property
from pathlib import Path

from gec_lsp.checking.workers import CachedWorker
from gec_lsp.core.edit import Sensitivity
from gec_lsp.core.progress import Report, counted
from gec_lsp.engines.chinese.engine import Chinese
from gec_lsp.engines.chinese.messages import CODES
from gec_lsp.lab.corpora import ecspell
from gec_lsp.lab.corpora.cged import Answer, Answers, submission
from gec_lsp.lab.corpora.fixes import fixes_of
from gec_lsp.lab.corpora.proofread import proofread_of
from gec_lsp.lab.corpora.prose import Split
from gec_lsp.lab.corpora.units import Unit
from gec_lsp.lab.evaluation import proofread
from gec_lsp.lab.evaluation.chinese.cged_scores import (
    LEVELS,
    Score,
    by_error,
    by_unit,
    claims,
    false_positive_rate,
)
from gec_lsp.lab.evaluation.chinese.native import exact_match_report, findings_at, proofread_report
from gec_lsp.lab.evaluation.chinese.test_sets import (
    COMPARISON,
    GRAMMAR_TASKS,
    SPELLING_YEARS,
    Found,
    Task,
    clean_sentences,
    found_in,
    spelling_units,
)
from gec_lsp.packs.manifest import find_pack

_HEADING = f"{'':<16}{'accuracy':>10}{'precision':>10}{'recall':>10}{'F1':>10}"


def _row(name: str, score: Score) -> str:
    return f"{name:<16}" + "".join(f"{value:>10.3f}" for value in (*score, score.f()))


class ChineseEvaluation:
    """Each measure gives the lines of its report."""

    def __init__(
        self,
        pack: str,
        folders: Sequence[Path],
        split: Split,
        sensitivities: Sequence[Sensitivity],
        report: Report,
    ) -> None:
        self._pack, self._sensitivities = pack, sensitivities
        self._folders, self._report = folders, report
        self._split: Split = split

    @cached_property
    def _engine(self) -> Chinese:
        return Chinese(find_pack(self._pack, "zh"), self._report)

    def _found(
        self, texts: Mapping[str, str], label: str, *more: str, grammar_only: bool = False
    ) -> dict[str, list[Found]]:
        return {
            name: [
                x
                for x in found_in(self._engine, texts[name], grammar_only=grammar_only)
                if self._engine.shows(x.suspect, *self._sensitivities, *more)
            ]
            for name in counted(list(texts), label, self._report)
        }

    def errors(self, submissions: Path | None) -> Iterator[str]:
        for task in GRAMMAR_TASKS[self._split]:
            yield from self._task(task, submissions)

    def _task(self, task: Task, submissions: Path | None) -> Iterator[str]:
        """It yields the scores of the grammar CRF alone, since CGED marks no wrong characters."""
        units, truth = task.read(self._folders)
        texts = {unit.id: unit.text for unit in units}
        thresholds = self._engine.tagger.manifest.calibration.thresholds
        more = [COMPARISON] if task.of_2015 and COMPARISON in thresholds else []
        found = self._found(texts, f"Checking {task.name}", *more, grammar_only=True)

        @cache
        def answer(name: str, index: int) -> Answer:
            one = found[name][index]
            own = one.answer
            scored = any(gold[:3] == own[:3] and gold.fixes for gold in truth.get(name, ()))
            # In 2015, a gap's range is as long as the word that it lacks.
            sized = task.of_2015 and own.kind == "M"
            if own.kind in "MS" and (scored or sized or submissions):
                own = own._replace(fixes=one.fixes(self._engine, texts[name]))
            return (
                own._replace(end=own.start + len(own.fixes[0]) - 1) if sized and own.fixes else own
            )

        for sensitivity in (*self._sensitivities, *more):
            answers = {}
            for name, all_found in found.items():
                shown = [x for x in all_found if self._engine.shows(x.suspect, sensitivity)]
                if task.of_2015:  # One error at most.
                    shown = sorted(shown, key=lambda x: x.suspect.confidence)[-1:]
                answers[name] = [answer(name, all_found.index(x)) for x in shown]
            yield f"{task.name}, {len(units)} units, {sensitivity} sensitivity"
            yield from _grammar_report(truth, answers, of_2015=task.of_2015)
            if submissions:
                submissions.mkdir(parents=True, exist_ok=True)
                lines = "".join(f"{x}\n" for x in submission(answers, of_2015=task.of_2015))
                (submissions / f"{task.name}-{sensitivity}.txt").write_text(lines, encoding="utf-8")

    def proofread(self) -> Iterator[str]:
        """It yields the scores of a full check, as of a user's document, with the passes."""
        manuals = proofread_of(self._folders, self._split)
        with closing(CachedWorker(self._pack, "zh")) as worker:
            for level in self._sensitivities:
                found = [
                    proofread.checked(worker, sentence).findings(level)
                    for sentence in counted(manuals, "Checking manuals", self._report)
                ]
                yield f"Proofread manuals ({self._split}), {level} sensitivity"
                yield from proofread_report(manuals, found)

    def fixes(self) -> Iterator[str]:
        pairs = fixes_of(self._folders, self._split)
        found = [
            findings_at(self._engine, pair.source, self._sensitivities)
            for pair in counted(pairs, "Checking documentation", self._report)
        ]
        for sensitivity in self._sensitivities:
            yield f"Fixes to documentation ({self._split}), {sensitivity} sensitivity"
            yield from exact_match_report(pairs, [each[sensitivity] for each in found])

    def ecspell(self) -> Iterator[str]:
        for field in ecspell.FIELDS:
            units = ecspell.units_of(self._folders, field, self._split)
            yield from self._characters(f"ECSpell {field}", units)

    def spelling(self) -> Iterator[str]:
        units = spelling_units(self._folders, self._split)
        return self._characters(f"SIGHAN-{SPELLING_YEARS[self._split]}", units)

    def _characters(self, task: str, units: Sequence[Unit]) -> Iterator[str]:
        """It yields the scores of `zh/spelling` alone, since these tests do not mark grammar."""
        texts = {str(number): unit.text for number, unit in enumerate(units)}
        fixed = {
            name: [
                (x.suspect, at, character)
                for x in found
                if x.suspect.kind == "C"
                for fix in x.fixes(self._engine, texts[name])[:1] or [""]
                for at, character in enumerate(fix or [""], x.span.start)
                if character != texts[name][at]
            ]
            for name, found in self._found(texts, f"Checking {task}").items()
        }
        for sensitivity in self._sensitivities:
            yield f"{task}, {len(units)} passages, {sensitivity} sensitivity"
            yield _HEADING
            for level, size in (("detection", 1), ("correction", 2)):
                truth: dict[str, frozenset[Hashable]] = {
                    name: frozenset((x.start, x.fix)[:size] for x in unit.mistakes)
                    for name, unit in zip(texts, units, strict=True)
                }
                own: dict[str, frozenset[Hashable]] = {
                    name: frozenset(
                        x[1 : 1 + size] for x in found if self._engine.shows(x[0], sensitivity)
                    )
                    for name, found in fixed.items()
                }
                yield _row(level, score := by_unit(truth, own))
            # Papers since then count a wrong answer for a faulty passage against precision too.
            right = sum(bool(gold) and gold == own[name] for name, gold in truth.items())
            strict = score._replace(precision=right / max(1, sum(map(bool, own.values()))))
            yield _row("strictly", strict)
            yield f"False-positive rate {false_positive_rate(truth, own):.3f}"

    def false_alarms(self, sample: int) -> Iterator[str]:
        for script, texts in clean_sentences(self._folders, self._split, sample).items():
            numbered = {str(number): text for number, text in enumerate(texts)}
            found = self._found(numbered, f"Checking {script} prose").values()
            for sensitivity in self._sensitivities:
                shown = [
                    [x for x in each if self._engine.shows(x.suspect, sensitivity)]
                    for each in found
                ]
                codes = Counter(CODES[x.suspect.kind] for each in shown for x in each)
                rate = 100 * sum(map(bool, shown)) / max(1, len(texts))
                yield (
                    f"False alarms, {len(texts)} {script} sentences ({self._split}), {sensitivity}"
                    f" sensitivity: {rate:.1f} in 100"
                )
                yield "  " + ", ".join(f"{code} {count}" for code, count in codes.most_common())


def _grammar_report(truth: Answers, answers: Answers, *, of_2015: bool) -> Iterator[str]:
    yield _HEADING
    for level in LEVELS:
        rules = by_unit if of_2015 else by_error
        yield _row(level, rules(claims(truth, level), claims(answers, level)))
    yield f"False-positive rate {false_positive_rate(truth, claims(answers, 'detection')):.3f}"
    offers = [
        (own.fixes, golds)
        for name, found in answers.items()
        for own in found
        if (golds := {x for gold in truth.get(name, ()) if gold[:3] == own[:3] for x in gold.fixes})
    ]
    if fixed := [(fixes, golds) for fixes, golds in offers if fixes]:
        first, some = (
            sum(not golds.isdisjoint(fixes[:size]) for fixes, golds in fixed) / len(fixed)
            for size in (1, None)
        )
        yield (
            f"Of {len(offers)} missing and wrong words found, {len(fixed)} have fixes: the gold one"
            f" is first in {first:.1%} of those, and among them in {some:.1%}"
        )
