"""Training sentences as the models read them, and ways to cut and vary them."""

import random
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gec_lsp.core.text import Span
from gec_lsp.engines.chinese.tags import Mistake
from gec_lsp.engines.chinese.words import clauses, segment

LONGEST = 200
_KEPT = 9  # Characters on either side of a mistake.
_SENTENCE = re.compile("[^。？！]+[。？！」』）]*")
_NOUN_PHRASE = re.compile("(?:v?[na]*d?)?n+")


class Sample(NamedTuple):
    text: str
    mistakes: tuple[Mistake, ...] = ()

    def cut(self, span: Span) -> "Sample | None":
        """It returns the span as a sample, or None if that would cut a mistake in two."""
        inside = [x for x in self.mistakes if span.start <= x.start <= x.end <= span.end]
        if any(x.span.overlaps(span) for x in self.mistakes if x not in inside):
            return None
        # A gap at the cut belongs to the text after it.
        kept = (x for x in inside if x.start < span.end or span.end == len(self.text))
        return Sample(span.of(self.text), tuple(x.shifted(-span.start) for x in kept))

    def sentences(self) -> Iterator["Sample"]:
        for match in _SENTENCE.finditer(self.text):
            if len(match[0]) <= LONGEST and (sentence := self.cut(Span(*match.span()))):
                yield sentence

    def changed(self, span: Span, text: str) -> "Sample":
        """It returns the sample with the span replaced, less the mistakes that overlap the span."""
        growth = len(text) - (span.end - span.start)
        return Sample(
            self.text[: span.start] + text + self.text[span.end :],
            tuple(
                x.shifted(growth) if x.start >= span.end else x
                for x in self.mistakes
                if x.span != span and not x.span.overlaps(span)
            ),
        )

    def joined(self, other: "Sample") -> "Sample":
        """It returns the two samples as one long sentence."""
        text = self.text.rstrip("。？！") + "，"
        own = tuple(x for x in self.mistakes if x.end < len(text))
        return Sample(text + other.text, own + tuple(x.shifted(len(text)) for x in other.mistakes))


def adjacent_groups(mistakes: Sequence[Mistake]) -> list[list[Mistake]]:
    """It returns groups of adjacent mistakes. Each is one wrong word, to be fixed as a whole."""
    found: list[list[Mistake]] = []
    for mistake in sorted(mistakes, key=lambda x: x.span):
        if not found or found[-1][-1].end < mistake.start:
            found.append([])
        found[-1].append(mistake)
    return found


def partly_fixed(sample: Sample, rng: random.Random) -> Sample:
    """It returns the sample with some mistakes fixed, as most writers make one at a time."""
    if len(sample.mistakes) < 2:
        return sample
    for _ in range(rng.randrange(1, len(sample.mistakes))):
        lone = [
            x
            for x in sample.mistakes
            if x.fix is not None
            and sum(y.start <= x.end and x.start <= y.end for y in sample.mistakes) == 1
        ]
        if lone:
            mistake = rng.choice(lone)
            sample = sample.changed(mistake.span, mistake.fix or "")
    return sample


def one_clause(sample: Sample, rng: random.Random) -> Sample:
    """It returns a random clause without its punctuation, as in a list item."""
    start, end = rng.choice(clauses(sample.text))
    end = start + len(sample.text[start:end].rstrip("，。；：？！"))
    whole = end - start < 3 or any(x.start == end for x in sample.mistakes)
    return sample if whole else sample.cut(Span(start, end)) or sample


def cropped(sample: Sample, rng: random.Random) -> Sample:
    """It returns the clauses around one of its mistakes, which teach as much for fewer tokens."""
    start, end = rng.choice(sample.mistakes).span
    near = [x for x in clauses(sample.text) if x.overlaps(Span(start - _KEPT, end + _KEPT))]
    return sample.cut(Span(near[0].start, near[-1].end)) or sample


def heading(sample: Sample, rng: random.Random) -> Sample:
    """It returns a noun phrase of a correct sentence, perhaps with its verb."""
    words = segment(sample.text)
    classes = {"eng": "n", "vn": "n", "uj": "d", "d": "-"}
    shape = "".join(classes.get(word.pos, word.pos[0]) for word in words)
    phrases = [x for x in _NOUN_PHRASE.finditer(shape) if len(x[0]) > 1 and x[0][0] != "d"]
    if not phrases:
        return sample
    phrase = rng.choice(phrases)
    return Sample(sample.text[words[phrase.start()].start : words[phrase.end() - 1].end])
