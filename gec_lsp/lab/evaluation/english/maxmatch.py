"""MaxMatch, the M2 score of CoNLL-2014 (Dahlmeier and Ng 2012), with its official settings.

The cheapest alignments of a sentence and its correction form a lattice. A run of its steps may be
read as one edit, and the reading that counts is the one that agrees most with the annotator.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from gec_lsp.lab.corpora.m2 import Annotation, Judgements
from gec_lsp.lab.evaluation.english.errant_scores import Score

# The most words that one edit may leave as they are.
MOST_UNCHANGED = 2
_NO_EDIT = -1

# So many tokens of the source, and so many of the correction, lie before it.
Node = tuple[int, int]
# Each node's next ones, and whether the step there keeps a word.
Lattice = dict[Node, dict[Node, bool]]


def _lattice(source: Sequence[str], corrected: Sequence[str]) -> Lattice:
    """It returns every step of a cheapest alignment, whether a substitution costs 1 or 2."""
    end = len(source), len(corrected)
    lattice: Lattice = defaultdict(dict, {end: {}})
    for substitution in (1, 2):
        costs = [list(range(len(corrected) + 1))]
        for i, old in enumerate(source, 1):
            above, row = costs[-1], [i]
            for j, new in enumerate(corrected):
                row.append(
                    min(above[j] + substitution * (old != new), above[j + 1] + 1, row[j] + 1)
                )
            costs.append(row)
        waiting = {end}
        while waiting:
            waiting.remove(node := max(waiting))
            i, j = node
            for a, b in ((i - 1, j - 1), (i - 1, j), (i, j - 1)):
                if min(a, b) < 0:
                    continue
                diagonal = a < i and b < j
                kept = diagonal and source[a] == corrected[b]
                if costs[a][b] + (substitution * (not kept) if diagonal else 1) == costs[i][j]:
                    lattice[a, b][node] = kept
                    waiting.add((a, b))
    return dict(sorted(lattice.items()))


def _is_one_edit(lattice: Lattice, start: Node, end: Node) -> bool:
    reached = {(start, 0)}
    while reached and all(node != end for node, _ in reached):
        reached = {
            (after, unchanged + kept)
            for node, unchanged in reached
            for after, kept in lattice[node].items()
            if after[0] <= end[0] and after[1] <= end[1] and unchanged + kept <= MOST_UNCHANGED
        }
    return bool(reached)


def _matches(
    lattice: Lattice, source: Sequence[str], corrected: Sequence[str], edit: Annotation
) -> Iterator[tuple[Node, Node]]:
    """It yields the runs of steps that make the annotator's edit."""
    for alternative in edit.correction.split("||"):
        words = [] if alternative == "-NONE-" else alternative.split()
        if words == list(source[edit.start : edit.end]):
            continue
        for j in range(len(corrected) + 1):
            start, end = (edit.start, j), (edit.end, j + len(words))
            if (
                start in lattice
                and list(corrected[j : end[1]]) == words
                and _is_one_edit(lattice, start, end)
            ):
                yield start, end


def _best_reading(
    lattice: Lattice, source: Sequence[str], corrected: Sequence[str], gold: Sequence[Annotation]
) -> Score:
    """It returns the best counts: most right edits, then fewest other steps, then fewest wrong."""
    matches = defaultdict(list)
    for number, edit in enumerate(gold):
        for start, end in _matches(lattice, source, corrected, edit):
            matches[start].append((number, end))
    # A state is how many words the wrong edit in progress has kept, and the first of the
    # annotator's edits that is still to be had. Its cost is (-right, steps, wrong).
    best: dict[Node, dict[tuple[int, int], tuple[int, int, int]]] = defaultdict(dict)
    best[0, 0][_NO_EDIT, 0] = 0, 0, 0

    def offer(node: Node, state: tuple[int, int], cost: tuple[int, int, int]) -> None:
        best[node][state] = min(best[node].get(state, cost), cost)

    for node, steps_on in lattice.items():
        for (unchanged, unused), (gain, steps, wrong) in best[node].items():
            for number, end in matches[node]:
                if number >= unused:
                    offer(end, (_NO_EDIT, number + 1), (gain - 1, steps, wrong))
            for after, kept in steps_on.items():
                offer(
                    after, (_NO_EDIT if kept else 0, unused), (gain, steps + 1, wrong + (not kept))
                )
                if unchanged != _NO_EDIT and unchanged + kept <= MOST_UNCHANGED:
                    offer(after, (unchanged + kept, unused), (gain, steps + 1, wrong))
    gain, _, wrong = min(best[len(source), len(corrected)].values())
    return Score(-gain, wrong, len(gold) + gain)


def _rank(score: Score) -> tuple[float, int, float]:
    """It returns F0.5, as a single division so that equal scores tie, and then the tie-breaks."""
    size = 5 * score.right + 4 * score.wrong + score.missed
    return 5 * score.right / size if size else 1.0, score.right, -size


def max_match(sentences: Sequence[Judgements], outputs: Iterable[Sequence[str]]) -> list[Score]:
    """It returns each sentence's counts, against the annotator with the best F0.5 so far."""
    counts, total = [], Score()
    for (source, annotators), corrected in zip(sentences, outputs, strict=True):
        if list(corrected) == source:
            options = [Score(missed=len(gold)) for gold in annotators]
        else:
            lattice = _lattice(source, corrected)
            options = [_best_reading(lattice, source, corrected, gold) for gold in annotators]
        counts.append(max(options, key=lambda option: _rank(total + option)))
        total += counts[-1]
    return counts
