"""A source's findings, with a table of patterns and their fixes in place of an engine."""

import re

from gec_lsp.checking.findings import place
from gec_lsp.core.edit import Edit
from gec_lsp.core.text import HAN
from gec_lsp.prose.formats.table import sentences
from tests.support.common import fixed


def found(source, format, fixes):
    findings = []
    for sentence in sentences(source, format):
        code = "zh/missing" if re.search(HAN, sentence.text) else "R:OTHER"
        edits = [
            Edit(*match.span(), (fix,), code, "", 1.0, safe=True)
            for pattern, fix in fixes.items()
            for match in re.finditer(pattern, sentence.text)
        ]
        findings += place(source, sentence, edits)
    return findings


def corrected(source, format, fixes):
    return fixed(source, found(source, format, fixes))
