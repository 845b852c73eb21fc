"""The Chinese BERT, with its two tagging heads."""

from torch import Tensor, nn

from gec_lsp.engines.bert import BERT, Encoder, Read, Shape
from gec_lsp.engines.chinese.tags import GRAMMAR_TAGS
from gec_lsp.packs.chinese_manifest import BertSizes


class Bert(Encoder):
    def __init__(self, sizes: BertSizes, read: Read, dropout: float = 0.0) -> None:
        shape = Shape(sizes.characters, *(getattr(sizes, name) for name in Shape._fields[1:]))
        super().__init__(shape, BERT, read, dropout)
        self.sizes = sizes
        self.grammar = nn.Linear(sizes.width, len(GRAMMAR_TAGS))
        self.spelling = nn.Linear(sizes.width, 1)

    def forward(self, tokens: Tensor) -> Tensor:
        return self.run(self.embed(tokens), tokens != 0)
