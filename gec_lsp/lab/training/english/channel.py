"""Fitting the weights of the spelling channel, on real typos and on the terms of edited prose."""

import re
from collections.abc import Iterable, Iterator

import numpy as np
from scipy.optimize import minimize

from gec_lsp.engines.english.edits.words import split_words
from gec_lsp.engines.english.lexicon.channel import Features, as_term, as_typo, is_unknown, options
from gec_lsp.engines.english.lexicon.spelling import Dictionary
from gec_lsp.lab.corpora.fixes import Fix
from gec_lsp.lab.corpora.prose import with_stand_ins

RIDGE = 0.5
_LETTERS = re.compile("[A-Za-z']+")
# The features of each thing that could be chosen, with the right one first.
Choice = list[Features]


def choices(fixes: Iterable[Fix], prose: Iterable[str], dictionary: Dictionary) -> Iterator[Choice]:
    """It yields a choice for each new word. A listed misspelling teaches only which is meant."""
    seen: set[str] = set()
    for source, target in [*((x.source, x.target) for x in fixes), *((x, x) for x in prose)]:
        if seen.issuperset(_LETTERS.findall(source)):
            continue
        words = split_words(with_stand_ins(source).replace("’", "'"))
        for index, (text, _, _) in enumerate(words):
            if text in seen or not is_unknown(text, dictionary):
                continue
            word, kept = text.lower(), as_term(words, index, dictionary)
            found = {x: as_typo(word, x, dictionary) for x in options(word, dictionary)}
            rest = [] if dictionary.is_misspelling(word) else [kept]
            if source == target:
                yield [*rest, *found.values()] if rest else []
            for option in found if source != target else ():
                if source.lower().replace(word, option) == target.lower():
                    yield [found[option], *(x for y, x in found.items() if y != option), *rest]
        seen.update(_LETTERS.findall(source))


def fit(examples: Iterable[Choice]) -> dict[str, float]:
    """It returns the weights of a conditional logit."""
    groups = [group for group in examples if len(group) > 1]
    names = sorted({name for group in groups for row in group for name in row})
    rows = np.array([[row.get(x, 0) for x in names] for group in groups for row in group], float)
    sizes = [len(group) for group in groups]
    firsts = np.cumsum([0, *sizes[:-1]])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = rows @ weights
        totals = np.logaddexp.reduceat(scores, firsts)
        chances = np.exp(scores - totals.repeat(sizes))
        value = totals.sum() - scores[firsts].sum() + RIDGE * weights @ weights / 2
        return value, chances @ rows - rows[firsts].sum(0) + RIDGE * weights

    weights = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return {name: round(float(x), 2) for name, x in zip(names, weights, strict=True)}
