"""Scoring whether a checker makes exactly the correction that a sentence's authors made."""

import re
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from gec_lsp.checking.findings import Finding
from gec_lsp.core.text import Span, replace
from gec_lsp.lab.corpora.fixes import Fix

_TOKEN = re.compile(r"[A-Za-z']+|.", re.DOTALL)


class Verdict(NamedTuple):
    touched: bool
    mended: bool


def _straight(text: str) -> str:
    return text.replace("’", "'")


def mistakes(fix: Fix) -> list[Span]:
    """It returns each run of changed tokens in the source, with the token on either side."""
    these, those = (_TOKEN.findall(_straight(x)) for x in (fix.source, fix.target))
    starts = [0, *accumulate(map(len, these))]
    found = []
    for x in Levenshtein.opcodes(these, those):
        first, stop = max(0, x.src_start - 1), min(len(these), x.src_end + 1)
        if x.tag == "insert":  # A new word may as well go before the space as after it.
            first -= first > 0 and these[first] == those[x.dest_end - 1] == " "
        if x.tag != "equal":
            found.append(Span(starts[first], starts[stop]))
    return found


def touching(fix: Fix, findings: Iterable[Finding]) -> list[Finding]:
    places = mistakes(fix)
    return [x for x in findings if any(map(Span(x.start, x.end).overlaps, places))]


def judge(fix: Fix, findings: Iterable[Finding]) -> Verdict:
    """It returns whether the findings touch the mistake, and whether they correct it exactly.

    Findings elsewhere do not count, since a corrected sentence may still hold mistakes.
    """
    near = touching(fix, findings)
    changes = [(Span(x.start, x.end), x.replacements[0]) for x in near if x.replacements]
    return Verdict(bool(near), _straight(replace(fix.source, changes)) == _straight(fix.target))


def is_spelling(fix: Fix) -> bool:
    return set(fix.kinds) <= {"spelling", "sound"}


def summary(name: str, verdicts: Sequence[Verdict]) -> str:
    touched, mended = sum(x.touched for x in verdicts), sum(x.mended for x in verdicts)
    return (
        f"  {name}: {100 * mended / max(1, len(verdicts)):.1f}% of {len(verdicts)} mended;"
        f" where it touches the mistake, {100 * mended / max(1, touched):.1f}%"
    )
