"""Proposing candidate fixes for the judge, at each place that the CRFs suspect."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from math import log1p
from typing import Literal, NamedTuple

import numpy as np
from rapidfuzz.distance import OSA

from gec_lsp.core.text import Span, replace
from gec_lsp.engines.chinese.confusions import TableMatch, confusable, terms, trimmed_edit, variants
from gec_lsp.engines.chinese.encoder import Encoder, Prediction
from gec_lsp.engines.chinese.fixes import context, rotations
from gec_lsp.engines.chinese.lexicon import Lexicon
from gec_lsp.engines.chinese.tags import PARTICLES, Kind, Suspect
from gec_lsp.engines.chinese.usage import Usage
from gec_lsp.engines.chinese.vocabulary import FOREIGN
from gec_lsp.engines.chinese.words import is_han, segment

Likeness = Literal["same", "near", "close", "shape", "different"]
# What a character's log-probability loses for being so unlike the one that was written.
COSTS: dict[Likeness, float] = {
    "same": 0.0,
    "near": 1.5,
    "shape": 3.0,
    "close": 3.5,
    "different": 4.0,
}
# The log-probability that stands for one that BERT was not asked for, or did not list.
UNLISTED = -12.0
REACH = 10
# Each proposal costs a pass, so a place gets so many, if they are within so much of its best.
_MOST, _BEAM_MARGIN = 3, 2.5
# Nor is a pass spent on a lower score than this.
_MIN_SCORE = -3.5
# Below these log-odds, a neighbour is taken to be right, and is not replaced along with a suspect.
_NEIGHBOUR = -3.0
# What a move's score loses for reaching past the CRF's span.
_ONE_MORE_WORD = 1.8
# A term that the training text has less often than this is not one that is typed by accident.
_RARE = 10
# Doubled on purpose: 一个一个, 考虑考虑 at the end of a clause, and a reply such as 对对.
_ON_PURPOSE = re.compile(
    r"(一\w)\1|(?<=[再先好来去你我要得想])(\w\w)\2(?=[，。？！吧]|$)|^(\w)\3+(?=[，。！])"
)
# BERT cannot see the code, link or Latin word that these join. Of 908 real extra words, none did.
_JOINS_HIDDEN = re.compile(f"(?<={FOREIGN})[和与或及](?![和与或及])")


class Proposal(NamedTuple):
    span: Span
    fix: str
    kind: Kind
    chance: float  # The CRF's, that something of this kind is wrong here.
    score: float  # A rough one, by which a place's proposals are ranked.
    # With the span masked, the log-probabilities of the fix and of what was written.
    fits: float = 0.0
    written_fits: float = 0.0
    lead: float = 0.0  # Of its score, over the best of its rivals.


def windows(text: str, span: Span, longest: int = 4) -> Iterator[Span]:
    """It yields each span of two or more characters that contains the span."""
    for start in range(max(0, span.end - longest), span.start + 1):
        for end in range(max(span.end, start + 2), min(len(text), start + longest) + 1):
            yield Span(start, end)


def confusion_fixes(text: str, span: Span) -> Iterator[tuple[Span, str]]:
    """It yields the confusion sets' fixes for the span, or for a word that contains it."""
    for window in dict.fromkeys([span, *windows(text, span, 3)]):
        for other in confusable().get(window.of(text), ()):
            if len(other) == window.end - window.start:
                yield trimmed_edit(window.start, window.of(text), other)


class Proposer(NamedTuple):
    encoder: Encoder
    lexicon: Lexicon
    usage: Usage

    def likeness(self, written: str, meant: str) -> Likeness:
        """It returns the similarity of the least similar pair of their characters."""
        return max(map(self._likeness, written, meant), key=COSTS.__getitem__)

    def _likeness(self, one: str, other: str) -> Likeness:
        same, near = self.lexicon.sound_alikes(one)
        if other == one or other in same or {one, other} <= PARTICLES:
            return "same"
        if other in near:
            return "near"
        if other in self.usage.shapes.get(one, ""):
            return "shape"
        # One key was missed, or hit by mistake.
        pairs = product(*(self.lexicon.readings.get(x, ()) for x in (one, other)))
        return "close" if any(OSA.distance(*pair) == 1 for pair in pairs) else "different"

    def __call__(
        self, text: str, suspects: Sequence[Suspect], known: Sequence[TableMatch]
    ) -> list[Proposal]:
        prediction = self.encoder.prediction(text)
        chances = {x.start: x.confidence for x in suspects if x.kind == "C"}
        tabled = [x.change(text) for x in known]
        places = sorted({*chances, *(span.start for span, _ in tabled)})
        spans = dict.fromkeys(x for at in places for x in _replaceable(text, at, prediction))
        replacements = [
            proposal
            for span in spans
            for proposal in self._replacements(text, span, prediction, chances, tabled)
        ]
        groups = [[x for x in replacements if x.span.start <= at < x.span.end] for at in places]
        groups += [list(self._insertions(text, x)) for x in suspects if x.kind == "M"]
        for kind in "RD":
            for cluster in _clusters(x for x in suspects if x.kind == kind):
                groups.append([y for x in cluster for y in self._rearrangements(text, x)])
        sound = ([x for x in group if self.keeps_words(text, x)] for group in groups)
        best = (x for group in sound for x in _best(text, group))
        return list({(x.span, x.fix): x for x in best}.values())

    def from_a_table(self, text: str, known: TableMatch, suspects: Sequence[Suspect]) -> Proposal:
        """It returns the table's fix, which needs no suspect and has no rival."""
        span, fix = known.change(text)
        written = span.of(text)
        kind: Kind = "C" if len(fix) == len(written) else "M" if fix else "R"
        near = (x for x in suspects if x.kind == kind and span.start <= x.start <= span.end)
        chance = max((x.confidence for x in near), default=0.0)
        masked = self.encoder.masked(text, context(text, span, REACH), span, len(fix or written))
        fits = (self.encoder.log_prob(x, masked) for x in (fix, written))
        return Proposal(span, fix, kind, chance, 0.0, *fits)

    def _replacements(
        self,
        text: str,
        span: Span,
        prediction: Prediction,
        chances: dict[int, float],
        tabled: Sequence[tuple[Span, str]],
    ) -> Iterator[Proposal]:
        written, places = span.of(text), range(*span)
        listed = {fix for where, fix in [*tabled, *confusion_fixes(text, span)] if where == span}
        seen = [dict(prediction.others[at]) for at in places]
        fixes = listed | self._words(text, span, seen)
        if len(written) > 1 and not fixes:
            return
        masked = self.encoder.masked(text, context(text, span, REACH), span, len(written))
        if len(written) == 1:
            fixes |= {*seen[0], *self.usage.slips.get(written, ())}
            fixes |= {x.text for x in self.encoder.likeliest_for(written, masked[0])}
        options = sorted(x for x in fixes if x != written and self.encoder.knows(x))
        own, *counted = self.usage.trigrams.scores(text, span, [written, *options])
        written_fits = self.encoder.log_prob(written, masked)
        for fix, likelihood in zip(options, counted, strict=True):
            fits = self.encoder.log_prob(fix, masked)
            first = sum(row.get(x, UNLISTED) for row, x in zip(seen, fix, strict=True))
            cost = min(COSTS[self.likeness(written, fix)], 1.0 if fix in listed else np.inf)
            habit = log1p(self.usage.slips.get(written, {}).get(fix, 0))
            score = 0.6 * (fits - written_fits) + 0.3 * (first + likelihood - own) + habit - cost
            chance = min(chances.get(at, 0.0) for at in places)
            yield Proposal(span, fix, "C", chance, score, fits, written_fits)

    def _words(self, text: str, span: Span, seen: Sequence[Iterable[str]]) -> set[str]:
        """It returns the replacements that form a known word, and are similar or `seen` by BERT."""
        words, written = self.usage.words, span.of(text)
        alike = [
            {*self.lexicon.sound_alikes(one)[1], *self.usage.shapes.get(one, ""), *others} - {one}
            for one, others in zip(written, seen, strict=True)
        ]
        if len(written) > 1:
            return set(map("".join, product(*alike))) & words.keys()
        sides = [(text[x.start : span.start], text[span.end : x.end]) for x in windows(text, span)]
        return {
            other
            for other in alike[0]
            if any(before + other + after in words for before, after in sides)
        }

    def _insertions(self, text: str, suspect: Suspect) -> Iterator[Proposal]:
        span = suspect.span
        (masked,) = self.encoder.masked(text, context(text, span, REACH), span, 1)
        for fix, fits in self.encoder.likeliest(masked):
            score = 1.5 * fits + 0.3 * self.usage.trigrams.gain(text, span, fix)
            yield Proposal(span, fix, "M", suspect.confidence, score, fits)

    def _rearrangements(self, text: str, suspect: Suspect) -> Iterator[Proposal]:
        span, chance = suspect.span, suspect.confidence
        half = Span(span.start, (span.start + span.end) // 2)
        if suspect.kind == "R" and span.of(text) == 2 * half.of(text):
            span = half  # Either copy of a doubled word may be extra, but not both.
        costs = {span: 0.0}
        if suspect.kind == "D":  # The CRF may end a phrase one word too soon.
            following = (x for x in segment(text) if x.start <= span.end < x.end and is_han(x.text))
            costs |= {Span(span.start, x.end): _ONE_MORE_WORD for x in following}
        for span, cost in costs.items():
            for fix in rotations(text, span) if suspect.kind == "D" else [""]:
                score = 1.5 * np.log(chance) + 0.4 * self.usage.trigrams.gain(text, span, fix)
                yield Proposal(span, fix, suspect.kind, chance, float(score) - cost)

    def keeps_words(self, text: str, proposal: Proposal) -> bool:
        """It returns False if a fix breaks an idiom or term, makes a non-word or swaps variants."""
        span, fix, words = proposal.span, proposal.fix, self.usage.words
        fixed = replace(text, [(span, fix)])
        if not any(map(is_han, fixed)):  # A cell's or a line's only word is not one too many.
            return False
        for word in (x.of(text) for x in windows(text, span)):
            is_idiom = len(word) == 4 and word in words
            if word not in fixed and (is_idiom or (word in terms() and words.get(word, 0) < _RARE)):
                return False
        if proposal.kind != "C":
            found = (*_ON_PURPOSE.finditer(text), *_JOINS_HIDDEN.finditer(text))
            meant = (Span(*x.span()) for x in found)
            return fixed != text and not (proposal.kind == "R" and any(map(span.overlaps, meant)))
        around = list(windows(text, span))
        if any((x.of(text), x.of(fixed)) in variants() for x in [span, *around]):
            return False
        return any(x.of(fixed) in words for x in around) or self.usage.stands_alone(fix)


def _replaceable(text: str, at: int, prediction: Prediction) -> Iterator[Span]:
    """It yields the character's span, and one with a neighbour that may be wrong too."""
    yield Span(at, at + 1)
    beside = [x for x in (at - 1, at + 1) if x >= 0 and is_han(text[x : x + 1])]
    other = max(beside, key=lambda x: prediction.misspelt[x], default=None)
    if other is not None and prediction.misspelt[other] > _NEIGHBOUR:
        yield Span(min(at, other), max(at, other) + 1)


def _clusters(suspects: Iterable[Suspect]) -> list[list[Suspect]]:
    """It returns groups of touching suspects, which are rival guesses at one mistake."""
    clusters: list[list[Suspect]] = []
    for suspect in sorted(suspects, key=lambda x: x.span):
        if not clusters or all(x.end < suspect.start for x in clusters[-1]):
            clusters.append([])
        clusters[-1].append(suspect)
    return clusters


def _best(text: str, rivals: Iterable[Proposal]) -> Iterator[Proposal]:
    distinct = {replace(text, [(x.span, x.fix)]): x for x in sorted(rivals, key=lambda x: x.score)}
    ranked = sorted(distinct.values(), key=lambda x: -x.score)
    for proposal in ranked[:_MOST]:
        rival = next((x.score for x in ranked if x is not proposal), -np.inf)
        if (lead := proposal.score - rival) > -_BEAM_MARGIN and proposal.score > _MIN_SCORE:
            yield proposal._replace(lead=min(lead, 8.0))
