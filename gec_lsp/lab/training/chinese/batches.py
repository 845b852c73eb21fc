"""An endless stream of batches for tuning BERT: sentences to tag, and blanks to fill."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.utils.data import IterableDataset, get_worker_info

from gec_lsp.engines.chinese.tags import GRAMMAR_TAGS, PARTICLES, Mistake, grammar_tags
from gec_lsp.engines.chinese.vocabulary import BLANKS, PADDING, Vocabulary
from gec_lsp.engines.chinese.words import is_han, segment
from gec_lsp.lab.training.chinese.error_statistics import ErrorStatistics
from gec_lsp.lab.training.chinese.injection import inject_errors, with_a_term
from gec_lsp.lab.training.chinese.native_errors import RARE_ERROR_SITES
from gec_lsp.lab.training.chinese.recipe import COUNTER, MISTAKEN, Pool, Stage, Tuning
from gec_lsp.lab.training.chinese.samples import (
    LONGEST,
    Sample,
    cropped,
    heading,
    one_clause,
    partly_fixed,
)

IGNORE_INDEX = -100
_TAG_IDS = {tag: index for index, tag in enumerate(GRAMMAR_TAGS)}
# So many are drawn at once, to be sorted by length.
_ROUND_TOKENS = 150_000


class Row(NamedTuple):
    """One input's tokens, and each head's labels for them."""

    tokens: list[int]
    grammar: list[int]
    spelling: list[int]
    characters: list[int]


class Batch(NamedTuple):
    tokens: Tensor
    grammar: Tensor
    spelling: Tensor
    asked: Tensor  # The tokens whose character is taught, as indices into the flattened batch.
    characters: Tensor


@dataclass
class BatchStream(IterableDataset[Batch]):
    pools: Mapping[Pool, Sequence[Sample]]
    stats: ErrorStatistics
    vocabulary: Vocabulary
    tuning: Tuning
    stage: Stage
    seed: str

    def __iter__(self) -> Iterator[Batch]:
        worker = get_worker_info()
        rng = random.Random(f"{self.seed} {worker and worker.id}")
        size = self.tuning.batch_tokens
        streams = {
            x: _shuffled_epochs(self.pools[x], rng) for x in self.stage.pools if self.pools[x]
        }
        rare = {
            pool: _shuffled_epochs(samples, rng)
            for pool in streams
            if self.stage.sought and pool not in MISTAKEN
            if (samples := [x for x in self.pools[pool] if RARE_ERROR_SITES.search(x.text)])
        }
        while True:
            rows, tokens = list[Row](), 0
            while tokens < min(_ROUND_TOKENS, 200 * size):
                pool = rng.choices(list(streams), [self.stage.pools[x] for x in streams])[0]
                sought = pool in rare and rng.random() < self.stage.sought
                sample = next((rare if sought else streams)[pool])
                for row in self._rows(self._augmented(sample, pool, rng), pool, rng):
                    rows.append(row)
                    tokens += len(row.tokens)
            groups = [list[Row]()]
            for row in sorted(rows, key=lambda row: len(row.tokens)):
                if groups[-1] and len(row.tokens) * (len(groups[-1]) + 1) > size:
                    groups.append([])
                groups[-1].append(row)
            yield from map(_batch, rng.sample(groups, len(groups)))

    def _augmented(self, sample: Sample, pool: Pool, rng: random.Random) -> Sample:
        chance, stage = rng.random(), self.stage
        if sample.mistakes and chance < stage.cropped:
            sample = cropped(sample, rng)
        elif chance < 0.12 and pool not in COUNTER:
            sample = one_clause(sample, rng)
        elif chance < 0.16 and pool in ("prose", "technical"):
            sample = heading(sample, rng)
        elif chance > 0.99:
            longer = sample
            for other in rng.choices(self.pools[pool], k=rng.randint(1, 8)):
                longer = longer.joined(other)
                sample = longer if len(longer.text) <= 2 * LONGEST else sample
        if pool in MISTAKEN:
            sample = partly_fixed(sample, rng) if rng.random() < 0.3 else sample
        elif stage.terms and pool not in COUNTER and rng.random() < stage.terms:
            sample = Sample(with_a_term(sample.text, self.stats, rng))
        if rng.random() >= (stage.added if pool in MISTAKEN + COUNTER else stage.planted):
            return sample
        count = 1 + sum(rng.random() < 0.25 for _ in range(4 * len(sample.text) // stage.spacing))
        count = max(1, count - len(sample.mistakes))
        return inject_errors(sample, count, self.tuning.errors, self.stats, rng)

    def _rows(self, sample: Sample, pool: Pool, rng: random.Random) -> Iterator[Row]:
        yield self._tagged(sample, pool, rng)
        if pool != "spelling" and rng.random() < self.stage.fills:
            blanks = [x for x in sample.mistakes if x.kind in "MS" and x.fix and is_han(x.fix)]
            if not sample.mistakes and (words := [x for x in segment(sample.text) if x.pos != "x"]):
                word = rng.choice(words)
                sample = Sample(sample.text[: word.start] + sample.text[word.end :])
                blanks = [Mistake(word.start, word.start, "M", word.text)]
            if blanks := [x for x in blanks if len(x.fix or "") <= BLANKS]:
                yield self._filled(sample.text, rng.choice(blanks), rng)

    def _tagged(self, sample: Sample, pool: Pool, rng: random.Random) -> Row:
        """It returns a row to tag.

        A corpus of only grammar or spelling labels only its own head.
        """
        tokens = self.vocabulary.sentence(sample.text)
        grammar, spelling, characters = ([IGNORE_INDEX] * len(tokens) for _ in range(3))
        # Hiding some characters makes the model read the context, not recall pairs of typos.
        hidden = 0.7 if pool == "spelling" else self.stage.hidden
        hiding = pool != "grammar" and rng.random() < hidden
        if pool != "spelling":
            grammar[1:] = [_TAG_IDS[x] for x in grammar_tags(len(sample.text), sample.mistakes)]
        if pool == "grammar":
            return Row(tokens, grammar, spelling, characters)
        spelling[1:] = [0] * (len(tokens) - 1)
        marked = {at + 1 for x in sample.mistakes for at in range(x.start, x.end)}
        # Without its neighbours, a missing or an extra word cannot be told.
        marked |= {at + 1 for x in sample.mistakes if x.kind != "C" for at in (x.start - 1, x.end)}
        for at in set(range(1, len(tokens) - 1)) - marked:
            if rng.random() < 0.12:
                characters[at] = tokens[at]
                if hiding:
                    tokens[at], spelling[at] = self.vocabulary.mask, IGNORE_INDEX
        for start, _, kind, fix in sample.mistakes:
            if kind == "C" and fix:
                spelling[start + 1], characters[start + 1] = 1, self.vocabulary.ids(fix)[0]
                if fix in PARTICLES:  # CGED calls these selection errors.
                    grammar[start + 1] = IGNORE_INDEX
            elif kind == "S":  # It may be a typo as well.
                spelling[start + 1] = IGNORE_INDEX
        return Row(tokens, grammar, spelling, characters)

    def _filled(self, text: str, mistake: Mistake, rng: random.Random) -> Row:
        fix = (mistake.fix or "").ljust(BLANKS, PADDING)
        begun = rng.random() < 0.35
        tokens = self.vocabulary.blanked(text, mistake.span, fix[:begun])
        ignored = [IGNORE_INDEX] * len(tokens)
        characters, first = ignored.copy(), mistake.start + 1
        characters[first + begun : first + BLANKS] = self.vocabulary.ids(fix[begun:])
        return Row(tokens, ignored, ignored, characters)


def _shuffled_epochs(samples: Sequence[Sample], rng: random.Random) -> Iterator[Sample]:
    """It yields the samples for ever, shuffled anew for each epoch."""
    while True:
        yield from rng.sample(samples, len(samples))


def _batch(rows: Sequence[Row]) -> Batch:
    """It returns the rows as padded tensors. Token 0 is BERT's padding."""
    table = np.full((4, len(rows), max(len(row.tokens) for row in rows)), IGNORE_INDEX, np.int64)
    table[0] = 0
    for index, row in enumerate(rows):
        table[:, index, : len(row.tokens)] = row
    tokens, grammar, spelling, characters = torch.from_numpy(table)
    taught = characters.flatten() != IGNORE_INDEX
    taught[0] = True  # It adds no loss, but keeps the head's input from being empty.
    asked = taught.nonzero()[:, 0]
    return Batch(tokens, grammar, spelling, asked, characters.flatten()[asked])
