"""Normalising a sentence for the models: Simplified, with one character for each token."""

import re
from bisect import bisect_left
from typing import NamedTuple

from gec_lsp.core.text import HAN, STAND_IN, Span
from gec_lsp.engines.chinese.conversion import to_simplified
from gec_lsp.engines.chinese.vocabulary import FOREIGN, NUMBER

_LETTERS = rf"(?:(?!{HAN})[\w{STAND_IN}])+"
_TOKEN = re.compile(
    rf"(?P<foreign>{_LETTERS}(?:[ .'’/+:-]{_LETTERS})*)|(?<={HAN})\s+(?={HAN})|\S",
)
_NUMBER = re.compile(r"[\d .:/-]+")
# Variants that mean the same to a checker. BERT's vocabulary has no curly quotes.
_SAME = str.maketrans("妳牠“”‘’,;:?!()—…", "你它「」『』，；：？！（）─⋯")
_UNENCODABLE = re.compile("[\0\ud800-\udfff]")


class Normalised(NamedTuple):
    """A run of Latin words, digits or stand-ins is one token, as is a space between Han."""

    text: str
    spans: list[Span]  # Of each token, in the sentence.

    def in_sentence(self, span: Span) -> Span:
        """It returns the tokens' span in the sentence. A gap lies before the next token, if any."""
        if span.start < span.end:
            return Span(self.spans[span.start].start, self.spans[span.end - 1].end)
        gap = self.spans[span.start].start if span.start < len(self.spans) else self.spans[-1].end
        return Span(gap, gap)

    def token_at(self, offset: int) -> int:
        """It returns the index of the first token that starts at or after the offset."""
        return bisect_left(self.spans, (offset, 0))


def normalise(sentence: str) -> Normalised:
    tokens, spans = [], []
    for match in _TOKEN.finditer(to_simplified(_UNENCODABLE.sub(STAND_IN, sentence))):
        if match["foreign"]:
            tokens.append(NUMBER if _NUMBER.fullmatch(match[0]) else FOREIGN)
        else:
            tokens.append("，" if match[0].isspace() else match[0].translate(_SAME))
        spans.append(Span(*match.span()))
    return Normalised("".join(tokens), spans)
