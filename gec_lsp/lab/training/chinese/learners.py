"""The mistakes that learners of Chinese make."""

from collections.abc import Iterator

from gec_lsp.core.text import Span
from gec_lsp.engines.chinese.tags import PARTICLES, Mistake
from gec_lsp.engines.chinese.words import is_han
from gec_lsp.lab.training.chinese.changes import Change, Host, inserted, misspelt, replaced
from gec_lsp.lab.training.chinese.habits import Table, shape

_PRONOUNS = "他她它"  # One sentence cannot tell which is meant.


def _missing(host: Host) -> Iterator[Change]:
    habits, parts = host.habits, []
    for word in host.plain_words:
        rate = habits.rate(habits.missing[word.text], word.text) ** 0.7
        parts.append((Span(word.start, word.end), rate + 0.005))
        # jieba joins a function word to its neighbour, as in 一个 and 很多.
        for at in {word.start, word.end - 1} if len(word.text) > 1 else ():
            character = host.text[at]
            rate = habits.missing[character] / (habits.characters[character] + 300)
            parts.append((Span(at, at + 1), rate))
    for span in host.pick(parts):
        yield Change(span, "", (Mistake(0, 0, "M", span.of(host.text)),))


def _redundant(host: Host) -> Iterator[Change]:
    habits = host.habits
    sites = [
        ((table, word.text, at), habits.rate(table.total(word.text), word.text))
        for word in host.plain_words
        for table, at in ((habits.after, word.end), (habits.before, word.start))
    ]
    for table, neighbour, at in host.pick(sites):
        yield inserted(at, table.draw(neighbour, host.rng))


def _doubled(host: Host) -> Iterator[Change]:
    """What revising leaves behind: a word twice, or next to the one that it was to replace."""
    selection, rng = host.habits.selection, host.rng
    # Verbs, adjectives and classifiers are doubled on purpose.
    words = [(x, 3.0 if x.pos[0] in "dpcuz" else 1.0) for x in host.plain_words if not x.text[2:]]
    for word in host.pick(words):
        if selection.total(word.text) and rng.random() < 0.7:
            other = selection.draw(word.text, rng)
            # Deleting either would do. The shorter is the one that is marked.
            if len(other) <= len(word.text):
                yield inserted(word.start, other)
            else:
                redundant = Mistake(0, len(word.text), "R", "")
                yield Change(Span(word.start, word.end), word.text + other, (redundant,))
        elif word.pos[0] not in "vaqm":
            yield inserted(word.start, word.text)


def _selection(host: Host) -> Iterator[Change]:
    habits = host.habits
    table = habits.selection if host.rng.random() < 0.75 else habits.relatives
    sites = [
        (word, habits.rate(table.total(word.text), word.text) ** 0.5) for word in host.plain_words
    ]
    if table is habits.relatives:
        sites = [(word, float(weight > 0)) for word, weight in sites]
    for word in host.pick(sites):
        yield replaced(word.start, word.text, table.draw(word.text, host.rng))


def _classifier(host: Host) -> Iterator[Change]:
    lexicon = host.habits.lexicon
    sites = [(x, 1.0) for x in lexicon.counted(host.text, host.words) if x.classifiers]
    for at, _, fitting in host.pick(sites):
        # Nearly any noun can be counted in kinds and in pieces.
        others = sorted(lexicon.all_classifiers - {host.text[at], *fitting, *"种个"})
        for other in host.pick([(x, host.habits.classifiers[x] ** 0.5) for x in others]):
            yield replaced(at, host.text[at], other)


def _disorder(host: Host) -> Iterator[Change]:
    words, rng, sites = host.words, host.rng, []
    if rng.random() < 0.1:  # Two characters typed in the wrong order.
        for word in host.pick([(x, 1.0) for x in host.plain_words if len(x.text) == 2]):
            if not host.habits.words[word.text[::-1]]:
                yield Change(Span(*word[:2]), word.text[::-1], (Mistake(0, 2, "D", word.text),))
        return
    for _ in range(30):
        cut = rng.randrange(len(words))
        first, second = (
            words[max(cut - rng.choice((1, 1, 2, 2, 3, 4)), 0) : cut],
            words[cut : cut + rng.choice((1, 1, 2, 2, 3, 4))],
        )
        if first and is_han(host.text[first[0].start : second[-1].end]):
            weight = host.habits.swapped[shape(first, second)] ** 0.7 + 0.15
            sites.append(((first[0].start, second[0].start, second[-1].end), weight))
    for start, middle, end in host.pick(sites):
        wrong, right = host.text[middle:end] + host.text[start:middle], host.text[start:end]
        yield Change(Span(start, end), wrong, (Mistake(0, len(wrong), "D", right),))


def _spelling(host: Host) -> Iterator[Change]:
    habits, rng, words = host.habits, host.rng, host.plain_words
    places = [at for x in words for at in range(x.start, x.end) if host.text[at] not in _PRONOUNS]
    way = rng.random()
    if way < 0.1:
        particles = [(at, 1.0 if host.text[at] == "的" else 12.0) for at in places]
        for at in host.pick([x for x in particles if host.text[x[0]] in PARTICLES]):
            wrong = rng.choice({"的": "地得", "地": "的的的得", "得": "的的的地"}[host.text[at]])
            yield misspelt(at, host.text[at], wrong)
    elif way < 0.25:  # The wrong word from a pinyin keyboard's list.
        for word in host.pick([(x, float(habits.homophones.total(x.text) > 0)) for x in words]):
            yield misspelt(word.start, word.text, habits.homophones.draw(word.text, rng))
    else:
        tables: list[Table] = [habits.typos, habits.same_sound, habits.near_sound]
        table = rng.choices([*tables, habits.same_shape], [30, 42, 14, 14])[0]
        # Rarer characters are got wrong more often.
        sites = [
            (at, (habits.characters[host.text[at]] + 200) ** -0.25)
            for at in places
            if table.total(host.text[at])
        ]
        for at in host.pick(sites):
            yield misspelt(at, host.text[at], table.draw(host.text[at], rng))


MAKERS = {
    "missing": _missing,
    "redundant": _redundant,
    "doubled": _doubled,
    "selection": _selection,
    "classifier": _classifier,
    "disorder": _disorder,
    "spelling": _spelling,
}
