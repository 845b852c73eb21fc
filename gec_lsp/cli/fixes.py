"""Making the fixes in a file's bytes."""

from collections.abc import Sequence

from gec_lsp.checking.findings import Finding
from gec_lsp.cli.inputs import Source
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
