"""Making the fixes in a file's bytes."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from gec_lsp.checking.findings import Finding
from gec_lsp.cli.files.inputs import Source
from gec_lsp.cli.reports.formats import Checked
from gec_lsp.cli.reports.output import Output
from gec_lsp.core.errors import CheckError
from gec_lsp.core.text import Span, replace

Fixes = Sequence[tuple[Span, str]]

# One fix may expose another mistake, so a fixed text is checked and fixed again, so many times.
ROUNDS = 4


class FixResult(NamedTuple):
    source: Source  # With all the fixes.
    checked: Checked  # What remains in that.
    changes: Fixes  # From the first text to this one.
    made: list[Checked]  # The findings that each round fixed, in its own text.

    @property
    def unsafe(self) -> int:
        return sum(bool(x.replacements) and not x.safe for x in self.checked.findings)


def fix_until_stable(
    source: Source,
    checked: Checked,
    examine: Callable[[Source], Checked],
    output: Output,
    unsafe: bool,
) -> FixResult:
    """It returns the text with the safe fixes made, or all of them, and those that they expose."""

    def wanted(checked: Checked) -> list[Finding]:
        return [x for x in checked.findings if x.replacements and (unsafe or x.safe)]

    now, seen = FixResult(source, checked, [], []), {source.text}
    for _ in range(ROUNDS):
        findings = [x for x in wanted(now.checked) if is_encodable(source, x.replacements[0])]
        new = apply_fixes(now.source, best_fixes(findings))
        if new.text in seen:  # There is nothing more to fix, or two fixes undo each other.
            break
        seen.add(new.text)
        changes = _composed(now.changes, best_fixes(findings), now.source.text)
        made = [*now.made, now.checked._replace(findings=findings)]
        now = FixResult(new, examine(new), changes, made)
    encodable_findings(source, now.checked._replace(findings=wanted(now.checked)), output)
    return now


def _composed(first: Fixes, second: Fixes, between: str) -> Fixes:
    """It returns both as fixes of the first text. `between` is that with the `first` made."""
    # Each stretch of `between` that either touches, with what `first` grew it by, and the `second`.
    stretches: list[tuple[Span, int, Fixes]] = [(x[0], 0, [x]) for x in second]
    shift = 0
    for (start, end), text in first:
        grown = len(text) - (end - start)
        stretches.append((Span(start + shift, end + shift + grown), grown, []))
        shift += grown
    joined: list[tuple[Span, int, Fixes]] = []
    for span, grown, own in sorted(stretches):
        if joined and span.start <= joined[-1][0].end:
            (start, end), more, earlier = joined.pop()
            span, grown, own = Span(start, max(end, span.end)), grown + more, [*earlier, *own]
        joined.append((span, grown, own))
    changes, shift = [], 0
    for span, grown, own in joined:
        inside = [(Span(x.start - span.start, x.end - span.start), text) for x, text in own]
        old = Span(span.start - shift, span.end - shift - grown)
        changes.append((old, replace(span.of(between), inside)))
        shift += grown
    return changes


def is_encodable(source: Source, text: str) -> bool:
    """It returns whether the file's encoding can hold it."""
    try:
        # Some encodings take a character, then give back a similar one.
        return text.encode(source.codec).decode(source.codec) == text
    except UnicodeError:
        return False


def encodable_findings(source: Source, checked: Checked, output: Output) -> list[Finding]:
    """It returns the findings whose best fix can be made."""
    findings = []
    for finding in checked.findings:
        if finding.replacements and is_encodable(source, finding.replacements[0]):
            findings.append(finding)
        elif finding.replacements:
            cause = f"{source.codec} cannot hold ‘{finding.replacements[0]}’"
            output.note(f"{checked.where(finding)}: not fixed: {cause}", "warning")
    return findings


def report_fixes(checked: Checked, output: Output) -> None:
    """It lists the fixes that were made, since the writer did not see them."""
    for finding in checked.findings:
        old, new = checked.lines.text[finding.start : finding.end], finding.replacements[0]
        output.note(f"{checked.where(finding)}: changed ‘{old}’ to ‘{new}’")


def best_fixes(findings: Sequence[Finding]) -> Fixes:
    return [(Span(x.start, x.end), x.replacements[0]) for x in findings]


def apply_fixes(source: Source, fixes: Fixes) -> Source:
    """It returns the file with the fixes made. Its encoding must be able to hold them all."""
    if not fixes:
        return source
    # Big5 and others have two codes for some characters, and Python writes only one of them.
    if source.encode(source.text) != source.data:
        raise CheckError(f"writing it in {source.codec} would change other text: save it as UTF-8")
    text = replace(source.text, fixes)
    return Source(text, source.codec, source.bom, source.path, source.encode(text))
