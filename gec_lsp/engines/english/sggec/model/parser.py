"""A biaffine dependency parser and tagger (Dozat and Manning 2017) on the lower encoder layers."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from gec_lsp.engines.attention import MASKED
from gec_lsp.engines.english.sggec.positions import ARC_REACH, arc_distances
from gec_lsp.packs.architecture import Architecture


class ParserScores(NamedTuple):
    tags: Tensor  # batch, word, tag
    arcs: Tensor  # batch, word, head; a word that is its own head is the root
    as_dependent: Tensor  # batch, word, relation, feature
    as_head: Tensor  # batch, word, feature

    def relations(self, heads: Tensor) -> Tensor:
        """It returns the score of each relation on the arc from each word to its given head."""
        chosen = self.as_head.take_along_dim(heads[..., None], 1)
        return (self.as_dependent @ chosen[..., None]).squeeze(-1)


class ParserEmbedding(nn.Module):
    """What the parser reads where there is no pretrained encoder."""

    # The table is stored small, so that it learns fast and an unseen subword stays near zero.
    GAIN = 20.0

    def __init__(self, sizes: Architecture) -> None:
        super().__init__()
        self.table = nn.Parameter(torch.randn(sizes.vocabulary, sizes.width) / 100)

    def forward(self, source: Tensor) -> Tensor:
        vectors = functional.embedding(source, self.table) * self.GAIN
        return functional.dropout1d(vectors, 0.1, self.training)  # Whole subwords.


class Parser(nn.Module):
    def __init__(self, sizes: Architecture) -> None:
        super().__init__()
        width, label_width = sizes.parser_width, sizes.parser_width // 4
        self.dropout = nn.Dropout(0.2)
        self.narrow = nn.Linear(sizes.width, 2 * width)
        self.context = nn.LSTM(2 * width, width, batch_first=True, bidirectional=True)
        self.tags = nn.Linear(2 * width, len(sizes.tags))
        self.arc_dependent, self.arc_head = (nn.Linear(2 * width, width) for _ in range(2))
        self.label_dependent, self.label_head = (
            nn.Linear(2 * width, label_width) for _ in range(2)
        )
        # With their biases, these two are the biaffine forms.
        self.arc = nn.Linear(width, width)
        self.label = nn.Linear(label_width, len(sizes.relations) * label_width)
        self.distance = nn.Parameter(torch.zeros(2 * ARC_REACH + 1))
        self.embedding = ParserEmbedding(sizes) if sizes.from_scratch else None

    def forward(self, words: Tensor, present: Tensor) -> ParserScores:
        narrowed = self.dropout(self.narrow(self.dropout(words)).relu())
        packed = pack_padded_sequence(
            narrowed, present.sum(1).cpu(), batch_first=True, enforce_sorted=False
        )
        context, _ = pad_packed_sequence(self.context(packed)[0], batch_first=True)
        states = self.dropout(narrowed + context)
        arcs = self.arc(self.arc_dependent(states).relu()) @ self.arc_head(states).relu().mT
        arcs = arcs + self.distance[torch.as_tensor(arc_distances(words.shape[1]))]
        as_head = self.label_head(states).relu()
        as_dependent = self.label(self.label_dependent(states).relu())
        return ParserScores(
            self.tags(states),
            arcs.masked_fill(~present[:, None, :], MASKED),
            as_dependent.unflatten(-1, (-1, as_head.shape[-1])),
            as_head,
        )
