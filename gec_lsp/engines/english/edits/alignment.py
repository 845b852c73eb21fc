"""Which words of a sentence became which words of its correction."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Indel, Levenshtein, MatchingBlock

from gec_lsp.core.text import Span
from gec_lsp.engines.english.edits.words import Parse, Word, space_before


class Parsed(NamedTuple):
    words: Sequence[Word]
    parse: Parse

    def texts(self, indices: range) -> list[str]:
        return [self.words[index].text for index in indices]

    def lower(self, indices: range) -> list[str]:
        return [text.lower() for text in self.texts(indices)]

    def pos(self, indices: range) -> set[str]:
        return {self.parse.pos(index) for index in indices}

    def dependents(self, head: int, *relations: str) -> list[int]:
        """It returns them in order. A relation includes its subtypes, such as "nsubj:pass"."""
        return [
            index
            for index, relation in enumerate(self.parse.relations)
            if self.parse.heads[index] == head != index
            and (relation in relations or relation.partition(":")[0] in relations)
        ]

    def written(self, indices: range) -> str:
        """It returns the words as text, each with the space before it if it has one."""
        return "".join(" " * space_before(self.words, i) + self.words[i].text for i in indices)


class Change(NamedTuple):
    """Ranges of words. A word owns the space before it, so changes can be applied in any subset."""

    source: range
    target: range

    def through(self, later: "Change") -> "Change":
        return Change(
            range(self.source.start, later.source.stop), range(self.target.start, later.target.stop)
        )

    def in_text(self, words: Sequence[Word], target: Parsed) -> tuple[Span, str]:
        """It returns the span of the text to replace, and its replacement, less a kept space."""
        first, stop = self.source.start, self.source.stop
        start = words[first - 1].end if first else words[0].start
        end = words[stop - 1].end if self.source else start
        replacement = target.written(self.target)
        if self.source and replacement.startswith(" ") and space_before(words, first):
            return Span(words[first].start, end), replacement[1:]
        return Span(start, end), replacement


def align(source: Parsed, target: Parsed) -> list[Change]:
    """It returns the one-word changes, in order. A word whose spacing differs has changed."""
    these, those = (side.texts(range(len(side.words))) for side in (source, target))
    changes: list[Change] = []
    i = j = 0
    for block in _matches(these, those):
        changes += _pair_up(source, target, range(i, block.a), range(j, block.b))
        i, j = block.a + block.size, block.b + block.size
        for a, b in zip(range(block.a, i), range(block.b, j), strict=True):
            if space_before(source.words, a) != space_before(target.words, b):
                changes.append(Change(range(a, a + 1), range(b, b + 1)))
    return changes


def _matches(these: Sequence[str], those: Sequence[str]) -> list[MatchingBlock]:
    """It returns the most words in common. Of as many, ", so" to "; so," keeps "so", not ","."""
    ways = (x.opcodes(these, those).as_matching_blocks() for x in (Indel, Levenshtein))

    def kept(blocks: list[MatchingBlock]) -> tuple[int, int]:
        words = [word for x in blocks for word in these[x.a : x.a + x.size]]
        return len(words), sum(word[0].isalnum() for word in words)

    best: list[MatchingBlock] = max(ways, key=kept)
    return best


def _pair_up(source: Parsed, target: Parsed, these: range, those: range) -> Iterator[Change]:
    """It yields the cheapest changes for a stretch with no word in common. Like words pair up."""

    def substitution(i: int, j: int) -> float:
        this, that = source.words[i].text.lower(), target.words[j].text.lower()
        if this[0].isalnum() != that[0].isalnum():
            return 2.1
        return Indel.normalized_distance(this, that) + 0.7 * (
            source.parse.pos(i) != target.parse.pos(j)
        )

    # From each pair of positions: the cost of the rest, and the positions to go to next.
    best = {(these.stop, those.stop): (0.0, these.stop, those.stop)}
    for i in range(these.stop, these.start - 1, -1):
        for j in range(those.stop, those.start - 1, -1):
            moves = [(1.0, i + 1, j), (1.0, i, j + 1)]
            if i in these and j in those:
                moves.append((substitution(i, j), i + 1, j + 1))
            if options := [(cost + best[a, b][0], a, b) for cost, a, b in moves if (a, b) in best]:
                best[i, j] = min(options)
    i, j = these.start, those.start
    while i in these or j in those:
        _, a, b = best[i, j]
        yield Change(range(i, a), range(j, b))
        i, j = a, b
