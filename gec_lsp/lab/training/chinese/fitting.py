"""Fitting the CRFs."""

import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

import pycrfsuite

from gec_lsp.engines.chinese import paper
from gec_lsp.engines.chinese.confusions import listed
from gec_lsp.engines.chinese.crf import Features
from gec_lsp.engines.chinese.encoder import Prediction
from gec_lsp.engines.chinese.features import features
from gec_lsp.engines.chinese.lexicon import Lexicon
from gec_lsp.engines.chinese.tags import grammar_tags, spelling_tags
from gec_lsp.engines.chinese.usage import Usage
from gec_lsp.lab.training.chinese.dataset import Pools
from gec_lsp.lab.training.chinese.error_statistics import ErrorStatistics
from gec_lsp.lab.training.chinese.injection import inject_errors
from gec_lsp.lab.training.chinese.recipe import (
    CORRECT,
    COUNTER,
    MISTAKEN,
    ChineseRecipe,
    Fitting,
    Pool,
)
from gec_lsp.lab.training.chinese.samples import Sample
from gec_lsp.packs.chinese_manifest import GRAMMAR_CRF, SPELLING_CRF

Sequences = Iterable[tuple[Sequence[Features], Sequence[str]]]


def _fit(path: Path, sequences: Sequences, fitting: Fitting, *, dense: bool) -> None:
    """It trains a CRF. A dense one also has weights for pairs that never occur together."""
    trainer = pycrfsuite.Trainer(verbose=False)
    for sequence, tags in sequences:
        trainer.append(sequence, tags)
    trainer.set_params(
        {
            "c1": fitting.l1,
            "c2": fitting.l2,
            "max_iterations": fitting.iterations,
            "feature.possible_states": dense,
            "feature.possible_transitions": True,
        }
    )
    trainer.train(str(path))


def fit_paper(pack: Path, samples: Iterable[Sample], fitting: Fitting) -> None:
    segmented = ((paper.terms(text), mistakes) for text, mistakes in samples)
    rows = ((paper.features(words), paper.tags(words, mistakes)) for words, mistakes in segmented)
    _fit(pack / GRAMMAR_CRF, rows, fitting, dense=False)


def rows_to_fit(
    pools: Pools, recipe: ChineseRecipe, stats: ErrorStatistics | None, rng: random.Random
) -> Iterator[tuple[Pool, Sample]]:
    assert recipe.tuning
    for pool in (*MISTAKEN, "proofread", *COUNTER):
        yield from ((pool, sample) for sample in pools[pool])
    for pool in ("corrected", "prose", "technical"):
        for sample in rng.sample(pools[pool], min(getattr(recipe.crf, pool), len(pools[pool]))):
            if stats and rng.random() < recipe.crf.planted:
                sample = inject_errors(sample, 1, recipe.tuning.errors, stats, rng)
            yield pool, sample
    if stats and recipe.tagging.judged_from:
        carriers = pools["prose"] + pools["technical"]
        yield from (("written", x) for x in _with_known_slips(carriers, stats, rng))
        for maker, count in recipe.crf.sought.items():
            planted = (
                inject_errors(x, 1, {maker: 1}, stats, rng)
                for x in rng.sample(carriers, len(carriers))
            )
            yield from (("written", x) for x in islice((x for x in planted if x.mistakes), count))


def _with_known_slips(
    carriers: Sequence[Sample], stats: ErrorStatistics, rng: random.Random
) -> Iterable[Sample]:
    """It returns a sentence for each match of the tables that can be planted. Few occur unaided."""
    planted = (inject_errors(x, 1, {"listed": 1}, stats, rng) for x in carriers)
    return {
        known.span.of(sample.text): sample
        for sample in planted
        for known in (listed(sample.text) if sample.mistakes else ())
        if known.certain and known.span.overlaps(sample.mistakes[0].span)
    }.values()


def fit_on_predictions(
    pack: Path,
    rows: Sequence[tuple[Pool, Sample, Prediction]],
    lexicon: Lexicon,
    recipe: ChineseRecipe,
    usage: Usage | None,
) -> None:
    """It fits both CRFs on BERT's predictions. One that has no rows is left as it is."""
    crfs = {GRAMMAR_CRF: ("grammar", grammar_tags), SPELLING_CRF: ("spelling", spelling_tags)}
    for index, (name, (own, tags)) in enumerate(crfs.items()):
        marked = (own, "fixes", "marked", "written", *CORRECT)
        if chosen := [(sample, prediction) for pool, sample, prediction in rows if pool in marked]:
            sequences = (
                (
                    features(text, prediction, lexicon, recipe.tagging.evidence, usage)[index],
                    tags(len(text), mistakes),
                )
                for (text, mistakes), prediction in chosen
            )
            _fit(pack / name, sequences, recipe.crf, dense=True)
