"""What `gec-lsp evaluate` measures. Text goes the way that users' text goes, worker and all."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from gec_lsp.checker import Check, Corrector
from gec_lsp.corpora.benchmarks import read_conll14, read_tokenised
from gec_lsp.corpora.files import find
from gec_lsp.corpora.m2 import detokenise
from gec_lsp.corpora.prose import Split
from gec_lsp.corpora.treebank import attachment_scores, read_treebank
from gec_lsp.engines.english.runtime import Runtime
from gec_lsp.engines.english.subwords import Subwords
from gec_lsp.evaluation import clean_prose
from gec_lsp.evaluation.errant_scores import (
    Score,
    first_fixes,
    learner_sentences,
    retokenise,
    score,
)
from gec_lsp.evaluation.maxmatch import max_match
from gec_lsp.packs.base import TOKENIZER
from gec_lsp.packs.build import built_pack
from gec_lsp.packs.manifest import find_pack, read_manifest
from gec_lsp.progress import CHECKING, Report, counted
from gec_lsp.settings import Sensitivity


def _figures(counts: Sequence[Score]) -> str:
    x = sum(counts, Score())
    return (
        f"P {x.precision:.2f}, R {x.recall:.2f}, F0.5 {x.f():.2f}"
        f" ({x.right} right, {x.wrong} wrong, {x.missed} missed)"
    )


class Evaluation:
    """Each measure gives the lines of its report."""

    def __init__(
        self,
        pack: str,
        folders: Sequence[Path],
        split: Split,
        sensitivities: Sequence[Sensitivity],
        report: Report,
    ) -> None:
        self._pack, self._corrector = find_pack(pack), Corrector(pack)
        self._folders, self._sensitivities, self._report = folders, sensitivities, report
        self._split: Split = split

    def _check(self, texts: Sequence[str], format: str, label: str) -> list[Check]:
        def report(message: str, done: float | None) -> None:
            if message != CHECKING:  # The whole set has the bar, not each text.
                self._report(message, done)

        texts_in_turn = counted(texts, label, self._report)
        return [Check(self._corrector, text, format).finish(report) for text in texts_in_turn]

    def errors(self) -> Iterator[str]:
        sentences = learner_sentences(self._folders, self._split)
        checks = self._check(
            [detokenise(x.tokens)[0] for x in sentences], "plaintext", "Checking essays"
        )
        for sensitivity in self._sensitivities:
            scores = score(
                sentences, (first_fixes(check.findings(sensitivity)) for check in checks)
            )
            yield (
                f"ERRANT, {len(sentences)} sentences of W&I ({self._split}), {sensitivity}"
                " sensitivity"
            )
            yield f"{'':<14}{'right':>7}{'wrong':>7}{'missed':>7}{'P':>7}{'R':>7}{'F0.5':>7}"
            for code, x in sorted(scores.items()):
                counts = f"{x.right:>7}{x.wrong:>7}{x.missed:>7}"
                yield f"{code:<14}{counts}{x.precision:>7.1f}{x.recall:>7.1f}{x.f():>7.1f}"

    def conll14(self, corrected: Path | None = None) -> Iterator[str]:
        sentences = read_conll14(self._folders)
        title = f"MaxMatch, {len(sentences)} sentences of CoNLL-2014"
        if corrected:
            outputs = read_tokenised(corrected, len(sentences))
            yield f"{title}, {corrected.name}: {_figures(max_match(sentences, outputs))}"
            return
        texts = [detokenise(x.tokens)[0] for x in sentences]
        checks = self._check(texts, "plaintext", "Checking CoNLL-2014")
        for sensitivity in self._sensitivities:
            outputs = [
                retokenise(x.tokens, first_fixes(check.findings(sensitivity)), compounds=True)
                for x, check in zip(sentences, checks, strict=True)
            ]
            yield f"{title}, {sensitivity} sensitivity: {_figures(max_match(sentences, outputs))}"

    def false_alarms(self, sample: int) -> Iterator[str]:
        for kind, texts in clean_prose.clean_sentences(self._folders, self._split, sample).items():
            checks = self._check(texts, clean_prose.FORMAT, f"Checking {kind} prose")
            for sensitivity in self._sensitivities:
                findings = [check.findings(sensitivity) for check in checks]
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
        manifest = read_manifest(self._pack)
        built = built_pack(self._pack, manifest, self._report)
        subwords, runtime = Subwords(built / TOKENIZER), Runtime(built, manifest.architecture)
        parses = [
            runtime.analyse(subwords.read_words(tree.words)).parse
            for tree in counted(trees, "Parsing", self._report)
        ]
        scores = attachment_scores([tree.parse for tree in trees], parses)
        figures = ", ".join(f"{name} {value:.1f}" for name, value in scores.items())
        yield f"Parser, {len(trees)} sentences of EWT ({self._split}), gold tokens: {figures}"

    def close(self) -> None:
        self._corrector.close()
