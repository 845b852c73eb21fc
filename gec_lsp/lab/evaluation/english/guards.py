"""The right and the wrong edits that each rule adds, and that each guard drops."""

from collections import Counter
from collections.abc import Iterator, Sequence, Set

from gec_lsp.core.progress import Report, counted
from gec_lsp.engines.english.engine import English
from gec_lsp.engines.english.filters.guards import GUARDS
from gec_lsp.engines.english.propose.rules import RULES
from gec_lsp.lab.corpora.fixes import FORMAT
from gec_lsp.lab.corpora.proofread import Proofread
from gec_lsp.lab.evaluation.english.explained import explained
from gec_lsp.lab.evaluation.proofread import first_fixes, score


def effects(
    engine: English, manuals: Sequence[Proofread], threshold: float, report: Report
) -> Iterator[str]:
    """It yields a table, from switching each rule and guard alone in the rows where it fires."""
    usual, changes = engine.corrector.off, {name: Counter[bool]() for name in (*RULES, *GUARDS)}

    def outcome(sentence: Proofread, off: Set[str]) -> tuple[Counter[bool], set[str]]:
        found, fired = explained(engine, sentence.text, FORMAT, off)
        shown = first_fixes(x.finding for x in found if x.finding.confidence >= threshold)
        return Counter(x == "right" for x in score(sentence, shown).verdicts), fired

    for sentence in counted(manuals, "Switching rules and guards", report):
        before, fired = outcome(sentence, usual)
        for name in fired | (outcome(sentence, set())[1] if usual else set()):
            after = outcome(sentence, usual ^ {name})[0]
            changes[name].update(after if name in usual else before)
            changes[name].subtract(before if name in usual else after)
    yield f"{'':<22}{'right':>7}{'wrong':>7}"
    for name, change in changes.items():
        title = f"{'rule' if name in RULES else 'guard'} {name}"
        yield f"{title:<22}{change[True]:>+7}{change[False]:>+7}" + "  off" * (name in usual)
