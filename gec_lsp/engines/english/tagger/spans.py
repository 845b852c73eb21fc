"""Where the decoder stands in the source, as numbers that both runtimes take."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gec_lsp.core.text import Span
from gec_lsp.engines.english.sggec.subwords import Reading
from gec_lsp.engines.english.tagger.subwords import START

# The most subwords that the decoder writes for a span, with the end.
LONGEST = 10
# It tells apart so many subwords on either side of the span.
_REACH = 3
PLACES = LONGEST + 2 * _REACH


class Prefix(NamedTuple):
    """What is written so far in place of the subwords `span`, which may be none."""

    span: Span
    written: Sequence[int]


class DecoderInputs(NamedTuple):
    """Each has a row for each prefix."""

    previous: NDArray[np.int64]  # The token before each position of the output.
    aligned: NDArray[np.int64]  # The source's token that each position would copy, in order.
    places: NDArray[np.int64]  # Where each token of the source lies in relation to the span.


def decoder_inputs(prefixes: Sequence[Prefix], source_length: int) -> DecoderInputs:
    steps, tokens = np.arange(1 + max(len(x.written) for x in prefixes)), np.arange(source_length)
    previous = np.full((len(prefixes), len(steps)), START, np.int64)
    for row, prefix in zip(previous, prefixes, strict=True):
        row[1 : 1 + len(prefix.written)] = prefix.written
    start, end = np.array([x.span for x in prefixes], np.int64).T[..., None]
    inside = _REACH + np.clip(tokens - start, -_REACH, LONGEST - 1)
    after = _REACH + LONGEST + np.minimum(tokens - end, _REACH - 1)
    aligned = np.minimum(start + steps, end)
    return DecoderInputs(previous, aligned, np.where(tokens < end, inside, after))


def subwords_of(reading: Reading, words: range) -> Span:
    """It returns the span of the words' subwords. With no words, it is empty, at their start."""
    start = reading.pieces[words.start].start
    return Span(start, reading.pieces[words[-1]].end if words else start)
