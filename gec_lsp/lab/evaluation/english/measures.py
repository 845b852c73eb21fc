"""What `gec-lsp evaluate` measures. Text goes the way that users' text goes, worker and all."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal

from gec_lsp.checking.findings import Finding
from gec_lsp.config.settings import Settings
from gec_lsp.core.edit import Sensitivity
from gec_lsp.core.progress import Report, counted
from gec_lsp.core.search import GREEDY, Search
from gec_lsp.engines.english.engine import English
from gec_lsp.lab.corpora.benchmarks import read_blimp, read_conll14, read_jfleg, read_tokenised
from gec_lsp.lab.corpora.files import find
from gec_lsp.lab.corpora.fixes import FORMAT, fixes_of
from gec_lsp.lab.corpora.m2 import detokenise
from gec_lsp.lab.corpora.proofread import proofread_of
from gec_lsp.lab.corpora.prose import Split
from gec_lsp.lab.corpora.treebank import attachment_scores, read_treebank
from gec_lsp.lab.evaluation import proofread
from gec_lsp.lab.evaluation.english import clean_prose, minimal_pairs
from gec_lsp.lab.evaluation.english.corpus_checker import CorpusChecker, Level
from gec_lsp.lab.evaluation.english.errant_scores import (
    Changes,
    Score,
    first_fixes,
    learner_sentences,
    retokenise,
    score,
    sentence_score,
)
from gec_lsp.lab.evaluation.english.fixes import by_kind
from gec_lsp.lab.evaluation.english.gleu import gleu
from gec_lsp.lab.evaluation.english.guards import effects
from gec_lsp.lab.evaluation.english.maxmatch import max_match
from gec_lsp.lab.evaluation.english.reliability import Bin, calibration_error, reliability
from gec_lsp.lab.evaluation.english.significance import SUBSETS, p_value, seeded_sample
from gec_lsp.packs.manifest import find_pack

# The measures that count each sentence's right, wrong and missed edits.
Benchmark = Literal["errors", "conll14"]
THRESHOLDS = tuple(step / 20 for step in range(20))

_COLUMNS = f"{'right':>7}{'wrong':>7}{'missed':>7}{'P':>7}{'R':>7}{'F0.5':>7}"


def _row(x: Score) -> str:
    return f"{x.right:>7}{x.wrong:>7}{x.missed:>7}{x.precision:>7.1f}{x.recall:>7.1f}{x.f():>7.1f}"


def _figures(counts: Sequence[Score]) -> str:
    x = sum(counts, Score())
    return (
        f"P {x.precision:.2f}, R {x.recall:.2f}, F0.5 {x.f():.2f}"
        f" ({x.right} right, {x.wrong} wrong, {x.missed} missed)"
    )


class Evaluation:
    """Each measure gives the lines of its report. `settings` and `search` run the pack."""

    def __init__(
        self,
        pack: str,
        folders: Sequence[Path],
        split: Split,
        sensitivities: Sequence[Sensitivity],
        report: Report,
        settings: Settings | None = None,
        search: Search = GREEDY,
    ) -> None:
        self._name, self._pack = pack, find_pack(pack)
        self._worker = CorpusChecker(pack, "en", settings, search=search)
        self._folders, self._sensitivities, self._report = folders, sensitivities, report
        self._split: Split = split

    def _findings(
        self, sentences: Sequence[list[str]], level: Level, name: str
    ) -> list[list[Finding]]:
        texts = [detokenise(tokens)[0] for tokens in sentences]
        return self._worker.findings(texts, "plaintext", level, name, self._report)

    def _essay_fixes(self, sentences: Sequence[list[str]], level: Level) -> Iterator[Changes]:
        return map(first_fixes, self._findings(sentences, level, "essays"))

    def _outputs(self, sentences: Sequence[list[str]], level: Level, name: str) -> list[list[str]]:
        return [
            retokenise(tokens, first_fixes(found), compounds=True)
            for tokens, found in zip(sentences, self._findings(sentences, level, name), strict=True)
        ]

    def counts(self, benchmark: Benchmark, level: Level, sample: int | None = None) -> list[Score]:
        """It returns each sentence's counts, or a seeded sample's, the same for all packs."""
        if benchmark == "conll14":
            judged = seeded_sample(read_conll14(self._folders), sample)
            return max_match(judged, self._outputs([x.tokens for x in judged], level, "CoNLL-2014"))
        essays = seeded_sample(learner_sentences(self._folders, self._split), sample)
        fixes = self._essay_fixes([x.tokens for x in essays], level)
        return [sentence_score(*pair) for pair in zip(essays, fixes, strict=True)]

    def proofread(self) -> Iterator[str]:
        manuals = proofread_of(self._folders, self._split)
        texts = [x.text for x in manuals]
        for level in self._sensitivities:
            findings = self._worker.findings(texts, FORMAT, level, "manuals", self._report)
            yield f"Proofread manuals ({self._split}), {level} sensitivity"
            yield from proofread.by_kind(manuals, findings)
            safe = (proofread.first_fixes(x for x in found if x.safe) for found in findings)
            yield f"  safe fixes alone: {proofread.totals(manuals, safe)}"

    def guards(self) -> Iterator[str]:
        engine, manuals = (
            English(self._pack, self._report),
            proofread_of(self._folders, self._split),
        )
        for level in self._sensitivities:
            yield f"What each changes in proofread manuals ({self._split}), {level} sensitivity"
            yield from effects(engine, manuals, engine.calibration.threshold(level), self._report)

    def fixes(self) -> Iterator[str]:
        pairs = fixes_of(self._folders, self._split)
        for level in self._sensitivities:
            texts = [x.source for x in pairs]
            findings = self._worker.findings(texts, FORMAT, level, "fixes", self._report)
            yield f"Fixes to documentation ({self._split}), {level} sensitivity"
            yield from by_kind(pairs, findings)

    def errors(self) -> Iterator[str]:
        sentences = learner_sentences(self._folders, self._split)
        for sensitivity in self._sensitivities:
            scores = score(sentences, self._essay_fixes([x.tokens for x in sentences], sensitivity))
            yield (
                f"ERRANT, {len(sentences)} sentences of W&I ({self._split}), {sensitivity}"
                " sensitivity"
            )
            yield f"{'':<14}{_COLUMNS}"
            yield from (f"{code:<14}{_row(x)}" for code, x in sorted(scores.items()))

    def conll14(self, corrected: Path | None = None) -> Iterator[str]:
        """It yields the MaxMatch scores of the pack, or else of a file of `corrected` sentences."""
        sentences = read_conll14(self._folders)
        title = f"MaxMatch, {len(sentences)} sentences of CoNLL-2014"
        if corrected:
            outputs = read_tokenised(corrected, len(sentences))
            yield f"{title}, {corrected.name}: {_figures(max_match(sentences, outputs))}"
            return
        for level in self._sensitivities:
            yield f"{title}, {level} sensitivity: {_figures(self.counts('conll14', level))}"

    def jfleg(self, corrected: Path | None = None) -> Iterator[str]:
        """It yields the GLEU of the pack, or else of a file of `corrected` sentences."""
        sentences = read_jfleg(self._folders, self._split)
        sources = [x.tokens for x in sentences]
        outputs = (
            {corrected.name: read_tokenised(corrected, len(sources))}
            if corrected
            else {
                f"{x} sensitivity": self._outputs(sources, x, "JFLEG") for x in self._sensitivities
            }
        )
        title = f"GLEU, {len(sources)} sentences of JFLEG ({self._split})"
        for name, output in [("left unchanged", sources), *outputs.items()]:
            yield f"{title}, {name}: {gleu(sentences, output):.2f}"

    def against(self, other: "Evaluation", benchmark: Benchmark) -> Iterator[str]:
        for level in self._sensitivities:
            ours, theirs = self.counts(benchmark, level), other.counts(benchmark, level)
            gain = sum(ours, Score()).f() - sum(theirs, Score()).f()
            yield f"Against {other._name}, {level} sensitivity: {_figures(theirs)}"
            yield (
                f"  {self._name} differs by {gain:+.2f} in F0.5; paired t-test over {SUBSETS}"
                f" subsets: p = {p_value(ours, theirs):.3g}"
            )

    def blimp(self, sample: int) -> Iterator[str]:
        """It yields the table for `sample` pairs in all, shared equally by the paradigms."""
        paradigms = read_blimp(self._folders)
        paradigms = {
            k: seeded_sample(x, max(1, sample // len(paradigms))) for k, x in paradigms.items()
        }
        texts = [text for pairs in paradigms.values() for pair in pairs for text in pair]

        def found(level: Level) -> dict[str, list[Finding]]:
            findings = self._worker.findings(texts, "plaintext", level, "BLiMP", self._report)
            return dict(zip(texts, findings, strict=True))

        every = found(0.0)
        for sensitivity in self._sensitivities:
            yield f"BLiMP, in 100 pairs, {sensitivity} sensitivity"
            yield from minimal_pairs.table(paradigms, found(sensitivity), every)

    def reliability(self) -> list[Bin]:
        essays = learner_sentences(self._folders, self._split)
        return reliability(essays, self._findings([x.tokens for x in essays], 0.0, "essays"))

    def calibration(self) -> Iterator[str]:
        bins = self.reliability()
        yield f"Reliability, {sum(x.findings for x in bins)} findings in W&I ({self._split})"
        yield f"{'confidence':<14}{'findings':>9}{'mean':>7}{'right':>7}"
        for x in bins:
            name = f"{x.low:.1f} to {x.high:.1f}"
            yield f"{name:<14}{x.findings:>9}{x.confidence:>7.2f}{x.right:>7.2f}"
        yield f"Expected calibration error: {calibration_error(bins):.3f}"
        yield f"{'threshold':<14}{_COLUMNS}"
        for level in THRESHOLDS:
            yield f"{level:<14.2f}{_row(sum(self.counts('errors', level), Score()))}"

    def false_alarms(self, sample: int) -> Iterator[str]:
        for kind, texts in clean_prose.clean_sentences(self._folders, self._split, sample).items():
            for sensitivity in self._sensitivities:
                findings = self._worker.findings(
                    texts, clean_prose.FORMAT, sensitivity, f"{kind} prose", self._report
                )
                codes = Counter(finding.code for found in findings for finding in found)
                rate = 100 * sum(map(bool, findings)) / max(1, len(texts))
                yield (
                    f"False alarms, {len(texts)} {kind} sentences ({self._split}), {sensitivity}"
                    f" sensitivity: {rate:.1f} in 100"
                )
                yield "  " + ", ".join(f"{code} {count}" for code, count in codes.most_common(8))

    def parser(self) -> Iterator[str]:
        files = f"ud-ewt/*-{'test' if self._split == 'test' else 'dev'}.conllu"
        trees = [tree for path in find(self._folders, files) for tree in read_treebank(path)]
        corrector = English(self._pack, self._report).corrector
        parses = [corrector.parse(x.words).parse for x in counted(trees, "Parsing", self._report)]
        scores = attachment_scores([tree.parse for tree in trees], parses)
        figures = ", ".join(f"{name} {value:.1f}" for name, value in scores.items())
        yield f"Parser, {len(trees)} sentences of EWT ({self._split}), gold tokens: {figures}"

    def close(self) -> None:
        self._worker.close()
