"""From arc scores to the best well-formed tree (Chu and Liu 1965, Edmonds 1967)."""

import numpy as np
from numpy.typing import NDArray

Scores = NDArray[np.floating]


def best_tree(scores: Scores) -> list[int]:
    """It returns each word's head, given `scores[word, head]`. Only the root heads itself."""
    greedy: list[int] = scores.argmax(1).tolist()
    roots = [word for word, head in enumerate(greedy) if word == head]
    if len(roots) == 1 and not _cycle([-1 if h == w else h for w, h in enumerate(greedy)]):
        return greedy
    count = len(scores)
    graph = np.full((count + 1, count + 1), -np.inf)
    graph[1:, 1:] = scores
    np.fill_diagonal(graph, -np.inf)
    # Every tree pays this once for each root, and no choice of arcs makes up for a second one.
    graph[1:, 0] = scores.diagonal().astype(float) - count * float(np.ptp(scores)) - 1
    return [head - 1 if head else word for word, head in enumerate(_arborescence(graph)[1:])]


def _cycle(heads: list[int]) -> list[int]:
    reached_from = [-1] * len(heads)
    for start in range(len(heads)):
        node, path = start, []
        while node >= 0 and reached_from[node] < 0:
            reached_from[node] = start
            path.append(node)
            node = heads[node]
        if node >= 0 and reached_from[node] == start:
            return path[path.index(node) :]
    return []


def _arborescence(graph: Scores) -> list[int]:
    """It returns the heads of the best tree. Node 0 is the root, and gets the head -1."""
    heads: list[int] = [-1, *graph[1:].argmax(1).tolist()]
    cycle = _cycle(heads)
    if not cycle:
        return heads
    rest = [node for node in range(len(graph)) if node not in cycle]
    entering = graph[np.ix_(cycle, rest)] - graph[cycle].max(1, keepdims=True)
    leaving = graph[np.ix_(rest, cycle)]
    contracted = np.full((len(rest) + 1, len(rest) + 1), -np.inf)
    contracted[:-1, :-1] = graph[np.ix_(rest, rest)]
    contracted[-1, :-1], contracted[:-1, -1] = entering.max(0), leaving.max(1)
    *outside, entry = _arborescence(contracted)
    for index, head in enumerate(outside[1:], 1):
        heads[rest[index]] = rest[head] if head < len(rest) else cycle[leaving[index].argmax()]
    heads[cycle[entering[:, entry].argmax()]] = rest[entry]
    return heads
