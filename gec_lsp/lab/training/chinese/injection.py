"""Injecting synthetic mistakes into correct sentences."""

import random
from collections.abc import Mapping

from gec_lsp.core.text import Span, replace
from gec_lsp.engines.chinese.words import segment
from gec_lsp.lab.training.chinese import learner_errors, native_errors
from gec_lsp.lab.training.chinese.corruptions import CleanSentence, Corruption
from gec_lsp.lab.training.chinese.error_statistics import ErrorStatistics
from gec_lsp.lab.training.chinese.samples import Sample

MAKERS = learner_errors.MAKERS | native_errors.MAKERS


def with_a_term(text: str, stats: ErrorStatistics, rng: random.Random) -> str:
    """It returns the text with a rare term in place of one noun.

    A tuned model learns to replace whatever is rare, unless it sees rare words that fit.
    """
    nouns = [x for x in segment(text) if x.pos in ("n", "vn") and x.text[1:]]
    if not nouns or not stats.terms:
        return text
    return replace(text, [(rng.choice(nouns).span, rng.choice(stats.terms))])


def inject_errors(
    sample: Sample, count: int, mix: Mapping[str, float], stats: ErrorStatistics, rng: random.Random
) -> Sample:
    """It returns the sample with up to `count` more mistakes, none near another."""
    text, taken = sample.text, [Span(x.start - 1, x.end + 1) for x in sample.mistakes]
    clean, changes = CleanSentence(text, segment(text), stats, rng), list[Corruption]()
    for name in rng.choices(list(mix), list(mix.values()), k=6 * count):
        for change in MAKERS[name](clean):
            near = Span(change.span.start - 2, change.span.end + 2)
            is_change = change.text != change.span.of(text) and change.span != (0, len(text))
            if is_change and not any(map(near.overlaps, taken)):
                changes.append(change)
                taken.append(change.span)
        if len(changes) == count:
            break
    for span, wrong, mistakes in sorted(changes, reverse=True):
        sample = sample.changed(span, wrong)
        new = tuple(mistake.shifted(span.start) for mistake in mistakes)
        sample = sample._replace(mistakes=new + sample.mistakes)
    return sample
