"""An edit keeps numbers, negations and persons, and writes no word for its opposite."""

import re
from itertools import product, takewhile

from gec_lsp.engines.english.edits.candidate import Candidate
from gec_lsp.engines.english.edits.classifier import lemmas, letters

_NUMBERS = re.compile(
    "zero|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|hundred|thousand|[mb]illion"
    "|(thir|four|fif|six|seven|eigh|nine)teen|(twen|thir|for|fif|six|seven|eigh|nine)ty"
)
_NEGATION = re.compile(
    "no|not|n't|cannot|never|neither|none|nothing|nobody|nowhere|without|hardly|scarcely|barely"
    "|(do|does|did|ca|wo|is|are|was|were|has|have|had|[cw]ould|should)nt"
)
# Beside another negative, these only repeat it, as in "doesn't have no key".
_CONCORD = {
    "no": ("a", "an", "any", ""), "nothing": ("anything",), "nobody": ("anybody", "anyone"),
    "nowhere": ("anywhere",), "none": ("any",), "never": ("ever",), "neither": ("either",),
}  # fmt: skip
# "No" for these is a slip of the ear, and no negation.
_MISHEARD = {("no", "know"), ("no", "now"), ("no", "on"), ("knot", "not")}
# Not "it" and "they", which learners do take for each other.
_PERSONS = frozenset("i you he she we".split())
_NEGATING_PREFIX = re.compile("^(un|in|im|ir|il|dis|non|de|en|mis|anti|a(?=sy|ty))")
_OPPOSITES = [
    set(group.split("/"))
    for group in """
    and/or before/after above/below over/under up/down more/less more/fewer most/least first/last
    left/right true/false min/max minimum/maximum input/output import/export inside/outside
    include/exclude increase/decrease upper/lower higher/lower high/low read/write add/remove
    start/stop open/close push/pull push/pop upload/download inner/outer internal/external
    implicit/explicit implicitly/explicitly ascending/descending upstream/downstream
    always/sometimes may/must can/must should/must might/must all/some client/server subset/superset
    """.split()
]


def allows(edit: Candidate) -> bool:
    wrong, right = ([word.lower() for word in side] for side in (edit.wrong, edit.right))
    old, new = ([x for x in side if _NUMBERS.fullmatch(x)] for side in (wrong, right))
    lost, gained = set(wrong) - set(right), set(right) - set(wrong)
    return (
        letters(old) == letters(new)
        and _keeps_negation(edit, wrong, right)
        and not (lost & _PERSONS and gained & {*_PERSONS, "they"})
        and not any(_are_opposites(*pair) for pair in product(lost, gained))
    )


def _keeps_negation(edit: Candidate, wrong: list[str], right: list[str]) -> bool:
    old, new = ([x for x in side if _NEGATION.fullmatch(x)] for side in (wrong, right))
    if len(old) == len(new) or letters(wrong) == letters(right):
        return True
    this, that, start = " ".join(wrong), " ".join(right), edit.change.source.start
    # A clause's own negative comes shortly before.
    earlier = takewhile(lambda x: x not in ",;:", edit.source.lower(range(start))[:-5:-1])
    negated = not {"not", "n't", "never", "cannot"}.isdisjoint(earlier)
    return (this, that) in _MISHEARD or (negated and that in _CONCORD.get(this, ()))


def _are_opposites(this: str, that: str) -> bool:
    stems = [{word, _NEGATING_PREFIX.sub("", word)} for word in (this, that)]
    return any(len(stem) > 3 for stem in stems[0] & stems[1]) or any(
        {*pair} in _OPPOSITES for pair in product(lemmas(this), lemmas(that))
    )
