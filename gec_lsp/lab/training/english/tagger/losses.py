"""A tagger's objective: its tags, its exits, and equations 13 to 17 for its decoder's spans."""

from collections.abc import Sequence
from functools import cache

import torch
from torch import Tensor
from torch.nn import functional

from gec_lsp.core.text import STAND_IN, Span
from gec_lsp.engines.english.edits.alignment import Change
from gec_lsp.engines.english.sggec.subwords import Reading
from gec_lsp.engines.english.sggec.tensors import IGNORED, Sentences, arcs_of, pad
from gec_lsp.engines.english.tagger.model import Tagger
from gec_lsp.engines.english.tagger.spans import LONGEST, Prefix, decoder_inputs, subwords_of
from gec_lsp.engines.english.tagger.subwords import END
from gec_lsp.engines.english.tagger.tags import Slot
from gec_lsp.lab.training.english.examples import Example
from gec_lsp.lab.training.english.losses import pair_labels
from gec_lsp.lab.training.english.recipe import Losses
from gec_lsp.lab.training.english.tagger.labels import Labels, has_arcs, label
from gec_lsp.lab.training.english.trees import Trees

# The weights of an exit's loss and of the decoder's, beside that of the tags.
_EXIT, _DECODER = 0.1, 0.3


@cache
def _numbers(tags: tuple[str, ...]) -> dict[str, int]:
    return {tag: number for number, tag in enumerate(tags)}


def labels_of(model: Tagger, source: Reading, target: Reading) -> Labels:
    return label(source.words, target.words, _numbers(model.sizes.word_tags + model.sizes.gap_tags))


def tagging_loss(
    model: Tagger, batch: Sequence[Example], trees: Trees, weights: Losses
) -> tuple[Tensor, float, int]:
    """It returns the loss summed over the batch, the tags' part of it, and the number of words."""
    sources = [x.source for x in batch]
    source, labels = (
        Sentences.of(sources).to(model.device),
        [labels_of(model, *x[:2]) for x in batch],
    )
    lower, words = model.read(*source)
    trees.add(sources, words, source.words_present)
    states, exits = model.upper(source.tokens, lower)
    memory = model.memory(states, source.pooling, *arcs_of(model, [trees[x] for x in sources]))
    scores = model.tag(memory, source.pooling)

    optional = [labels_of(model, x.source, x.optional).tags if x.optional else {} for x in batch]
    loss, suspect = torch.zeros((), device=model.device), torch.zeros((), device=model.device)
    inventories = model.sizes.word_tags, model.sizes.gap_tags
    for is_word, found, tags in zip((True, False), scores, inventories, strict=True):
        numbers, counts = torch.full(found.shape[:2], IGNORED), torch.zeros(found.shape[:2])
        for row, (example, own, free) in enumerate(zip(batch, labels, optional, strict=True)):
            counts[row, : len(example.source.words)] = example.trust
            for slot in (x for x in free if x.is_word == is_word):
                counts[row, slot.index] = 0.0
            for slot, tag in own.tags.items():
                if slot.is_word == is_word and not _is_hidden(example.source, slot):
                    numbers[row, slot.index] = _numbers(tags)[tag]
                    counts[row, slot.index] = weights.edited
        numbers, counts, found = numbers.to(model.device), counts.to(model.device), found.float()
        wrong = (numbers != IGNORED).float()
        loss = loss + _binary(found[..., 0], wrong, counts)
        loss = loss + functional.cross_entropy(found[..., 1:].mT, numbers, reduction="sum")
        # An exit must foresee what the whole model will say, as well as what is true.
        suspect = torch.maximum(suspect, (wrong + found[..., 0].detach().sigmoid()) / 2)
    tagging = float(loss.detach())

    spread = source.pooling.sign().mT
    for found in exits:
        wanted = (spread @ suspect[..., None]).squeeze(-1)
        loss = loss + _EXIT * _binary(found.float(), wanted, spread.sum(-1))
    loss = loss + _DECODER * _span_loss(model, batch, labels, source, memory, trees, weights)
    return loss, tagging, int(source.words_present.sum())


def _is_hidden(source: Reading, slot: Slot) -> bool:
    return slot.is_word and source.words[slot.index].text == STAND_IN


def _binary(scores: Tensor, wanted: Tensor, counts: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(scores, wanted, counts, reduction="sum")


def spans_to_write(example: Example, labels: Labels) -> list[Change]:
    """It returns the spans for the decoder, less any that is too long or has a stand-in."""
    return [
        change
        for change in labels.rewrites
        if all(example.source.words[i].text != STAND_IN for i in change.source)
        and all(example.target.words[i].text != STAND_IN for i in change.target)
        and len(_written(example.target, change)) < LONGEST
    ]


def _written(target: Reading, change: Change) -> list[int]:
    return target.tokens[slice(*subwords_of(target, change.target))] if change.target else []


def _span_loss(
    model: Tagger,
    batch: Sequence[Example],
    labels: Sequence[Labels],
    source: Sentences,
    memory: Tensor,
    trees: Trees,
    weights: Losses,
) -> Tensor | float:
    spans = [(row, x) for row, own in enumerate(labels) for x in spans_to_write(batch[row], own)]
    if not spans:
        return 0.0
    rows = [row for row, _ in spans]
    prefixes = [
        Prefix(subwords_of(batch[row].source, x.source), _written(batch[row].target, x))
        for row, x in spans
    ]
    inputs = decoder_inputs(prefixes, source.tokens.shape[1])
    given = (torch.from_numpy(x).to(model.device) for x in inputs)
    wanted = pad(([*x.written, END] for x in prefixes), IGNORED).to(model.device)
    states, chances = model.write(source.tokens[rows], memory[rows], *given)
    chosen = chances.gather(-1, wanted.relu()[..., None]).squeeze(-1)
    loss = -(chosen.clamp_min(1e-12).log() * (wanted != IGNORED)).sum()  # Equation 13.
    if not model.tree_correction:
        return loss

    # The tree is over the words that it writes and those that stay. A pair has one of the first.
    for (row, change), own in zip(spans, states, strict=True):
        target, (kept, places) = batch[row].target, zip(*labels[row].kept or [(0, 0)], strict=True)
        if not has_arcs(change) or not labels[row].kept:
            continue
        first = target.pieces[change.target.start].start
        written = (Span(a - first, b - first) for a, b in (target.pieces[i] for i in change.target))
        words = torch.stack([own[a:b].mean(0) for a, b in written])
        nodes = torch.cat([words, source.pooling[row, list(kept)] @ memory[row]])
        order, count = [*change.target, *places], len(words)
        gold = pair_labels(*arcs_of(model, [trees[target]]), len(model.sizes.relations))
        pairs = torch.ones(len(order), len(order), dtype=torch.bool, device=model.device)
        pairs[count:, count:] = False
        for weight, scores, truth in zip(
            weights.tree, model.tree_correction(nodes[None]), gold, strict=True
        ):
            task = functional.cross_entropy(scores[0][pairs], truth[0][order][:, order][pairs])
            loss = loss + weight * count * task  # Equations 14 to 17.
    return loss
