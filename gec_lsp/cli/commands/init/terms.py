"""The terms that a project's prose keeps using, and that no dictionary has."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from typing import NamedTuple

from gec_lsp.checking.terms import REPEATS
from gec_lsp.core.languages import Language
from gec_lsp.prose.language import language_of

_ENGLISH_WORD = re.compile(r"[A-Za-zÀ-ÖØ-öø-ɏ\d]+(?:['’][a-z]+)?")
_MAX_PARTS, _LONGEST = 4, 8  # Of a Chinese term: words, and characters.
# jieba's tags for particles, prepositions, conjunctions, pronouns, adverbs, numbers and the like.
_JOINING_TAGS = tuple("upcrdmqyeft")
_JOINING_WORDS = frozenset("是有要会能可为与将被个这该时后们来说对从于请到")


class Term(NamedTuple):
    word: str
    uses: int
    resembles: str = ""  # A commoner word, of which this may be a misspelling.


def repeated_terms(sentences: Set[str]) -> list[Term]:
    """It returns the unknown words that the sentences repeat. A copied sentence counts once."""
    by_language = defaultdict(list)
    for sentence in sentences:
        by_language[language_of(sentence)].append(sentence)
    finders = (find(by_language[name]) for name, find in _FINDERS.items() if by_language[name])
    return sorted((x for terms in finders for x in terms), key=lambda x: (x.word.lower(), x.word))


def _english(sentences: Sequence[str]) -> Iterator[Term]:
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    from gec_lsp.engines.english.edits.words import split_words
    from gec_lsp.engines.english.lexicon.foreign import is_english
    from gec_lsp.engines.english.lexicon.spelling import SHORTEST, Dictionary

    dictionary = Dictionary()
    written: dict[str, Counter[str]] = defaultdict(Counter)
    for sentence in (x for x in sentences if is_english(split_words(x), dictionary)):
        for word in _ENGLISH_WORD.findall(sentence):
            word = re.sub("['’]s$", "", word)
            written[word.lower()][word] += 1
    uses = {word: forms.total() for word, forms in written.items() if forms.total() >= REPEATS}
    for lower, count in uses.items():
        # The dictionary accepts a word in lowercase with any capitals.
        forms = written[lower]
        word = lower if lower in forms else max(sorted(forms), key=forms.__getitem__)
        if len(word) < SHORTEST or not word.isalpha() or word.removesuffix("s").isupper():
            continue
        if any(map(dictionary.knows, forms)) or dictionary.is_misspelling(word):
            continue
        near = process.extract(lower, list(uses), scorer=OSA.distance, score_cutoff=1, limit=None)
        stem = lower.removesuffix("s")
        rivals = [x for x, _, _ in near if uses[x] > count and x.removesuffix("s") != stem]
        # A writer who misspells a word may never spell it right.
        known = filter(dictionary.is_common, dictionary.candidates(word))
        rivals = rivals or [x for x in known if OSA.distance(x, lower) <= 1 + (len(x) > 8)]
        is_doubtful = rivals and word[1:].islower() and not dictionary.is_term(word)
        likeliest = max(rivals, key=lambda x: (uses.get(x, 0), dictionary.count(x), x), default="")
        yield Term(word, count, likeliest if is_doubtful else "")


def _chinese(sentences: Sequence[str]) -> Iterator[Term]:
    """It yields runs of words that keep together, whatever comes before and after them."""
    from gec_lsp.engines.chinese.conversion import to_simplified
    from gec_lsp.engines.chinese.words import is_han, segment

    words, runs = Counter[str](), dict[str, list[str]]()
    before, after = defaultdict[str, Counter[str]](Counter), defaultdict[str, Counter[str]](Counter)
    for sentence in sentences:
        # jieba knows only Simplified words, and its guesses at others differ from place to place.
        found = segment(to_simplified(sentence), guess=False)
        words.update(word.text for word in found)
        for index, first in enumerate(found):
            for count, last in enumerate(found[index : index + _MAX_PARTS], 1):
                joins = last.pos.startswith(_JOINING_TAGS) or last.text in _JOINING_WORDS
                if joins or not is_han(last.text) or last.end - first.start > _LONGEST:
                    break
                text = sentence[first.start : last.end]
                runs[text] = [x.text for x in found[index : index + count]]
                before[text][sentence[first.start - 1 : first.start]] += 1
                after[text][sentence[last.end : last.end + 1]] += 1

    for text, run in runs.items():
        count = before[text].total()
        # It must account for most uses of one of its words. Otherwise it is a phrase.
        is_term = len(run) > 1 and count >= REPEATS and 2 * count > min(words[x] for x in run)
        if is_term and _is_whole(before[text]) and _is_whole(after[text]):
            yield Term(text, count)


def _is_whole(neighbours: Counter[str]) -> bool:
    """It returns False if one character nearly always adjoins it, as in a longer term."""
    return all(count < 0.8 * neighbours.total() for x, count in neighbours.items() if x.isalpha())


_FINDERS: Mapping[Language, Callable[[Sequence[str]], Iterator[Term]]] = {
    "en": _english,
    "zh": _chinese,
}
