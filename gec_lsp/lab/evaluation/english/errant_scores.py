"""Scoring corrected text against M2 with ERRANT (Bryant et al. 2017)."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import errant
from rapidfuzz.distance import Indel

from gec_lsp.checking.findings import Finding
from gec_lsp.core.errors import CheckError
from gec_lsp.core.text import Span, replace
from gec_lsp.engines.english.edits.words import split_words
from gec_lsp.lab.corpora.files import find
from gec_lsp.lab.corpora.m2 import Annotated, Annotation, detokenise, read_m2
from gec_lsp.lab.corpora.prose import Split

Changes = Sequence[tuple[Span, str]]

_JOINT = re.compile(r"(?<=\w)[-/](?=\w)")
_CANNOT = re.compile(r"\bcan(?=not\b)", re.IGNORECASE)  # It is two tokens in every benchmark.


@dataclass(frozen=True)
class Score:
    right: int = 0
    wrong: int = 0
    missed: int = 0

    def __add__(self, other: "Score") -> "Score":
        return Score(self.right + other.right, self.wrong + other.wrong, self.missed + other.missed)

    @property
    def precision(self) -> float:
        return 100 * self.right / (self.right + self.wrong) if self.wrong else 100.0

    @property
    def recall(self) -> float:
        return 100 * self.right / (self.right + self.missed) if self.missed else 100.0

    def f(self, beta: float = 0.5) -> float:
        p, r = self.precision, self.recall
        return (1 + beta**2) * p * r / (beta**2 * p + r) if p + r else 0.0


def learner_sentences(folders: Sequence[Path], split: Split) -> list[Annotated]:
    """It returns half of W&I's development set: the even sentences to tune, the odd to report."""
    sentences = [x for path in find(folders, "wi/[ABC].dev.*.m2") for x in read_m2(path)]
    return sentences[split == "test" :: 2]


def first_fixes(findings: Iterable[Finding]) -> Changes:
    return [(Span(x.start, x.end), x.replacements[0]) for x in findings if x.replacements]


def _edges(text: str, compounds: bool) -> set[int]:
    joints = {edge for joint in _JOINT.finditer(text) for edge in joint.span() if compounds}
    edges = {edge for word in split_words(text) for edge in word.span}
    return (edges | {can.end() for can in _CANNOT.finditer(text)}) - joints


def retokenise(tokens: Sequence[str], changes: Changes, *, compounds: bool = False) -> list[str]:
    """It returns the tokens after changes to their detokenised text. Untouched ones stay.

    With `compounds`, "well-known" and "he/she" are one token, as in CoNLL-2014 and JFLEG.
    """
    text, words = detokenise(tokens)
    corrected = replace(text, changes)
    # The benchmark sometimes cuts differently from us. Its way holds wherever the text survives.
    cuts, ours = _edges(corrected, compounds), _edges(text, compounds)
    for block in Indel.opcodes(text, corrected).as_matching_blocks():
        shift = block.b - block.a
        for _, start, end in words:
            if block.a <= start and end <= block.a + block.size:
                kept = {
                    edge + shift
                    for edge in (start, end)
                    if edge + shift in cuts or edge not in ours
                }
                if len(kept) == 2:
                    cuts = (cuts - set(range(start + shift, end + shift))) | kept
    return [piece for a, b in pairwise(sorted(cuts)) if (piece := corrected[a:b].strip())]


@cache
def _annotator() -> Any:
    try:
        return errant.load("en")
    except OSError as error:
        raise CheckError("ERRANT needs spaCy's en_core_web_sm: see docs/training.md") from error


def annotate(sentence: Annotated, changes: Changes) -> list[Annotation]:
    """It returns the edits that ERRANT finds between the sentence and its changed text."""
    corrected = retokenise(sentence.tokens, changes)
    if not changes or corrected == sentence.tokens:
        return []
    return list(_between(" ".join(sentence.tokens), " ".join(corrected)))


@lru_cache(maxsize=50_000)  # Most thresholds leave most sentences as the last one did.
def _between(source: str, corrected: str) -> tuple[Annotation, ...]:
    tool = _annotator()
    edits = tool.annotate(tool.parse(source), tool.parse(corrected))
    return tuple(Annotation(edit.o_start, edit.o_end, edit.type, edit.c_str) for edit in edits)


def tally(sentence: Annotated, proposed: Sequence[Annotation]) -> Counter[tuple[str, str]]:
    """It returns counts by (code, outcome), as `errant_compare` makes them for span correction."""
    gold, found = (
        {(x.start, x.end, x.correction): x.code for x in edits if x.code != "UNK"}
        for edits in (sentence.annotations, proposed)
    )
    return Counter(
        [(code, "right" if key in found else "missed") for key, code in gold.items()]
        + [(code, "wrong") for key, code in found.items() if key not in gold]
    )


def sentence_score(sentence: Annotated, changes: Changes) -> Score:
    counts = tally(sentence, annotate(sentence, changes))
    return Score(**Counter(outcome for _, outcome in counts.elements()))


def score(sentences: Sequence[Annotated], changes: Iterable[Changes]) -> dict[str, Score]:
    """It returns the score of each code, and that of "all"."""
    counts: dict[str, Counter[str]] = defaultdict(Counter, all=Counter())
    for sentence, made in zip(sentences, changes, strict=True):
        for (code, outcome), count in tally(sentence, annotate(sentence, made)).items():
            counts[code][outcome] += count
            counts["all"][outcome] += count
    return {code: Score(**outcomes) for code, outcomes in counts.items()}
