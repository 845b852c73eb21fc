"""Where some sentences use each word, and which of two forms they clearly prefer."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from gec_lsp.checking.passes.words import is_quoted
from gec_lsp.checking.terms import REPEATS
from gec_lsp.core.function_words import FUNCTION_WORDS
from gec_lsp.core.text import Span

# A hyphenated word is one word.
WORD = re.compile(r"[A-Za-zÀ-ɏ\d]+(?:-[A-Za-zÀ-ɏ\d]+)*")
_IN_A_NAME = re.compile(r"[A-Za-zÀ-ɏ\d_@#$=+\\-]")
# The commoner form must be so many times as common.
_LEAD = 2


class Use(NamedTuple):
    number: int  # Its sentence's.
    sentence: str
    span: Span

    @property
    def text(self) -> str:
        return self.span.of(self.sentence)

    @property
    def before(self) -> str:
        return self.sentence[: self.span.start]

    @property
    def after(self) -> str:
        return self.sentence[self.span.end :]

    @property
    def may_be_capitalised(self) -> bool:
        """It returns whether any word would have a capital there: at a start, or in a title."""
        head = self.before.rstrip()
        if not re.search(r"[^\W\d]|\ufffc", head) or head[-1] in ":.?!-–—(|":
            return True
        words = [x for x in WORD.findall(self.sentence) if len(x) > 3 and x not in FUNCTION_WORDS]
        is_title = self.sentence.isascii() and not self.sentence.endswith(".")
        return is_title and not any(map(str.islower, words))


class Outlier(NamedTuple):
    """A use of the rarer form."""

    use: Use
    fix: str
    example: Use  # Of the commoner form.
    times: int  # How often that one is used.
    is_always_wrong: bool = True  # Otherwise it depends on the words around it.


class Usage:
    def __init__(self, sentences: Sequence[str]) -> None:
        self.sentences = sentences
        # The numbers of each word's sentences, once for each use.
        self.words: dict[str, list[int]] = defaultdict(list)
        for number, sentence in enumerate(sentences):
            for word in WORD.findall(sentence):
                self.words[word].append(number)

    def uses(self, form: str, numbers: Iterable[int] | None = None) -> Iterator[Use]:
        """It yields the writer's own uses, which leaves out quotations and parts of other names.

        A form that is not one word needs the `numbers` of its sentences.
        """
        for number in dict.fromkeys(self.words.get(form, ()) if numbers is None else numbers):
            sentence, end = self.sentences[number], 0
            while (start := sentence.find(form, end)) >= 0:
                end = start + len(form)
                edges = sentence[start - 1 : start] + sentence[end : end + 1]
                is_part = form.isascii() and _IN_A_NAME.search(edges)
                if not is_part and not is_quoted(sentence, start):
                    yield Use(number, sentence, Span(start, end))


def is_clear_majority(commoner: int, rarer: int) -> bool:
    """It returns whether one form is so much commoner than the other that it is the rule."""
    return rarer > 0 and commoner >= max(REPEATS, _LEAD * rarer)


def minority(by_form: Mapping[str, Sequence[Use]]) -> Iterator[tuple[Use, str]]:
    """It yields each use of a rarer form with the commonest form, if that has a clear majority."""
    best = max(by_form, key=lambda form: len(by_form[form]))
    others = [use for form, uses in by_form.items() if form != best for use in uses]
    if is_clear_majority(len(by_form[best]), len(others)):
        yield from ((use, best) for use in others)


def cased_like(word: str, model: str) -> str:
    return word[0].upper() + word[1:] if model[0].isupper() else word
