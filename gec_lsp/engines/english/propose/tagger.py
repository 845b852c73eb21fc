"""The edits that a tagger's passes make, each with what speaks for it."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from statistics import fmean
from typing import NamedTuple

from gec_lsp.engines.english.edits.alignment import Change, Parsed, align
from gec_lsp.engines.english.edits.candidate import Candidate
from gec_lsp.engines.english.edits.classifier import classify
from gec_lsp.engines.english.edits.merger import merge
from gec_lsp.engines.english.evidence import (
    AMBIGUOUS,
    DECODED,
    PRIOR,
    TAGGED,
    Evidence,
    ModelScores,
    code_evidence,
    log_odds,
)
from gec_lsp.engines.english.grammar.governors import Governors
from gec_lsp.engines.english.propose.features import edit_features, is_a_names_capital
from gec_lsp.engines.english.sentence import Judgement, Proposal, Sentence
from gec_lsp.engines.english.tagger.choices import Choice

# A second pass makes an edit from this chance on, or from the second beside an edit of the first.
_SECOND_MIN, _BESIDE_MIN = 0.3, 0.5
# Another option is offered too if it has this share of the best one's chance.
_ALTERNATIVE = 0.2
_INTERCHANGEABLE = re.compile("(insert|opener):(an?|the)"), re.compile("insert:(you|us|one|users)")
# Such a word has no rival if it has this share of the chance that one of its kind is missing.
_UNAMBIGUOUS = 0.85
_CLAUSE_ENDS = ([";"], ["."], [":"])


class Pass(NamedTuple):
    choices: Sequence[Choice]
    source: Parsed
    target: Parsed | None = None  # Known once the result has been read.
    residue: Sequence[float] = ()  # The log-odds that each word of the target is still wrong.


class _PlacedChoice(NamedTuple):
    """A choice of either pass, at its words in the sentence as written."""

    words: range
    choice: Choice
    chance: float
    is_second: bool


def _touch(these: range, those: range) -> bool:
    return these.start <= those.stop and those.start <= these.stop


def above_threshold(choices: Sequence[Choice], earlier: Sequence[Pass]) -> list[Choice]:
    if not earlier:
        return list(choices)
    first = earlier[0]
    assert first.target
    edited = [x.target for x in align(first.source, first.target)]
    return [
        x
        for x in choices
        if x.chance >= (_BESIDE_MIN if any(_touch(x.words, y) for y in edited) else _SECOND_MIN)
    ]


def _in_source(words: range, changes: Sequence[Change]) -> range:
    """It returns where words of the target were before the changes."""

    def place(index: int) -> int:
        last = next((x for x in reversed(changes) if x.target.start < index), None)
        return max(index - last.target.stop, 0) + last.source.stop if last else index

    return range(place(words.start), place(words.stop))


def _chance(choice: Choice) -> float:
    """It may be sure that an article or a person is missing, and unsure which. It offers both."""
    for kind in _INTERCHANGEABLE:
        if kind.fullmatch(choice.options[0].tag):
            return sum(x.chance for x in choice.options if kind.fullmatch(x.tag))
    return choice.chance


def _placed_choices(passes: Sequence[Pass], first_changes: Sequence[Change]) -> list[_PlacedChoice]:
    """It returns both passes' choices. One of the second is no likelier than those beside it."""
    made = [_PlacedChoice(x.words, x, _chance(x), False) for x in passes[0].choices]
    for choice in passes[1].choices if passes[1:] else ():
        words = _in_source(choice.words, first_changes)
        around = range(words.start - 3, words.stop + 3)
        beside = (x.chance for x in made if not x.is_second and _touch(x.words, around))
        made.append(_PlacedChoice(words, choice, min([_chance(choice), *beside]), True))
    return made


def _with_splices(changes: Sequence[Change], source: Parsed, target: Parsed) -> Iterator[Change]:
    """It yields the changes, with the semicolon and the comma of "; otherwise," as one."""
    waiting = list(changes)
    while waiting:
        change = waiting.pop(0)
        ends_clause = source.texts(change.source[:1]) in ([","], [])
        if ends_clause and target.texts(change.target[:1]) in _CLAUSE_ENDS and waiting:
            comma = waiting[0]
            is_near = not comma.source and comma.source.start - change.source.stop <= 2
            if is_near and target.texts(comma.target) == [","]:
                change = change.through(waiting.pop(0))
        yield change


def propose(
    sentence: Sentence,
    passes: Sequence[Pass],
    is_allowed: Callable[[Candidate, Sentence | None], bool],
) -> list[Proposal]:
    """It returns the edits that the passes make, and their other options, if `is_allowed`."""
    if not passes:
        return []
    source, first, target = sentence.source, passes[0], passes[-1].target
    assert first.target and target
    first_changes, changes = align(source, first.target), align(source, target)
    made, proposals = _placed_choices(passes, first_changes), []
    governors = Governors(source, target, changes, sentence.dictionary)
    for change in _with_splices(merge(changes, source, target, are_tagged=True), source, target):
        code, these = classify(change, source, target), change.source
        is_splice = len(change.target) > 2 and target.texts(change.target[:1]) in _CLAUSE_ENDS
        code = "R:PUNCT" if is_splice and target.texts(change.target[-1:]) == [","] else code
        candidate = Candidate(change, code, source, target, sentence.hidden, sentence.dictionary)
        own = [x for x in made if these.start <= x.words.start and x.words.stop <= these.stop]
        own = own or [x for x in made if _touch(x.words, these)]
        if not own or not is_allowed(candidate, sentence):
            continue
        near = (x.target for x in first_changes if _touch(x.source, these))
        left = [y for x in near for y in first.residue[max(0, x.start - 1) : x.stop + 1]]
        evidence = _evidence(candidate, own, made, max(left, default=0.0))
        span, replacement = change.in_text(sentence.words, target)
        allowed = (x for x in _others(candidate, own) if is_allowed(x, None))
        others = (x.change.in_text(sentence.words, x.target)[1] for x in allowed)
        options = (*dict.fromkeys([replacement, *others]),)
        governor = governors.of(change, code)
        # A document that keeps a name in small letters has its reasons.
        term = span.of(sentence.text) * is_a_names_capital(candidate)
        judge = partial(_judge, evidence)
        proposals.append(Proposal(these, span, options, code, judge, governor, term=term))
    return proposals


def _others(candidate: Candidate, own: Sequence[_PlacedChoice]) -> Iterator[Candidate]:
    """It yields the edit with each other word that its one tag nearly wrote."""
    if len(own) != 1 or len(candidate.right) != 1:
        return
    best, *options = own[0].choice.options
    words, place = list(candidate.target.words), candidate.change.target.start
    for option in options:
        is_like = option.word.isalpha() == candidate.right[0].isalpha() and len(option.word.split())
        if is_like == 1 and option.word != "." and option.chance >= _ALTERNATIVE * best.chance:
            words[place] = words[place]._replace(text=option.word)
            yield candidate._replace(target=candidate.target._replace(words=[*words]))


def _evidence(
    candidate: Candidate,
    own: Sequence[_PlacedChoice],
    made: Sequence[_PlacedChoice],
    residue: float,
) -> Evidence:
    """It returns the edit's features. `residue` is the log-odds that its place is still wrong."""
    odds = log_odds(fmean(x.chance for x in own))
    elsewhere = sum(x.chance for x in made if x not in own and not x.is_second)
    return {
        PRIOR: odds,
        TAGGED: 1.0,
        "odds": odds,
        "residue": residue / 4,
        "other mistakes": min(elsewhere, 2.0),
        "second pass": float(any(x.is_second for x in own)),
        AMBIGUOUS: float(any(x.choice.chance < _UNAMBIGUOUS * x.chance for x in own)),
        DECODED: float(any(x.choice.options[0].tag.startswith("text:") for x in own)),
        **code_evidence(candidate.code),
        **edit_features(candidate),
    }


def _judge(evidence: Evidence, proposal: Proposal, _: ModelScores) -> Judgement:
    return Judgement([*proposal.options], proposal.code, evidence)
