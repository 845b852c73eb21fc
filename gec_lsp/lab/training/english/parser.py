"""Training the parser. If it reads frozen layers, a treebank passes through them once."""

import random
from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from gec_lsp.core.stand_ins import StandIn
from gec_lsp.core.text import STAND_IN
from gec_lsp.engines.english.edits.words import Parse
from gec_lsp.engines.english.sggec.subwords import Reading
from gec_lsp.engines.english.sggec.tensors import IGNORED, Sentences, by_length, pad, parse_features
from gec_lsp.engines.english.tagger.subwords import WordSubwords
from gec_lsp.lab.corpora.treebank import Tree, attachment_scores
from gec_lsp.lab.training.english.models import Model, Reader
from gec_lsp.lab.training.shared.precision import arithmetic

BATCH_WORDS = 500
RATE = 1.5e-3
# The share of a treebank's nouns that a tagger sees as stand-ins, of which a treebank has none.
_HIDDEN = 0.03


class _Batch(NamedTuple):
    words: Callable[[], Tensor]
    present: Tensor
    gold: list[Parse]


def _features(model: Model, sentences: Sentences) -> Callable[[], Tensor]:
    if own := model.parser.embedding:
        return lambda: sentences.pooling @ own(sentences.tokens)
    with arithmetic(model):
        return model.read(*sentences)[1].half().float


def _read(subwords: Reader, tree: Tree, rng: random.Random) -> Reading:
    if not isinstance(subwords, WordSubwords):
        return subwords.read_words(tree.words)
    words, stand_ins = list(tree.words), []
    for index, word in enumerate(words):
        if tree.parse.form(index) in ("NN", "NNP") and rng.random() < _HIDDEN:
            words[index] = word._replace(text=STAND_IN)
            code, formula = StandIn("code", word.text), StandIn("formula", word.text).short()
            stand_ins += rng.choices([code, formula, StandIn("reference", "")], [6, 3, 1])
    return subwords.read_words(words, stand_ins)


@torch.no_grad()
def _batches(
    model: Model, subwords: Reader, trees: Sequence[Tree], report: Callable[[str], None]
) -> list[_Batch]:
    rng = random.Random(0)
    rows = [(_read(subwords, tree, rng), tree.parse) for tree in trees]
    groups = by_length(rows, lambda row: len(row[0].tokens), BATCH_WORDS, random.Random(0))
    batches = []
    for number, group in enumerate(groups, 1):
        sentences = Sentences.of([reading for reading, _ in group]).to(model.device)
        words = _features(model, sentences)
        batches.append(_Batch(words, sentences.words_present, [parse for _, parse in group]))
        if number % 100 == 0 and not model.parser.embedding:
            report(f"parser: read {number} of {len(groups)} batches")
    return batches


def _loss(model: Model, batch: _Batch) -> Tensor:
    sizes, scores = model.sizes, model.parser(batch.words(), batch.present)
    heads = pad((parse.heads for parse in batch.gold), IGNORED)
    tags = pad(([sizes.tags.index(x) for x in parse.tags] for parse in batch.gold), IGNORED)
    labels = pad(([sizes.relations.index(x) for x in p.relations] for p in batch.gold), IGNORED)
    heads, tags, labels = (x.to(model.device) for x in (heads, tags, labels))
    tasks = (scores.arcs, heads), (scores.tags, tags), (scores.relations(heads.relu()), labels)
    losses = [functional.cross_entropy(x.flatten(0, 1), gold.flatten()) for x, gold in tasks]
    return torch.stack(losses).sum()


def train_parser(
    model: Model,
    subwords: Reader,
    training: Sequence[Tree],
    development: Sequence[Tree],
    epochs: int,
    rng: random.Random,
    report: Callable[[str], None],
) -> None:
    batches, held_out = (_batches(model, subwords, x, report) for x in (training, development))
    optimiser = torch.optim.AdamW(
        model.parser.parameters(), RATE, (0.9, 0.98), weight_decay=0.05, fused=True
    )
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1.0, 0.0, epochs * len(batches))
    for epoch in range(1, epochs + 1):
        model.parser.train()
        for batch in rng.sample(batches, len(batches)):
            optimiser.zero_grad()
            torch.autograd.backward(_loss(model, batch))
            torch.nn.utils.clip_grad_norm_(model.parser.parameters(), 5.0)
            optimiser.step()
            schedule.step()
        model.parser.eval()
        scores = attachment_scores(
            [parse for batch in held_out for parse in batch.gold],
            [x for b in held_out for x in parse_features(model, b.words(), b.present)],
        )
        report(f"parser: epoch {epoch} of {epochs}, development LAS {scores['LAS']:.1f}")
