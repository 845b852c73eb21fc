"""The slips of native writers, who type pinyin and pick from an input method's list."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from gec_lsp.core.text import Span
from gec_lsp.engines.chinese.confusions import variants
from gec_lsp.engines.chinese.tags import PARTICLES, Mistake
from gec_lsp.engines.chinese.words import Word, is_han, is_word
from gec_lsp.lab.training.chinese.alignment import mistakes_between
from gec_lsp.lab.training.chinese.changes import Change, Host, inserted, misspelt
from gec_lsp.lab.training.chinese.habits import Table

# What a rewritten sentence is apt to keep of its old self, or to lose.
_LITTLE_WORDS = [*"的的的的的了了是是是在会就都将有被对和也为中个这要用能到"]
_LITTLE_WORDS += ["可以", "进行", "一个", "需要"]
_SYNONYMS = [
    group.split("/")
    for group in (
        "很/非常/十分/比较/太/更/最/特别 可以/能够/能/会 必须/需要/应该/要 如果/假如/当"
        " 因为/由于 但是/不过/然而 所以/因此 使用/通过/利用/用 大约/大概/约 已经/曾经"
        " 经常/通常/常常 所有/全部/一切 这个/该/这种/此"
        " 和/与/以及 把/将 都/均 只/仅/仅仅 对/对于/关于"
    ).split()
]
# Neighbouring phrases, by the first letters of their parts of speech, that have a fixed order.
_ORDERED = re.compile(
    r"(?=(d?v{1,2})(r|m?q?a?n{1,2})(?:$|[xyu])|(p[rnse]{1,2}f?)(v{1,2}n?)|(d)([va]))"
)
# Few sentences have a place for these slips: 的 for 地 or 得, 他们 for 它们, or a wrong classifier.
RARE_SITES = re.compile(
    "(?<![当本各土场基等内产墓盆湿山陆高领])地(?![区方点址理球图位下面铁形的，。])|(?<![觉记获取值懂使所难])得(?![到出知以奖了])"
    "|它们|[一两这那每几][张件条把台辆只本封棵颗座篇块支双间杯匹架艘幅顶]"
)
# A change that makes the characters around it less likely by less than this may be no mistake.
_TELLING = 3.0


def _is_telling(host: Host, change: Change) -> bool:
    return host.habits.runs.gain(host.text, change.span, change.text) < -_TELLING


def _swapped(host: Host, table: Table, sites: Sequence[tuple[Span, float]]) -> Iterator[Change]:
    """One of the sites, with something of its length from the table in its place."""
    for span in host.pick([x for x in sites if table.total(x[0].of(host.text))]):
        right = span.of(host.text)
        wrong = table.draw(right, host.rng)
        if len(wrong) == len(right) and (wrong, right) not in variants():
            yield misspelt(span.start, right, wrong)


def _word_sites(host: Host, table: Table) -> list[tuple[Span, float]]:
    """A word is the likelier to be lost, the commoner its rivals are beside it."""
    counts = host.habits.words
    return [
        (Span(x.start, x.end), min(1.0, table.total(x.text) / (counts[x.text] + 5) ** 0.6) ** 0.5)
        for x in host.plain_words
    ]


def _character_sites(host: Host) -> list[tuple[Span, float]]:
    counts = host.habits.characters
    return [
        (Span(at, at + 1), (counts[host.text[at]] + 500) ** -0.2)
        for word in host.plain_words
        for at in range(word.start, word.end)
    ]


def _homophone(host: Host) -> Iterator[Change]:
    table = host.habits.typed_alike if host.rng.random() < 0.8 else host.habits.homophones
    return _swapped(host, table, _word_sites(host, table))


def _character(host: Host) -> Iterator[Change]:
    table = host.habits.same_sound if host.rng.random() < 0.75 else host.habits.near_sound
    return _swapped(host, table, _character_sites(host))


def _shape(host: Host) -> Iterator[Change]:
    return _swapped(host, host.habits.same_shape, _character_sites(host))


def _habitual(host: Host) -> Iterator[Change]:
    table = host.habits.typos
    sites = [(x, y * table.total(x.of(host.text)) ** 0.5) for x, y in _character_sites(host)]
    return _swapped(host, table, sites)


def _listed(host: Host) -> Iterator[Change]:
    counts = host.habits.words
    sites = [
        (Span(x.start, x.end), len(x.text) * (counts[x.text] + 50) ** -0.25)
        for x in host.plain_words
    ]
    return _swapped(host, host.habits.listed, sites)


def _remembered(host: Host) -> Iterator[Change]:
    """A slip of the corpora, in another sentence that has the same words."""
    known, counts = host.habits.remembered, host.habits.words
    sites = [
        ((first.start, right), len(known[right]) ** 0.5 / (counts[right] + 30) ** 0.5)
        for at, first in enumerate(host.words)
        for last in host.words[at : at + 4]
        if (right := host.text[first.start : last.end]) in known
    ]
    for start, right in host.pick(sites):
        wrong = host.rng.choice(known[right])
        yield Change(Span(start, start + len(right)), wrong, tuple(mistakes_between(wrong, right)))


def _particle(host: Host) -> Iterator[Change]:
    """Nearly always, it is 的 that is typed for the others."""
    text = host.text
    endings = [x for x in host.plain_words if x.text[-1] in PARTICLES and x.pos[0] not in "nsf"]
    for word in host.pick([(x, 1.0 if x.text[-1] == "的" else 30.0) for x in endings]):
        right = text[word.end - 1]
        if right != "的" or host.rng.random() < 0.09:
            wrong = host.rng.choice({"的": "地得", "地": "的的的的得", "得": "的的的的地"}[right])
            yield misspelt(word.end - 1, right, wrong)


def _pronoun(host: Host) -> Iterator[Change]:
    """Only the plural: 他 alone may be anyone from the sentence before."""
    for word in host.pick([(x, 1.0) for x in host.words if x.text == "它们"]):
        yield misspelt(word.start, "它", "他")


def _mistyped(host: Host) -> Iterator[Change]:
    """A word was picked by its first syllable or by its initials, and shares just a character."""
    sites = [(Span(x.start, x.end), 1.0) for x in host.plain_words if len(x.text) == 2]
    changes = _swapped(host, host.habits.relatives, sites)
    return (x for x in changes if len(x.mistakes) == 1 and _is_telling(host, x))


def _miscounted(host: Host) -> Iterator[Change]:
    habits, lexicon = host.habits, host.habits.lexicon
    sites = [(x, 1.0) for x in lexicon.counted(host.text, host.words) if x.classifiers]
    for at, _, fitting in host.pick([x for x in sites if host.text[x[0].at] in x[0].classifiers]):
        others = sorted(lexicon.all_classifiers - {*fitting, *"种个些次"})
        if host.text[at] != "个" or host.rng.random() < 0.2:
            for other in host.pick([(x, habits.classifiers[x] ** 0.5) for x in others]):
                yield misspelt(at, host.text[at], other)


def _repeated(host: Host) -> Iterator[Change]:
    """A word twice, or the character at one of its ends."""
    words = [(x, 2.0 if x.pos[0] in "dpcu" else 1.0) for x in host.plain_words if not x.text[3:]]
    for word in host.pick(words):
        whole, ends = (
            (word.start, word.text),
            [(x, host.text[x]) for x in (word.start, word.end - 1)],
        )
        at, extra = whole if host.rng.random() < 0.7 else host.rng.choice(ends)
        # Verbs, adjectives and classifiers of one character are doubled on purpose.
        meant = is_word(2 * extra) or (len(word.text) == 1 and word.pos[0] in "vaqm")
        if not meant or extra in "的是在会有要":
            yield inserted(at, extra)


def _leftover(host: Host) -> Iterator[Change]:
    """A word that was moved but not deleted, that was to be replaced, or that is of no use now."""
    rng, words, way = host.rng, host.plain_words, host.rng.random()
    sites: list[tuple[Word, str]]
    if way < 0.3:
        pairs = [(x, y) for gap in (1, 2) for x, y in zip(words, words[gap:], strict=False)]
        sites = [(x, y.text) for x, y in pairs if y.pos[0] in "dpvc" and y.start - x.start < 6]
    elif way < 0.5:
        sites = [(x, rng.choice(group)) for x in words for group in _SYNONYMS if x.text in group]
    elif way < 0.55:
        table = host.habits.relatives
        sites = [(x, table.draw(x.text, rng)) for x in words if table.total(x.text)]
    elif way < 0.8:  # What people left beside the same word.
        before, after = host.habits.before, host.habits.after
        sites = [(x, before.draw(x.text, rng)) for x in words if before.total(x.text)]
        pairs = [(x, y) for x, y in pairwise(words) if x.end == y.start and after.total(x.text)]
        sites += [(y, after.draw(x.text, rng)) for x, y in pairs]
    else:
        sites = [(x, rng.choice(_LITTLE_WORDS)) for x in words]
    for word, extra in host.pick([(site, 1.0) for site in sites]):
        if _is_telling(host, change := inserted(word.start, extra)):
            yield change


def _dropped(host: Host) -> Iterator[Change]:
    habits, counts, sites = host.habits, host.habits.words, []
    for word in host.plain_words:
        # As often as people drop it, for each time that they write it.
        rates = [habits.missing[x] / (habits.characters[x] + 2000) ** 0.8 for x in word.text]
        if len(word.text) == 1:
            sites.append((word.start, 90 * rates[0] + (word.text in _LITTLE_WORDS)))
        for index in range(len(word.text)) if word.text[1:] else ():
            # Many words have a short form, as 可以 has 可.
            if counts[word.text[:index] + word.text[index + 1 :]] < 0.2 * counts[word.text]:
                sites.append((word.start + index, 0.4 + 40 * rates[index]))
    for at in host.pick(sites):
        change = Change(Span(at, at + 1), "", (Mistake(0, 0, "M", host.text[at]),))
        # Without a character to pay for, a text is likelier even where nothing is wrong.
        if host.habits.runs.gain(host.text, change.span, "") < -1:
            yield change


def _moved(host: Host) -> Iterator[Change]:
    words, cuts = host.words, []
    if host.rng.random() < 0.15:  # Two characters, within a word or across two.
        cuts = [(x.end - 2, x.end - 1, x.end) for x in host.plain_words if x.text[1:]]
        cuts += [(x.end - 1, x.end, x.end + 1) for x in host.plain_words[:-1:3]]
    else:
        for match in _ORDERED.finditer("".join(word.pos[0] for word in words)):
            (first, middle), (_, last) = (x for x in match.regs[1:] if x[0] >= 0)
            cuts.append((words[first].start, words[middle].start, words[last - 1].end))
    for start, middle, end in host.pick([(x, 1.0) for x in cuts if is_han(host.text[x[0] : x[2]])]):
        wrong, right = host.text[middle:end] + host.text[start:middle], host.text[start:end]
        change = Change(Span(start, end), wrong, (Mistake(0, len(wrong), "D", right),))
        if not is_word(wrong) and _is_telling(host, change):
            yield change


MAKERS = {
    "homophone": _homophone,
    "character": _character,
    "shape": _shape,
    "habitual": _habitual,
    "listed": _listed,
    "remembered": _remembered,
    "particle": _particle,
    "pronoun": _pronoun,
    "mistyped": _mistyped,
    "miscounted": _miscounted,
    "repeated": _repeated,
    "leftover": _leftover,
    "dropped": _dropped,
    "moved": _moved,
}
