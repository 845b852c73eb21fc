"""The parses of training sentences."""

import random
from collections.abc import Iterable, Sequence
from concurrent.futures import Executor

import torch

from gec_lsp.engines.english.edits.words import Parse
from gec_lsp.engines.english.sggec.parsing import Parser
from gec_lsp.engines.english.sggec.subwords import Reading
from gec_lsp.engines.english.sggec.tensors import Sentences, by_length, parse_features
from gec_lsp.lab.training.english.models import Model
from gec_lsp.lab.training.shared.precision import arithmetic

# How many parses outlast a round. Each takes about a kilobyte.
KEPT = 500_000


class Trees:
    """A sentence's parse is kept, since the parser and what it reads no longer change.

    With a `parser`, the model's own is not used.
    """

    def __init__(self, model: Model, parser: Parser | None = None) -> None:
        self.model, self.parser = model, parser
        self._known: dict[str, Parse] = {}

    def __getitem__(self, reading: Reading) -> Parse:
        return self._known[self._key(reading)]

    def __len__(self) -> int:
        return len(self._known)

    @staticmethod
    def _key(reading: Reading) -> str:
        return " ".join(word.text for word in reading.words)

    def trim(self) -> None:
        """It forgets the newest parses. Corpora are read in cycles, so the oldest return next."""
        while len(self._known) > KEPT:
            self._known.popitem()

    def add(self, readings: Sequence[Reading], words: torch.Tensor, present: torch.Tensor) -> None:
        if any(self._key(reading) not in self._known for reading in readings):
            parses = parse_features(self.model, words, present)
            for reading, parse in zip(readings, parses, strict=True):
                self._known.setdefault(self._key(reading), parse)

    def parse(self, readings: Iterable[Reading], threads: Executor) -> None:
        @torch.no_grad()
        def run(batch: list[Reading]) -> None:
            sentences = Sentences.of(batch).to(self.model.device)
            with arithmetic(self.model):
                words = self.model.read(*sentences)[1]
            self.add(batch, words, sentences.words_present)

        new = {key: x for x in readings if (key := self._key(x)) not in self._known}
        if self.parser:
            self._known |= zip(new, self.parser([x.words for x in new.values()]), strict=True)
            return
        size = 8000 if self.model.device.type == "cuda" else 400
        batches = by_length(new.values(), lambda x: len(x.tokens), size, random.Random(0))
        list(threads.map(run, batches))
