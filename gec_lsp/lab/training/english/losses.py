"""The objective: equations 13 to 17, and the detection head's loss."""

from collections.abc import Sequence

import torch
from rapidfuzz.distance import Levenshtein
from torch import Tensor
from torch.nn import functional

from gec_lsp.core.text import Span
from gec_lsp.engines.english.sggec.model.detection import Detection
from gec_lsp.engines.english.sggec.model.heads import MAX_DISTANCE
from gec_lsp.engines.english.sggec.model.sggec import SGGEC
from gec_lsp.engines.english.sggec.subwords import END, PAD, Reading
from gec_lsp.engines.english.sggec.tensors import Sentences, arcs_of, pad
from gec_lsp.lab.training.english.examples import Example
from gec_lsp.lab.training.english.recipe import Losses
from gec_lsp.lab.training.english.trees import Trees


def changed(these: Sequence[object], those: Sequence[object]) -> list[float]:
    """It returns 1 for each of `these` that differs from `those`, or that follows a gap."""
    marks = [0.0] * len(these)
    for block in Levenshtein.opcodes(these, those):
        if block.tag != "equal":
            start = min(block.src_start, len(these) - 1)
            for index in range(start, max(block.src_end, start + 1)):
                marks[index] = 1.0
    return marks


def backwards(reading: Reading) -> Reading:
    """It returns the reading with its tokens last to first, then END. Words keep their order."""
    last = len(reading.tokens) - 1
    pieces = [Span(last - end, last - start) for start, end in reading.pieces]
    return reading._replace(tokens=[*reversed(reading.tokens[:-1]), END], pieces=pieces)


def pair_labels(
    heads: Tensor, relations: Tensor, non_adjacent: int
) -> tuple[Tensor, Tensor, Tensor]:
    """It returns the relation, the distance and the ancestry of each pair of words in a tree."""
    size = heads.shape[1]
    own = torch.eye(size, device=heads.device)
    governors = functional.one_hot(heads, size).float()
    above = (governors + own).sign()  # above[i, j]: j is i, or one of its ancestors.
    for _ in range(size.bit_length()):
        above = (above @ above).sign()
    depth = above.sum(-1)
    distance = depth[:, :, None] + depth[:, None] - 2 * above @ above.mT
    return (
        torch.where((governors * (1 - own)).mT.bool(), relations[:, None], non_adjacent),
        distance.clamp_max(MAX_DISTANCE).long(),
        ((above.mT + 2 * above) * (1 - own)).long(),  # 0: neither. 1: ancestor. 2: descendant.
    )


def joint_loss(
    model: SGGEC, batch: Sequence[Example], trees: Trees, weights: Losses
) -> tuple[Tensor, float, int]:
    """It returns the loss, summed over the batch; L_g alone; and the number of target tokens."""
    sources, targets = [x.source for x in batch], [x.target for x in batch]
    written = [Example(backwards(x.source), backwards(x.target)) for x in batch]
    written = written if model.sizes.right_to_left else list(batch)
    device = model.device
    source, target = (Sentences.of(x).to(device) for x in (sources, [x.target for x in written]))
    lower, words = model.read(*source)
    trees.add(sources, words, source.words_present)

    def arcs(readings: list[Reading]) -> tuple[Tensor, Tensor]:
        return arcs_of(model, [trees[x] for x in readings])

    memory = model.encode(source.tokens, lower, source.pooling, *arcs(sources))
    previous = functional.pad(target.tokens, (1, -1), value=PAD)
    decoded = model.states(source.tokens, memory, previous)
    probabilities, scored = model.chances(source.tokens, memory, decoded, target.tokens)
    present, places = target.tokens != PAD, torch.searchsorted(scored, target.tokens)
    chosen = probabilities.gather(-1, places[..., None]).squeeze(-1)
    surprisal = -chosen.clamp_min(1e-12).log() * present
    edited = pad((changed(x.target.tokens, x.source.tokens) for x in written), 0).to(device)
    loss = (surprisal * (1 + (weights.edited - 1) * edited)).sum()  # Equation 13.

    if model.tree_correction:
        # S(Ŷ, Y): pairs of words whose every subword the model would itself have written.
        missed = (probabilities.max(-1).values > chosen).float()
        nodes = target.words_present & ((target.pooling @ missed[..., None]).squeeze(-1) == 0)
        pairs = nodes[:, :, None] & nodes[:, None]
        scale = present.sum(1) / pairs.sum((1, 2)).clamp_min(1)  # M / |S|
        labels = pair_labels(*arcs(targets), len(model.sizes.relations))
        predictions = model.tree_correction(target.pooling @ decoded.states)
        for weight, scores, gold in zip(weights.tree, predictions, labels, strict=True):
            each = functional.cross_entropy(scores.flatten(0, 2), gold.flatten(), reduction="none")
            task = ((each.view_as(pairs) * pairs).sum((1, 2)) * scale).sum()  # Equations 14 to 16.
            loss = loss + weight * task  # Equation 17.

    if model.detection:
        loss = loss + _detection_loss(model.detection, batch, words, source.words_present)
    return loss, float(surprisal.detach().sum()), int(present.sum())


def wrong_words(example: Example) -> list[float]:
    return changed(*([word.text for word in side.words] for side in example[:2]))


def _detection_loss(
    head: Detection, batch: Sequence[Example], words: Tensor, present: Tensor
) -> Tensor:
    wrong = pad(map(wrong_words, batch), 0).to(words.device)
    return functional.binary_cross_entropy_with_logits(
        head(words, present), wrong, present.float(), reduction="sum"
    )


def detection_loss(model: SGGEC, batch: Sequence[Example]) -> tuple[Tensor, float, int]:
    """It returns what `joint_loss` does, for the detection head alone."""
    assert model.detection
    source = Sentences.of([x.source for x in batch]).to(model.device)
    loss = _detection_loss(model.detection, batch, model.read(*source)[1], source.words_present)
    return loss, float(loss.detach()), int(source.words_present.sum())
