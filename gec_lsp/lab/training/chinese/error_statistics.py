"""Statistics of the mistakes that people make, counted in the training corpora."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, product

from gec_lsp.core.text import Span
from gec_lsp.engines.chinese.confusions import confusable, misspellings
from gec_lsp.engines.chinese.lexicon import Lexicon, fuzzy_pinyin
from gec_lsp.engines.chinese.tags import Mistake, corrected
from gec_lsp.engines.chinese.usage import TrigramModel
from gec_lsp.engines.chinese.words import Word, is_han, segment
from gec_lsp.lab.training.chinese.samples import Sample, adjacent_groups

# Added to a word's count, so that one slip with a rare word is no habit.
_SMOOTHING = 30


class WeightedTable:
    """For each key, strings to draw by their weight."""

    def __init__(self, weights: Mapping[str, Mapping[str, float]]) -> None:
        self._rows = {
            key: (list(row), list(accumulate(row.values()))) for key, row in weights.items() if row
        }

    def total(self, key: str) -> float:
        return self._rows[key][1][-1] if key in self._rows else 0.0

    def draw(self, key: str, rng: random.Random) -> str:
        options, weights = self._rows[key]
        return rng.choices(options, cum_weights=weights)[0]


def phrase_pattern(first: Sequence[Word], second: Sequence[Word]) -> str:
    """It returns a key of two adjacent phrases' lengths and edge parts of speech."""
    return f"{first[0].pos} {first[-1].pos} {len(first)}|{second[0].pos} {len(second)}"


def _phrase_pairs(sample: Sample) -> Iterator[tuple[str, str]]:
    """It yields the words around each slip, as they were meant and as they were written."""
    for group in adjacent_groups(sample.mistakes):
        if right := corrected(sample.text, group):
            growth, is_swap = len(right) - len(sample.text), group[0].kind == "C"
            start, end = group[0].start, group[-1].end + growth
            # A wrong character needs only its word, unless that is all of it.
            around = Span(start, end) if is_swap else Span(start - 1, end + 1)
            words = [x for x in segment(right) if around.overlaps(x.span)]
            if words:
                first, last = words[0].start, words[-1].end
                if last - first < 2 + (not is_swap):
                    first, last = max(first - 1, 0), min(last + 1, len(right))
                yield right[first:last], sample.text[first : last - growth]


class ErrorStatistics:
    def __init__(
        self,
        mistaken: Iterable[Sample],
        correct: Sequence[Sample],
        lexicon: Lexicon,
        shapes: Mapping[str, str],
        terms: Sequence[str] = (),
    ) -> None:
        self.lexicon, self.terms, self._correct = lexicon, terms, correct
        self.missing: Counter[str] = Counter()
        self.swapped: Counter[str] = Counter()  # By `phrase_pattern`, in the right order.
        self._seen: defaultdict[str, defaultdict[str, Counter[str]]] = defaultdict(
            lambda: defaultdict(Counter)
        )
        for sample in mistaken:
            for mistake in sample.mistakes:
                self._count(sample.text, mistake)
            for right, wrong in _phrase_pairs(sample):
                self._seen["stretch"][right][wrong] += 1
        # A redundant word by its neighbour; a wrong word or character by the right one.
        self.after, self.before, self.selection, self.typos = (
            WeightedTable(self._seen[name]) for name in ("after", "before", "S", "C")
        )
        # What was written for a stretch of correct text, by that stretch.
        self.attested = {x: list(y.elements()) for x, y in self._seen["stretch"].items()}
        del self._seen

        words = [word for sample in correct for word in segment(sample.text) if is_han(word.text)]
        self.words = Counter(word.text for word in words)
        self.characters = Counter("".join(word.text for word in words))
        self.classifiers = Counter(x.text[1] for x in words if x.text[1:] and x.text[0] in "一两这")
        self._common = common = {word.text: word.pos for word in words if not word.is_name}
        self.homophones = self._sharing_a_key(
            {word: self._pinyin(word) for word in common if word[1:]}
        )
        self.sharing_a_character = self._sharing_a_key(
            {word: [pos + x for x in word] for word, pos in common.items() if len(word) < 3}
        )
        readings = lexicon.readings
        self.same_sound = self._sharing_a_key(readings, self.characters)
        self.near_sound = self._sharing_a_key(
            {x: [fuzzy_pinyin(syllable) for syllable in readings[x]] for x in readings},
            self.characters,
        )
        self.same_shape = WeightedTable(
            {x: self._by_frequency(x, others, self.characters) for x, others in shapes.items()}
        )

    @cached_property
    def trigrams(self) -> TrigramModel:
        return TrigramModel.count(sample.text for sample in self._correct)

    @cached_property
    def exact_homophones(self) -> WeightedTable:
        """It returns each word's exact homophones, which an input method offers beside it."""
        return self._sharing_a_key({word: self._pinyin(word, str) for word in self._common})

    @cached_property
    def listed(self) -> WeightedTable:
        """It returns the wrong forms that the confusion tables give for each word."""
        wrong = {word: dict.fromkeys(others, 1.0) for word, others in confusable().items()}
        for form, entry in misspellings().items():
            wrong.setdefault(entry.right, {})[form] = 1.0
        return WeightedTable(wrong)

    def rate(self, count: float, word: str) -> float:
        return count / (self.words[word] + _SMOOTHING)

    def _count(self, text: str, mistake: Mistake) -> None:
        wrong, fix = mistake.span.of(text), mistake.fix
        if fix is None or not is_han(wrong + fix):
            return
        if mistake.kind == "M":
            self.missing[fix] += 1
        elif mistake.kind == "R" and len(wrong) <= 3:
            for word in segment(text[max(mistake.start - 6, 0) : mistake.start])[-1:]:
                self._seen["after"][word.text][wrong] += 1
            for word in segment(text[mistake.end : mistake.end + 6])[:1]:
                self._seen["before"][word.text][wrong] += 1
        elif mistake.kind in "SC" and len(wrong) <= 4:
            self._seen[mistake.kind][fix][wrong] += 1
        elif mistake.kind == "D":
            words = segment(fix)
            for cut, word in enumerate(words[1:], 1):
                if fix[word.start :] + fix[: word.start] == wrong:
                    self.swapped[phrase_pattern(words[:cut], words[cut:])] += 1

    def _pinyin(self, word: str, heard: Callable[[str], str] = fuzzy_pinyin) -> list[str]:
        readings = (self.lexicon.readings.get(character, []) for character in word)
        return [" ".join(map(heard, syllables)) for syllables in product(*readings)]

    @staticmethod
    def _by_frequency(item: str, others: Iterable[str], counts: Counter[str]) -> dict[str, float]:
        return {x: counts[x] ** 0.6 for x in others if x != item and counts[x] > 1}

    def _sharing_a_key(
        self, keys: Mapping[str, Sequence[str]], counts: Counter[str] | None = None
    ) -> WeightedTable:
        """It returns a table from each item to the others that share a key with it."""
        counts = counts or self.words
        groups = defaultdict(list)
        for item in (item for item in keys if counts[item] > 1):
            for key in keys[item]:
                groups[key].append(item)
        return WeightedTable(
            {
                item: self._by_frequency(
                    item, (x for key in keys[item] for x in groups[key]), counts
                )
                for item in keys
                if counts[item] > 1
            }
        )
