"""The slips that a corpus of real corrections attests, to be made again in other sentences."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from rapidfuzz.distance import OSA, Levenshtein

from gec_lsp.engines.english.edits.words import split_words
from gec_lsp.engines.english.lexicon.spelling import Dictionary
from gec_lsp.lab.corpora.pairs import Pair
from gec_lsp.lab.training.english.sites import Error, Habits, Site

Words = tuple[str, ...]
# Added to a phrase's count, so that one slip in its one use is no habit.
_SMOOTHING = 12
# Few words of a corpus are slips. Without this gain, most sentences would offer none.
_GAIN = 6


def _slips(wrong: Words, right: Words) -> Iterator[tuple[Words, Words, int]]:
    """It yields the right words, the wrong ones, and how often that must be seen to count.

    A slip is held to a neighbour, and a lost word to the next. A word for a like one needs none.
    """
    for tag, start, end, first, last in Levenshtein.opcodes(wrong, right).as_list():
        written, meant = wrong[start:end], right[first:last]
        if tag == "equal" or {*written, *meant} == {"a", "an"}:
            continue
        this, that = " ".join(written), " ".join(meant)
        is_alike = len(that) > 3 and OSA.distance(this, that) <= 3 and this[:-1] != that
        if len(written) == len(meant) == 1 and is_alike:
            yield meant, written, 1 + (that[:-1] == this)  # A lost ending needs more proof.
        for before, after in ((right[first - 1 : first], ()), ((), right[last : last + 1])):
            if after or (before and written):
                yield (*before, *meant, *after), (*before, *written, *after), 2


def learn_habits(pairs: Iterable[Pair], dictionary: Dictionary) -> Habits:
    slips, uses = Counter[tuple[Words, Words, int]](), Counter[Words]()
    for pair in pairs:
        wrong, right = (tuple(x.text.lower() for x in split_words(side)) for side in pair)
        slips.update(_slips(wrong, right))
        uses.update(right[at : at + size] for size in (1, 2) for at in range(len(right) - size + 1))
    habits = defaultdict(list)
    for (right, wrong, least), count in slips.items():
        new = set(wrong) - set(right)
        if (
            count >= least
            and len(right) <= 2
            and all(x.isalpha() and dictionary.knows(x) for x in new)
        ):
            habits[right].append((wrong, _GAIN * count / (uses[right] + _SMOOTHING)))
    return dict(habits)


def habitual(site: Site) -> Iterator[Error]:
    for written in ([site.text()], [site.text(), site.text(1)]):
        as_written = {word.lower(): word for word in written}
        if written[0].isalnum() and (written[-1].isalnum() or written[-1] == ","):
            for wrong, chance in site.habits.get(tuple(x.lower() for x in written), ()):
                if site.rng.random() < chance and wrong[-1:] != ("-",):
                    yield Error(" ".join(as_written.get(x, x) for x in wrong), len(written))
