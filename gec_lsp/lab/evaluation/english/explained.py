"""A text's findings with the engine's own evidence, for measures that must look inside it."""

from collections.abc import Set
from typing import NamedTuple

from gec_lsp.checking.engine_input import engine_input
from gec_lsp.checking.findings import Finding, place
from gec_lsp.engines.english.engine import English
from gec_lsp.engines.english.evidence import Evidence
from gec_lsp.prose.formats.table import sentences


class Found(NamedTuple):
    finding: Finding
    evidence: Evidence
    suspicion: float  # Its sentence's, which the gate goes by.


def explained(
    engine: English, text: str, format: str, off: Set[str] | None = None
) -> tuple[list[Found], set[str]]:
    """It returns the findings, however unsure, and the names of the rules and guards that fired."""
    found, names = list[Found](), set[str]()
    for sentence in sentences(text, format):
        suspicion, edits, fired = engine.explain(engine_input(sentence), off)
        names |= fired
        for edit, evidence in edits:
            found += (Found(x, evidence, suspicion) for x in place(text, sentence, [edit]))
    return found, names
