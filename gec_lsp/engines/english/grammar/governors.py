"""Which words call for a fix.

A wrong explanation is worse than none. So the parses of the sentence and of its correction must
find the same words, those must be unchanged, and their own features must predict the fix.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from gec_lsp.engines.english.edits.alignment import Change, Parsed
from gec_lsp.engines.english.edits.classifier import lemmas
from gec_lsp.engines.english.grammar import agreement
from gec_lsp.engines.english.grammar.agreement import predicate_of, word_at
from gec_lsp.engines.english.grammar.prepositions import chooses
from gec_lsp.engines.english.lexicon.articles import other_article, word_after_article
from gec_lsp.engines.english.lexicon.spelling import Dictionary

_ARTICLES = ("a", "an", "the")
_BEFORE_A_BASE_FORM = frozenset(
    "to can ca could may might must shall should will wo 'll would do does did".split()
)
_BEFORE_A_GERUND = frozenset("about at by despite for from in of on to with without".split())


class Governor(NamedTuple):
    role: str  # It chooses the wording, in `reasons.py`.
    words: range


def by_sound(source: Parsed, index: int, article: str) -> Governor:
    return Governor(
        "vowel" if article.lower() == "an" else "consonant", _one(word_after_article(source, index))
    )


class Governors:
    """`changes` are all the one-word changes from the source to the target."""

    def __init__(
        self, source: Parsed, target: Parsed, changes: Sequence[Change], dictionary: Dictionary
    ) -> None:
        self._source, self._target, self._dictionary = source, target, dictionary
        these = {index for change in changes for index in change.source}
        those = {index for change in changes for index in change.target}
        # For each word of the target that has changed at most in case, its place in the source.
        self._origin = dict(
            zip(
                (index for index in range(len(target.words)) if index not in those),
                (index for index in range(len(source.words)) if index not in these),
                strict=True,
            )
        ) | {y[0]: x[0] for x, y in changes if source.lower(x) == target.lower(y)}

    def of(self, change: Change, code: str) -> Governor | None:
        """It returns the words of the source that call for the change, if the parses are sure."""
        these, those = change
        if these and those and self._origin.get(those[-1]) == these[-1]:
            these, those = these[:-1], those[:-1]  # The next word gains or loses a capital.
        rules: dict[tuple[str, int, int], Callable[[int, int], Governor | None]] = {
            ("R:VERB:SVA", 1, 1): self._subject,
            ("R:VERB:FORM", 1, 1): self._auxiliary,
            ("R:VERB:TENSE", 1, 1): self._auxiliary,
            ("R:NOUN:NUM", 1, 1): self._quantifier,
            ("R:DET", 1, 1): self._determiner,
            ("M:DET", 0, 1): self._bare_noun,
            ("U:DET", 1, 0): self._plural_noun,
            ("R:PREP", 1, 1): self._other_preposition,
            ("M:PREP", 0, 1): self._missing_preposition,
            ("U:PREP", 1, 0): self._needless_preposition,
        }
        rule = rules.get((code, len(these), len(those)))
        return rule(these.start, those.start) if rule else None

    def _same(self, these: range, those: range) -> bool:
        return bool(these) and [self._origin.get(index) for index in those] == list(these)

    def _subject(self, this: int, that: int) -> Governor | None:
        old = agreement.subject_of(self._source, this)
        new = agreement.subject_of(self._target, that)
        if not (old and new and self._same(old[1], new[1])):
            return None
        role, words, number = old
        verbs = word_at(self._source, this), word_at(self._target, that)
        sure = number and number == new[2] and agreement.fixes_agreement(*verbs, number)
        return Governor(role, words) if sure else None

    def _quantifier(self, this: int, that: int) -> Governor | None:
        old = agreement.quantifier_of(self._source, this)
        new = agreement.quantifier_of(self._target, that)
        if not (old and new and self._same(old[0], new[0])):
            return None
        words, number = old
        sure = number == agreement.number_of(self._target, that)
        return Governor(number, words) if sure else None

    def _determiner(self, this: int, that: int) -> Governor | None:
        source, target = self._source, self._target
        wrong, right = word_at(source, this), word_at(target, that)
        if (other_article(source, this, self._dictionary) or "").lower() == right:
            return by_sound(source, this, right) if self._origin.get(that + 1) == this + 1 else None
        noun, twin = source.parse.heads[this], target.parse.heads[that]
        if {wrong, right} not in ({"this", "these"}, {"that", "those"}):
            return None
        numbers = {agreement.number_of(source, noun), agreement.number_of(target, twin)}
        sure = self._origin.get(twin) == noun and numbers == {agreement.determiner_number(right)}
        return Governor("noun", _one(noun)) if sure and noun > this else None

    def _bare_noun(self, this: int, that: int) -> Governor | None:
        source, target = self._source, self._target
        article, noun = word_at(target, that), self._origin.get(target.parse.heads[that])
        if noun is None or article not in _ARTICLES or not _opens(source, this, noun):
            return None
        sure = (
            source.parse.pos(noun) == target.parse.pos(target.parse.heads[that]) == "NOUN"
            and (article == "the" or agreement.number_of(source, noun) == "singular")
            and not source.dependents(noun, "det")
            # Neither one word of a name, nor what may be the first of two nouns in a compound.
            and (noun == this or source.words[noun].text.islower())
            and "NOUN" not in source.pos(range(len(source.words))[noun + 1 : noun + 2])
        )
        return Governor("bare noun", _one(noun)) if sure else None

    def _plural_noun(self, this: int, that: int) -> Governor | None:
        source, target, noun = self._source, self._target, self._source.parse.heads[this]
        twin = that + noun - this - 1
        sure = (
            word_at(source, this) in ("a", "an")
            and self._origin.get(twin) == noun
            and _opens(target, that, twin)
            and agreement.number_of(source, noun) == agreement.number_of(target, twin) == "plural"
            and agreement.quantifier_of(source, noun) == (_one(this), "singular")  # Not "a few".
        )
        return Governor("plural noun", _one(noun)) if sure else None

    def _auxiliary(self, this: int, that: int) -> Governor | None:
        source, target = self._source, self._target
        old, new = _auxiliary_of(source, this), _auxiliary_of(target, that)
        if old is None or new is None or self._origin.get(new) != old:
            return None
        auxiliary, form = word_at(target, new), target.parse.form(that)
        wrong, right = word_at(source, this), word_at(target, that)
        role = None
        if form == "VB" and auxiliary in _BEFORE_A_BASE_FORM and right in lemmas(wrong):
            role = "base"
        elif form == "VBG" and auxiliary in _BEFORE_A_GERUND and target.parse.form(new) == "IN":
            role = "gerund"
        elif form == "VBN" and (auxiliary == "'ve" or "have" in lemmas(auxiliary)):
            role = "perfect"
        elif form in ("VBG", "VBN") and (auxiliary in ("'m", "'re") or "be" in lemmas(auxiliary)):
            # It says nothing about a choice between the two participles.
            role = None if wrong.endswith(("ing", "ed", "en")) else "participle"
            role = None if source.parse.form(this) == "VBN" and form == "VBG" else role
        return Governor(role, _one(old)) if role else None

    def _other_preposition(self, this: int, that: int) -> Governor | None:
        return self._chooser("preposition", this, that, word_at(self._source, this))

    def _missing_preposition(self, this: int, that: int) -> Governor | None:
        return self._chooser("missing preposition", this, that, None)

    def _chooser(self, role: str, this: int, that: int, wrong: str | None) -> Governor | None:
        source, target = self._source, self._target
        twin = target.parse.heads[that]
        noun = self._origin.get(twin)
        if noun is None or not self._takes(this - 1, noun, that - 1, twin):
            return None
        word, complement = word_at(source, this - 1), word_at(source, noun)
        sure = chooses(word, word_at(target, that), complement)
        if wrong and chooses(word, wrong, complement):
            return None  # It takes both, so the meaning decides.
        return Governor(role, _one(this - 1)) if sure else None

    def _needless_preposition(self, this: int, that: int) -> Governor | None:
        source, noun = self._source, self._source.parse.heads[this]
        sure = (
            self._takes(this - 1, noun, that - 1, that + noun - this - 1)
            and source.parse.pos(this - 1) == "VERB"
            and chooses(word_at(source, this - 1), "", word_at(source, noun))
        )
        return Governor("direct object", _one(this - 1)) if sure else None

    def _takes(self, this: int, noun: int, that: int, twin: int) -> bool:
        """It returns whether both parses attach one later word to the same verb or adjective."""
        return (
            (self._origin.get(that), self._origin.get(twin)) == (this, noun)
            and this < noun
            and (self._source.parse.heads[noun], self._target.parse.heads[twin]) == (this, that)
            and self._target.parse.pos(that) in ("VERB", "ADJ")
        )


def _one(index: int) -> range:
    return range(index, index + 1)


def _opens(side: Parsed, first: int, noun: int) -> bool:
    """It returns whether all the words from `first` to the noun belong to its phrase."""
    return first <= noun and all(first <= x <= noun for x in side.parse.heads[first:noun])


def _auxiliary_of(side: Parsed, verb: int) -> int | None:
    """It returns the auxiliary, "to" or preposition before a verb that decides its form."""
    predicate = predicate_of(side, verb)
    auxiliaries = [x for x in side.dependents(predicate, "aux", "cop", "mark", "case") if x < verb]
    if not auxiliaries:
        return None
    # "For him to go" and "for it rains" have a subject where a preposition would have none.
    has_subject = any(x > auxiliaries[-1] for x in side.dependents(predicate, "nsubj"))
    return None if has_subject and side.parse.pos(auxiliaries[-1]) != "AUX" else auxiliaries[-1]
