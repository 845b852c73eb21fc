"""From a sentence's tag scores to the few edits that are worth scoring."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from heapq import nlargest
from itertools import groupby
from typing import NamedTuple

import numpy as np

from gec_lsp.core.text import STAND_IN, Span
from gec_lsp.engines.english.edits.words import Parse
from gec_lsp.engines.english.lexicon.spelling import Dictionary
from gec_lsp.engines.english.sggec.subwords import Reading
from gec_lsp.engines.english.tagger.interface import Tagged, Write
from gec_lsp.engines.english.tagger.spans import LONGEST, Prefix, subwords_of
from gec_lsp.engines.english.tagger.subwords import END, WordSubwords
from gec_lsp.engines.english.tagger.tags import REWRITE, Slot, respelt
from gec_lsp.engines.graph import Array
from gec_lsp.packs.architecture import Architecture

# No calibration would make a finding of an edit with less than this chance.
FLOOR = 0.22
# So many of a slot's best tags are tried on its word.
_TRIED = 6
# An edit under this chance gives way to a likelier one within so many words. They are often two
# ways to mend one mistake. If they are not, the second pass finds it again.
_LIKELY, _NEAR = 0.5, 3


class Option(NamedTuple):
    tag: str
    chance: float
    word: str = ""  # What it writes, if that is one word in place of a word or in a gap.


class Choice(NamedTuple):
    slots: list[Slot]  # Several only for a span that the decoder writes.
    options: list[Option]  # Best first.

    @property
    def chance(self) -> float:
        return self.options[0].chance

    @property
    def words(self) -> range:
        return range(self.slots[0].index, self.slots[-1].index + self.slots[-1].is_word)

    def tags(self) -> dict[Slot, str]:
        return dict.fromkeys(self.slots, "text:") | {self.slots[0]: self.options[0].tag}


def chances_wrong(scores: Array) -> Array:
    chances: Array = (1 + np.tanh(scores[:, 0] / 2)) / 2
    return chances


class Chooser(NamedTuple):
    sizes: Architecture
    subwords: WordSubwords
    dictionary: Dictionary
    beam: int = 1

    def choices(self, reading: Reading, tagged: Tagged) -> list[Choice]:
        """It returns the likely edits in order, and no two that may fix the same mistake."""
        slots = sorted(self._slots(reading, tagged), key=lambda choice: choice.slots)
        found = (self._decoded(reading, tagged, x) for x in _with_spans(slots))
        kept: list[Choice] = []
        for choice in sorted((x for x in found if x.options), key=lambda x: -x.chance):
            near = (abs(x.words.start - choice.words.start) <= _NEAR for x in kept)
            is_rival = any(_fix_same_disagreement(x, choice, tagged.parse) for x in kept)
            if choice.chance >= (_LIKELY if any(near) else FLOOR) and not is_rival:
                kept.append(choice)
        return sorted(kept, key=lambda choice: choice.slots)

    def _slots(self, reading: Reading, tagged: Tagged) -> Iterator[Choice]:
        """It yields a choice for each suspect word or gap. Tags that write the same add up."""
        sides = (
            (True, tagged.words, self.sizes.word_tags),
            (False, tagged.gaps, self.sizes.gap_tags),
        )
        for is_word, scores, tags in sides:
            wrong = chances_wrong(scores)
            for index in np.flatnonzero(wrong >= FLOOR).tolist():
                word, shares = reading.words[index].text, np.exp(scores[index, 1:].astype(float))
                if is_word and word == STAND_IN:
                    continue
                chances, first = defaultdict[str, float](float), dict[str, Option]()
                for number in np.argsort(-shares)[:_TRIED].tolist():
                    if option := self._option(tags[number], word):
                        key = option.word or option.tag
                        first.setdefault(key, option)
                        chances[key] += float(wrong[index] * shares[number] / shares.sum())
                ranked = sorted(chances, key=chances.__getitem__, reverse=True)
                options = [first[key]._replace(chance=chances[key]) for key in ranked]
                if options:
                    yield Choice([Slot(index, is_word)], options)

    def _option(self, tag: str, word: str) -> Option | None:
        kind, colon, argument = tag.partition(":")
        if not colon or kind in ("insert", "opener"):
            return Option(tag, 0.0, argument * (kind == "insert"))
        written = respelt(tag, word, self.dictionary)
        return Option(tag, 0.0, written) if written else None

    def _decoded(self, reading: Reading, tagged: Tagged, choice: Choice) -> Choice:
        """It returns the choice with the decoder's texts in place of a tag that asks for them."""
        best, *others = choice.options
        options = [x for x in others if x.tag != REWRITE]
        if best.tag != REWRITE or best.chance < FLOOR:
            return choice._replace(options=[best] * (best.tag != REWRITE) + options)
        old = reading.text[reading.words[choice.words.start].start :]
        for chance, tokens in beam_search(
            tagged.write, subwords_of(reading, choice.words), self.beam
        ):
            text = self.subwords.write(tokens).strip()
            is_copy = choice.words and old[: len(text) + 1].strip() == text
            if text and not (is_copy and len(text.split()) >= len(choice.words)):
                same = next((x for x in options if x.word == text), Option("", 0.0))
                options = [x for x in options if x is not same]
                word = text * (len(choice.slots) == 1)
                options.append(Option(f"text:{text}", best.chance * chance + same.chance, word))
        return choice._replace(options=sorted(options, key=lambda x: -x.chance))

    def log_chances(
        self, reading: Reading, tagged: Tagged, words: range, texts: Sequence[str]
    ) -> list[float]:
        """It returns the log-probability that the decoder writes each text for the words."""
        span = subwords_of(reading, words)
        outputs = [[*self.subwords.tokens(f" {x}")[: LONGEST - 1], END] for x in texts]
        asked = [*{tuple(x[:count]): None for x in outputs for count in range(len(x))}]
        rows = dict(zip(asked, tagged.write([Prefix(span, x) for x in asked]), strict=True))
        return [
            sum(math.log(max(rows[tuple(x[:i])][token], 1e-30)) for i, token in enumerate(x))
            for x in outputs
        ]


def _fix_same_disagreement(this: Choice, that: Choice, parse: Parse) -> bool:
    """It returns whether they change a subject's number and its verb, which would cancel out."""
    for noun, verb in ((this, that), (that, this)):
        subject, index = noun.words.start, verb.words.start
        is_auxiliary = parse.relations[index].startswith(("aux", "cop"))
        predicate = parse.heads[index] if is_auxiliary else index
        is_subject = parse.relations[subject].startswith("nsubj")
        changes_number = noun.options[0].tag in ("form:base", "form:s")
        is_its_verb = len(verb.words) == 1 and parse.heads[subject] == predicate
        if is_subject and changes_number and is_its_verb:
            return True
    return False


def _with_spans(choices: Sequence[Choice]) -> Iterator[Choice]:
    """It yields the choices, with neighbouring words that are left to the decoder as one span."""

    def run(numbered: tuple[int, Choice]) -> tuple[bool, int]:
        number, ([slot], (best, *_)) = numbered
        is_left = slot.is_word and best.tag == REWRITE
        return is_left, slot.index - number if is_left else number

    for _, group in groupby(enumerate(choices), run):
        first, *others = spanned = [choice for _, choice in group]
        chance = sum(x.chance for x in spanned) / len(spanned)
        yield Choice([x.slots[0] for x in spanned], [Option(REWRITE, chance)]) if others else first


def beam_search(write: Write, span: Span, width: int) -> list[tuple[float, tuple[int, ...]]]:
    """It returns up to `width` outputs for the span, best first, each after its chance."""
    live, ended = [(1.0, tuple[int, ...]())], []
    for _ in range(LONGEST):
        rows = write([Prefix(span, tokens) for _, tokens in live])
        longer = (
            (chance * float(row[token]), (*tokens, token))
            for (chance, tokens), row in zip(live, rows, strict=True)
            for token in np.argpartition(row, -min(width, len(row)))[-width:].tolist()
        )
        best = nlargest(width, longer)
        ended += [(chance, tokens[:-1]) for chance, tokens in best if tokens[-1] == END]
        live = [x for x in best if x[1][-1] != END and x[0] >= FLOOR / width]
        if not live:
            break
    return nlargest(width, ended)
