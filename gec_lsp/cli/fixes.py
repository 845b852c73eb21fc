"""Making the fixes in a file's bytes."""

from collections.abc import Sequence

from gec_lsp.checking.findings import Finding
from gec_lsp.cli.inputs import Source
from gec_lsp.cli.output import Output
from gec_lsp.cli.reports import Checked
from gec_lsp.core.errors import CheckError
from gec_lsp.core.text import Span, replace

Fixes = Sequence[tuple[Span, str]]


def fits(source: Source, text: str) -> bool:
    """Whether the file's encoding can hold it."""
    try:
        # Some encodings take a character, then give back a similar one.
        return text.encode(source.codec).decode(source.codec) == text
    except UnicodeError:
        return False


def fitting(source: Source, checked: Checked, output: Output) -> list[Finding]:
    """The findings whose best fix can be made."""
    findings = []
    for finding in checked.findings:
        if finding.replacements and fits(source, finding.replacements[0]):
            findings.append(finding)
        elif finding.replacements:
            cause = f"{source.codec} cannot hold ‘{finding.replacements[0]}’"
            output.note(f"{checked.where(finding)}: not fixed: {cause}", "warning")
    return findings


def tell_of(checked: Checked, output: Output) -> None:
    """The fixes that were made are a model's guesses, so the writer should see each."""
    for finding in checked.findings:
        old, new = checked.lines.text[finding.start : finding.end], finding.replacements[0]
        output.note(f"{checked.where(finding)}: changed ‘{old}’ to ‘{new}’")


def best(findings: Sequence[Finding]) -> Fixes:
    return [(Span(x.start, x.end), x.replacements[0]) for x in findings]


def fixed(source: Source, fixes: Fixes) -> Source:
    """All of them must fit."""
    if not fixes:
        return source
    # Big5 and others have two codes for some characters, and Python writes only one of them.
    if source.encode(source.text) != source.data:
        raise CheckError(f"writing it in {source.codec} would change other text: save it as UTF-8")
    text = replace(source.text, fixes)
    return Source(source.path, source.encode(text), text, source.codec, source.bom)
