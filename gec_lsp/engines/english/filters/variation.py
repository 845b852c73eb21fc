"""Changes from one correct way of writing to another, which are the writer's to choose."""

from collections.abc import Sequence
from itertools import product

from gec_lsp.engines.english.edits.alignment import Change, Parsed
from gec_lsp.engines.english.edits.candidate import Candidate
from gec_lsp.engines.english.edits.classifier import classify, is_punctuation, lemmas
from gec_lsp.engines.english.grammar.agreement import (
    fixes_agreement,
    number_of,
    predicate_of,
    subject_of,
    word_at,
)
from gec_lsp.engines.english.lexicon.spelling import Dictionary

_IN_FULL = {
    "n't": ["not"], "'m": ["am"], "'re": ["are"], "'ve": ["have"], "'ll": ["will", "shall"],
    "'d": ["would", "had"], "'s": ["is", "has", "us"], "cannot": ["can not"],
    "ca": ["can"], "wo": ["will"], "sha": ["shall"],
}  # fmt: skip
# What title case may leave in small letters.
_MINOR = frozenset(
    "a an the and but or nor as at by for from in into of off on onto out over per to up via vs"
    " with".split()
)
_COLLECTIVE = frozenset("data staff team committee government family majority media".split())
_THEY = frozenset("they them their theirs themselves themself".split())
_HE_OR_SHE = frozenset("he him his himself she her hers herself".split())
_ANYONE = frozenset("anyone anybody everyone everybody someone somebody nobody whoever".split())


def allows(edit: Candidate) -> bool:
    change, _, source, target, _, dictionary = edit
    return not _is_variation(change, source, target, dictionary)


def _is_variation(change: Change, source: Parsed, target: Parsed, dictionary: Dictionary) -> bool:
    wrong, right = source.lower(change.source), target.lower(change.target)
    if wrong == right:
        return all(
            _is_title_case(source, this, target, that, dictionary)
            for this, that in zip(*change, strict=True)
        )
    if wrong + right == [","]:
        return _is_serial(source, change.source.stop) or _is_serial(target, change.target.stop)
    return any(
        is_kind(change, source, target)
        for is_kind in (_is_contraction, _is_about_they, _is_notional_agreement, _is_apposition)
    )


def _is_apposition(change: Change, source: Parsed, target: Parsed) -> bool:
    """It returns whether the change is to the pronoun of "we authors" or "for us users"."""
    first, after = change.source.start, change.source.start + 1
    return (
        source.lower(change.source[:1]) in (["we"], ["us"])
        and after < len(source.words)
        and source.parse.heads[first] == after
        and source.parse.pos(after) == "NOUN"
        and number_of(source, after) == "plural"
    )


def _is_notional_agreement(change: Change, source: Parsed, target: Parsed) -> bool:
    """It returns whether a verb changes after a subject of either number, such as "data".

    Joined subjects may name one thing, but a plural verb after them is never wrong.
    """
    these, those = change
    if len(these) != 1 or len(those) != 1 or classify(change, source, target) != "R:VERB:SVA":
        return False
    found = subject_of(source, these[0])
    if not found:
        return False
    if len(found[1]) != 1:
        joined = "and" in source.lower(found[1]) and found[1].stop <= these[0]
        return joined and fixes_agreement(
            source.lower(these)[0], target.lower(those)[0], "singular"
        )
    word, following = word_at(source, found[1][0]), source.lower(range(found[1].stop, these[0]))
    if word in ("any", "none", "either", "neither") and following[:1] == ["of"]:
        return _has_plural(source, range(found[1].stop, these[0]))
    return word in _COLLECTIVE


def _is_serial(side: Parsed, index: int) -> bool:
    """It returns whether the word is the conjunction before the last of three or more items."""
    if index == len(side.words) or word_at(side, index) not in ("and", "or", "nor"):
        return False
    parse = side.parse
    end = index - 1 - (word_at(side, index - 1) == ",")
    if end > 1 and word_at(side, end - 1) == "," and parse.form(end - 2)[:2] == parse.form(end)[:2]:
        return True  # Two words of a kind. Parsers often miss such a list before a noun.
    last = parse.heads[index]
    if parse.relations[last] != "conj":
        return False
    # Each item should hang from the first, but a parser may chain them.
    items = [parse.heads[last], *side.dependents(parse.heads[last], "conj")]
    return any(
        item < index and parse.relations[item] == "conj" and not side.dependents(item, "cc")
        for item in items
    )


def _is_contraction(change: Change, source: Parsed, target: Parsed) -> bool:
    these, those = change
    wrong, right = source.lower(these), target.lower(those)
    if wrong + right in (["n't"], ["not"]):  # Half of "don't you" for "do you not".
        near = [
            side.lower(range(len(side.words))[max(0, at.start - 4) : at.start + 5])
            for side, at in ((source, these), (target, those))
        ]
        return any("n't" in one and "not" in other for one, other in (near, near[::-1])) and (
            len({words.count("not") + words.count("n't") for words in near}) == 1
        )
    if not any("'" in word for word in wrong + right):
        return False
    last = all(is_punctuation(x.text) for x in source.words[these.stop : these.stop + 1])
    if last and wrong[-1:] != ["n't"] and "'" in "".join(wrong[-1:]):
        return False  # "Yes, I'm."
    return bool(_in_full(wrong) & _in_full(right))


def _in_full(words: Sequence[str]) -> set[tuple[str, ...]]:
    """It returns each way to spell the words out. "Not" goes last, since it may have moved."""
    ways = product(*(_IN_FULL.get(word, [word]) for word in words))
    return {tuple(sorted(" ".join(way).split(), key=lambda word: word == "not")) for way in ways}


def _is_title_case(
    source: Parsed, this: int, target: Parsed, that: int, dictionary: Dictionary
) -> bool:
    """It returns whether the word's case is in question only as part of a title."""
    word = source.words[this].text
    if word == target.words[that].text:
        return True
    opens = not any(x.text[0].isalnum() for x in source.words[:this])
    if opens or word_at(source, this - 1) in ".?!" or word == "i":
        return False
    if word.islower() and not dictionary.knows(word):
        return False  # A name, such as "london".
    if _is_title(source) or _is_title(target):
        return True
    # A title within a sentence. The sentence's own first capital tells nothing.
    before, after = (
        _next_is_capitalised(source, places)
        for places in (range(this - 1, 0, -1), range(this + 1, len(source.words)))
    )
    if word.lower() in _MINOR:
        return before and after
    return word[0].isupper() and (before or after)


def _is_title(side: Parsed) -> bool:
    major = [x.text for x in side.words if x.text.isalpha() and x.text.lower() not in _MINOR]
    return len(set(major) - {"I"}) > 1 and not any(map(str.islower, major))


def _next_is_capitalised(side: Parsed, places: range) -> bool:
    words = (x for x in side.texts(places) if x.lower() not in _MINOR and x not in ("-", "'s"))
    return (word := next(words, "")).istitle() and word != "I"


def _is_about_they(change: Change, source: Parsed, target: Parsed) -> bool:
    """It returns whether the change avoids a singular "they", or imposes one."""
    these, those = change
    wrong, right = set(source.lower(these)), set(target.lower(those))
    lost, gained = wrong - right, right - wrong
    if lost & _THEY and (gained & _HE_OR_SHE or "themself" in lost):
        return True
    earlier = source.lower(range(these.start))
    if lost & _THEY and gained & {"it", "its", "itself", "one"}:
        return not _ANYONE.isdisjoint(earlier)
    if lost & _HE_OR_SHE and gained & _THEY:
        return not _has_plural(source, range(these.start)) and not _has_plural(
            target, range(those.start)
        )
    # A subject that is made plural to suit a later "they".
    plurals = [word_at(target, x) for x in those if number_of(target, x) == "plural"]
    later = range(these.stop, len(source.words))
    return not _THEY.isdisjoint(source.lower(later)) and any(
        _is_singular_subject(source, x)
        and any(word_at(source, x) in lemmas(plural) for plural in plurals)
        for x in these
    )


def _has_plural(side: Parsed, indices: range) -> bool:
    return any(side.parse.form(x) in ("NNS", "NNPS") or word_at(side, x) in _THEY for x in indices)


def _is_singular_subject(side: Parsed, noun: int) -> bool:
    """It returns whether it is a subject that its determiner and verb allow to be singular."""
    if not side.parse.relations[noun].startswith("nsubj") or number_of(side, noun) != "singular":
        return False
    determiners = {word_at(side, x) for x in side.dependents(noun, "det", "nummod")}
    predicate = predicate_of(side, side.parse.heads[noun])
    verb = min([predicate, *side.dependents(predicate, "aux", "cop")])
    return (
        bool(determiners)
        and determiners <= {"a", "an", "the", "each", "every", "any", "no"}
        and side.parse.form(verb) != "VBP"
        and word_at(side, verb) != "were"
    )
