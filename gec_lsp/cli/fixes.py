"""Making the fixes in a file's bytes."""

from collections.abc import Sequence

from gec_lsp.checking.findings import Finding
from gec_lsp.cli.inputs import Source
from gec_lsp.core.errors import CheckError
from gec_lsp.core.text import Span, replace


def fits(source: Source, finding: Finding) -> bool:
    """Whether the file's encoding can hold the best fix."""
    try:
        # Some encodings take a character, then give back a similar one.
        best = finding.replacements[0]
        return best.encode(source.codec).decode(source.codec) == best
    except UnicodeError:
        return False


def fixed(source: Source, findings: Sequence[Finding]) -> Source:
    """With the best fix of each finding, all of which must fit."""
    # Big5 and others have two codes for some characters, and Python writes only one of them.
    if findings and source.encode(source.text) != source.data:
        raise CheckError(f"writing it in {source.codec} would change other text: save it as UTF-8")
    if not findings:
        return source
    text = replace(source.text, [(Span(x.start, x.end), x.replacements[0]) for x in findings])
    return Source(source.path, source.encode(text), text, source.codec, source.bom)
