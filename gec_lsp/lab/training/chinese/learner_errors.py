"""Makers of the synthetic mistakes that imitate learners of Chinese."""

from collections.abc import Iterator

from gec_lsp.core.text import Span
from gec_lsp.engines.chinese.tags import PARTICLES, Mistake
from gec_lsp.engines.chinese.words import is_han
from gec_lsp.lab.training.chinese.corruptions import (
    CleanSentence,
    Corruption,
    inserted,
    misspelt,
    replaced,
    transposed,
)
from gec_lsp.lab.training.chinese.error_statistics import WeightedTable, phrase_pattern

_PRONOUNS = "他她它"  # One sentence cannot tell which is meant.


def _missing(clean: CleanSentence) -> Iterator[Corruption]:
    stats, parts = clean.stats, []
    for word in clean.plain_words:
        rate = stats.rate(stats.missing[word.text], word.text) ** 0.7
        parts.append((word.span, rate + 0.005))
        # jieba joins a function word to its neighbour, as in 一个 and 很多.
        for at in {word.start, word.end - 1} if len(word.text) > 1 else ():
            character = clean.text[at]
            rate = stats.missing[character] / (stats.characters[character] + 300)
            parts.append((Span(at, at + 1), rate))
    for span in clean.pick(parts):
        yield Corruption(span, "", (Mistake(0, 0, "M", span.of(clean.text)),))


def _redundant(clean: CleanSentence) -> Iterator[Corruption]:
    stats = clean.stats
    sites = [
        ((table, word.text, at), stats.rate(table.total(word.text), word.text))
        for word in clean.plain_words
        for table, at in ((stats.after, word.end), (stats.before, word.start))
    ]
    for table, neighbour, at in clean.pick(sites):
        yield inserted(at, table.draw(neighbour, clean.rng))


def _doubled(clean: CleanSentence) -> Iterator[Corruption]:
    """It yields a word written twice, or beside the one that it was to replace."""
    selection, rng = clean.stats.selection, clean.rng
    # Verbs, adjectives and classifiers are doubled on purpose.
    words = [(x, 3.0 if x.pos[0] in "dpcuz" else 1.0) for x in clean.plain_words if not x.text[2:]]
    for word in clean.pick(words):
        if selection.total(word.text) and rng.random() < 0.7:
            other = selection.draw(word.text, rng)
            # Deleting either would do. The shorter is the one that is marked.
            if len(other) <= len(word.text):
                yield inserted(word.start, other)
            else:
                redundant = Mistake(0, len(word.text), "R", "")
                yield Corruption(word.span, word.text + other, (redundant,))
        elif word.pos[0] not in "vaqm":
            yield inserted(word.start, word.text)


def _selection(clean: CleanSentence) -> Iterator[Corruption]:
    stats = clean.stats
    table = stats.selection if clean.rng.random() < 0.75 else stats.sharing_a_character
    sites = [
        (word, stats.rate(table.total(word.text), word.text) ** 0.5) for word in clean.plain_words
    ]
    if table is stats.sharing_a_character:
        sites = [(word, float(weight > 0)) for word, weight in sites]
    for word in clean.pick(sites):
        yield replaced(word.start, word.text, table.draw(word.text, clean.rng))


def _classifier(clean: CleanSentence) -> Iterator[Corruption]:
    lexicon = clean.stats.lexicon
    sites = [(x, 1.0) for x in lexicon.classifier_uses(clean.text, clean.words) if x.classifiers]
    for at, _, fitting in clean.pick(sites):
        # Nearly any noun can be counted in kinds and in pieces.
        others = sorted(lexicon.all_classifiers - {clean.text[at], *fitting, *"种个"})
        for other in clean.pick([(x, clean.stats.classifiers[x] ** 0.5) for x in others]):
            yield replaced(at, clean.text[at], other)


def _disorder(clean: CleanSentence) -> Iterator[Corruption]:
    words, rng, sites = clean.words, clean.rng, []
    if rng.random() < 0.1:  # Two characters typed in the wrong order.
        for word in clean.pick([(x, 1.0) for x in clean.plain_words if len(x.text) == 2]):
            if not clean.stats.words[word.text[::-1]]:
                yield Corruption(word.span, word.text[::-1], (Mistake(0, 2, "D", word.text),))
        return
    for _ in range(30):
        cut = rng.randrange(len(words))
        first, second = (
            words[max(cut - rng.choice((1, 1, 2, 2, 3, 4)), 0) : cut],
            words[cut : cut + rng.choice((1, 1, 2, 2, 3, 4))],
        )
        if first and is_han(clean.text[first[0].start : second[-1].end]):
            weight = clean.stats.swapped[phrase_pattern(first, second)] ** 0.7 + 0.15
            sites.append(((first[0].start, second[0].start, second[-1].end), weight))
    for start, middle, end in clean.pick(sites):
        yield transposed(clean.text, start, middle, end)


def _spelling(clean: CleanSentence) -> Iterator[Corruption]:
    stats, rng, words = clean.stats, clean.rng, clean.plain_words
    places = [at for x in words for at in range(x.start, x.end) if clean.text[at] not in _PRONOUNS]
    way = rng.random()
    if way < 0.1:
        particles = [(at, 1.0 if clean.text[at] == "的" else 12.0) for at in places]
        for at in clean.pick([x for x in particles if clean.text[x[0]] in PARTICLES]):
            wrong = rng.choice({"的": "地得", "地": "的的的得", "得": "的的的地"}[clean.text[at]])
            yield misspelt(at, clean.text[at], wrong)
    elif way < 0.25:  # The wrong word from a pinyin keyboard's list.
        for word in clean.pick([(x, float(stats.homophones.total(x.text) > 0)) for x in words]):
            yield misspelt(word.start, word.text, stats.homophones.draw(word.text, rng))
    else:
        tables: list[WeightedTable] = [stats.typos, stats.same_sound, stats.near_sound]
        table = rng.choices([*tables, stats.same_shape], [30, 42, 14, 14])[0]
        # Rarer characters are got wrong more often.
        sites = [
            (at, (stats.characters[clean.text[at]] + 200) ** -0.25)
            for at in places
            if table.total(clean.text[at])
        ]
        for at in clean.pick(sites):
            yield misspelt(at, clean.text[at], table.draw(clean.text[at], rng))


MAKERS = {
    "missing": _missing,
    "redundant": _redundant,
    "doubled": _doubled,
    "selection": _selection,
    "classifier": _classifier,
    "disorder": _disorder,
    "spelling": _spelling,
}
