"""Makers of the synthetic typos of native writers, who use a pinyin input method."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from gec_lsp.core.text import Span
from gec_lsp.engines.chinese.confusions import variants
from gec_lsp.engines.chinese.tags import PARTICLES, Mistake
from gec_lsp.engines.chinese.words import Word, is_han, is_word
from gec_lsp.lab.training.chinese.alignment import mistakes_between
from gec_lsp.lab.training.chinese.corruptions import (
    CleanSentence,
    Corruption,
    inserted,
    misspelt,
    transposed,
)
from gec_lsp.lab.training.chinese.error_statistics import WeightedTable

# What a rewritten sentence is apt to keep of its old self, or to lose.
_FUNCTION_WORDS = [*"的的的的的了了是是是在会就都将有被对和也为中个这要用能到"]
_FUNCTION_WORDS += ["可以", "进行", "一个", "需要"]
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
RARE_ERROR_SITES = re.compile(
    "(?<![当本各土场基等内产墓盆湿山陆高领])地(?![区方点址理球图位下面铁形的，。])|(?<![觉记获取值懂使所难])得(?![到出知以奖了])"
    "|它们|[一两这那每几][张件条把台辆只本封棵颗座篇块支双间杯匹架艘幅顶]"
)
# A change that makes the characters around it less likely by less than this may be no mistake.
_MIN_LIKELIHOOD_DROP = 3.0
# Above this log-probability, the two characters after a gap often follow without it.
_FLUENT = -7.5


def _lowers_likelihood(clean: CleanSentence, change: Corruption) -> bool:
    return clean.stats.trigrams.gain(clean.text, change.span, change.text) < -_MIN_LIKELIHOOD_DROP


def _substituted(
    clean: CleanSentence, table: WeightedTable, sites: Sequence[tuple[Span, float]]
) -> Iterator[Corruption]:
    """It yields a misspelling of one site, with a string of the same length from the table."""
    for span in clean.pick([x for x in sites if table.total(x[0].of(clean.text))]):
        right = span.of(clean.text)
        wrong = table.draw(right, clean.rng)
        if len(wrong) == len(right) and (wrong, right) not in variants():
            yield misspelt(span.start, right, wrong)


def _word_sites(clean: CleanSentence, table: WeightedTable) -> list[tuple[Span, float]]:
    """It returns each word's span, weighted by how common its rivals are compared with it."""
    counts = clean.stats.words
    return [
        (x.span, min(1.0, table.total(x.text) / (counts[x.text] + 5) ** 0.6) ** 0.5)
        for x in clean.plain_words
    ]


def _character_sites(clean: CleanSentence) -> list[tuple[Span, float]]:
    counts = clean.stats.characters
    return [
        (Span(at, at + 1), (counts[clean.text[at]] + 500) ** -0.2)
        for word in clean.plain_words
        for at in range(word.start, word.end)
    ]


def _homophone(clean: CleanSentence) -> Iterator[Corruption]:
    table = clean.stats.exact_homophones if clean.rng.random() < 0.8 else clean.stats.homophones
    return _substituted(clean, table, _word_sites(clean, table))


def _character(clean: CleanSentence) -> Iterator[Corruption]:
    table = clean.stats.same_sound if clean.rng.random() < 0.75 else clean.stats.near_sound
    return _substituted(clean, table, _character_sites(clean))


def _shape(clean: CleanSentence) -> Iterator[Corruption]:
    return _substituted(clean, clean.stats.same_shape, _character_sites(clean))


def _habitual(clean: CleanSentence) -> Iterator[Corruption]:
    table = clean.stats.typos
    sites = [(x, y * table.total(x.of(clean.text)) ** 0.5) for x, y in _character_sites(clean)]
    return _substituted(clean, table, sites)


def _listed(clean: CleanSentence) -> Iterator[Corruption]:
    counts = clean.stats.words
    sites = [(x.span, len(x.text) * (counts[x.text] + 50) ** -0.25) for x in clean.plain_words]
    return _substituted(clean, clean.stats.listed, sites)


def _attested(clean: CleanSentence) -> Iterator[Corruption]:
    """It yields a mistake that the corpora have for the same words."""
    known, counts = clean.stats.attested, clean.stats.words
    sites = [
        ((first.start, right), len(known[right]) ** 0.5 / (counts[right] + 30) ** 0.5)
        for at, first in enumerate(clean.words)
        for last in clean.words[at : at + 4]
        if (right := clean.text[first.start : last.end]) in known
    ]
    for start, right in clean.pick(sites):
        wrong = clean.rng.choice(known[right])
        span = Span(start, start + len(right))
        change = Corruption(span, wrong, tuple(mistakes_between(wrong, right)))
        # A word that was extra or missing in one sentence may be optional in another.
        if len(wrong) == len(right) or _lowers_likelihood(clean, change):
            yield change


def _particle(clean: CleanSentence) -> Iterator[Corruption]:
    """It yields a confusion of 的, 地 and 得. Nearly always, 的 is typed for the others."""
    text = clean.text
    endings = [x for x in clean.plain_words if x.text[-1] in PARTICLES and x.pos[0] not in "nsf"]
    for word in clean.pick([(x, 1.0 if x.text[-1] == "的" else 30.0) for x in endings]):
        right = text[word.end - 1]
        if right != "的" or clean.rng.random() < 0.09:
            wrong = clean.rng.choice({"的": "地得", "地": "的的的的得", "得": "的的的的地"}[right])
            yield misspelt(word.end - 1, right, wrong)


def _pronoun(clean: CleanSentence) -> Iterator[Corruption]:
    """It yields 他们 for 它们. The singular 他 may be anyone from the sentence before."""
    for word in clean.pick([(x, 1.0) for x in clean.words if x.text == "它们"]):
        yield misspelt(word.start, "它", "他")


def _mistyped(clean: CleanSentence) -> Iterator[Corruption]:
    """It yields a word that shares one character with the right one, as if picked by initials."""
    sites = [(x.span, 1.0) for x in clean.plain_words if len(x.text) == 2]
    changes = _substituted(clean, clean.stats.sharing_a_character, sites)
    return (x for x in changes if len(x.mistakes) == 1 and _lowers_likelihood(clean, x))


def _miscounted(clean: CleanSentence) -> Iterator[Corruption]:
    stats, lexicon = clean.stats, clean.stats.lexicon
    sites = [(x, 1.0) for x in lexicon.classifier_uses(clean.text, clean.words) if x.classifiers]
    for at, _, fitting in clean.pick([x for x in sites if clean.text[x[0].at] in x[0].classifiers]):
        others = sorted(lexicon.all_classifiers - {*fitting, *"种个些次"})
        if clean.text[at] != "个" or clean.rng.random() < 0.2:
            for other in clean.pick([(x, stats.classifiers[x] ** 0.5) for x in others]):
                yield misspelt(at, clean.text[at], other)


def _repeated(clean: CleanSentence) -> Iterator[Corruption]:
    """It yields a repetition of a word, or of the character at one of its ends."""
    words = [(x, 2.0 if x.pos[0] in "dpcu" else 1.0) for x in clean.plain_words if not x.text[3:]]
    for word in clean.pick(words):
        whole, ends = (
            (word.start, word.text),
            [(x, clean.text[x]) for x in (word.start, word.end - 1)],
        )
        at, extra = whole if clean.rng.random() < 0.7 else clean.rng.choice(ends)
        # Verbs, adjectives and classifiers of one character are doubled on purpose.
        meant = is_word(2 * extra) or (len(word.text) == 1 and word.pos[0] in "vaqm")
        if not meant or extra in "的是在会有要":
            yield inserted(at, extra)


def _leftover(clean: CleanSentence) -> Iterator[Corruption]:
    """It yields a redundant word, such as one that revising moved or replaced but left behind."""
    rng, words, way = clean.rng, clean.plain_words, clean.rng.random()
    sites: list[tuple[Word, str]]
    if way < 0.3:
        pairs = [(x, y) for gap in (1, 2) for x, y in zip(words, words[gap:], strict=False)]
        sites = [(x, y.text) for x, y in pairs if y.pos[0] in "dpvc" and y.start - x.start < 6]
    elif way < 0.5:
        sites = [(x, rng.choice(group)) for x in words for group in _SYNONYMS if x.text in group]
    elif way < 0.55:
        table = clean.stats.sharing_a_character
        sites = [(x, table.draw(x.text, rng)) for x in words if table.total(x.text)]
    elif way < 0.8:  # What people left beside the same word.
        before, after = clean.stats.before, clean.stats.after
        sites = [(x, before.draw(x.text, rng)) for x in words if before.total(x.text)]
        pairs = [(x, y) for x, y in pairwise(words) if x.end == y.start and after.total(x.text)]
        sites += [(y, after.draw(x.text, rng)) for x, y in pairs]
    else:
        sites = [(x, rng.choice(_FUNCTION_WORDS)) for x in words]
    for word, extra in clean.pick([(site, 1.0) for site in sites]):
        if _lowers_likelihood(clean, change := inserted(word.start, extra)):
            yield change


def _dropped(clean: CleanSentence) -> Iterator[Corruption]:
    stats, counts, sites = clean.stats, clean.stats.words, []
    for word in clean.plain_words:
        # As often as people drop it, for each time that they write it.
        rates = [stats.missing[x] / (stats.characters[x] + 2000) ** 0.8 for x in word.text]
        if len(word.text) == 1:
            sites.append((word.start, 90 * rates[0] + (word.text in _FUNCTION_WORDS)))
        for index in range(len(word.text)) if word.text[1:] else ():
            # Many words have a short form, as 可以 has 可.
            if counts[word.text[:index] + word.text[index + 1 :]] < 0.04 * counts[word.text]:
                sites.append((word.start + index, 0.4 + 40 * rates[index]))
    for at in clean.pick(sites):
        span = Span(at, at + 1)
        own, without = stats.trigrams.scores(clean.text, span, [clean.text[at], ""])
        # Without a character to pay for, a text is likelier even where nothing is wrong.
        if without < min(own - 1, _FLUENT):
            yield Corruption(span, "", (Mistake(0, 0, "M", clean.text[at]),))


def _moved(clean: CleanSentence) -> Iterator[Corruption]:
    words, cuts = clean.words, []
    if clean.rng.random() < 0.15:  # Two characters, within a word or across two.
        cuts = [(x.end - 2, x.end - 1, x.end) for x in clean.plain_words if x.text[1:]]
        cuts += [(x.end - 1, x.end, x.end + 1) for x in clean.plain_words[:-1:3]]
    else:
        for match in _ORDERED.finditer("".join(word.pos[0] for word in words)):
            (first, middle), (_, last) = (x for x in match.regs[1:] if x[0] >= 0)
            cuts.append((words[first].start, words[middle].start, words[last - 1].end))
    for start, middle, end in clean.pick(
        [(x, 1.0) for x in cuts if is_han(clean.text[x[0] : x[2]])]
    ):
        change = transposed(clean.text, start, middle, end)
        if not is_word(change.text) and _lowers_likelihood(clean, change):
            yield change


MAKERS = {
    "homophone": _homophone,
    "character": _character,
    "shape": _shape,
    "habitual": _habitual,
    "listed": _listed,
    "remembered": _attested,
    "particle": _particle,
    "pronoun": _pronoun,
    "mistyped": _mistyped,
    "miscounted": _miscounted,
    "repeated": _repeated,
    "leftover": _leftover,
    "dropped": _dropped,
    "moved": _moved,
}
