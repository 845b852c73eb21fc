"""The CRFs' features for each character, from BERT's predictions and from the words."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import pairwise

import numpy as np

from gec_lsp.core.text import HAN
from gec_lsp.engines.chinese.confusions import listed
from gec_lsp.engines.chinese.crf import Features
from gec_lsp.engines.chinese.encoder import Prediction
from gec_lsp.engines.chinese.lexicon import Lexicon
from gec_lsp.engines.chinese.tags import GRAMMAR_TAGS, PARTICLES
from gec_lsp.engines.chinese.usage import Usage
from gec_lsp.engines.chinese.words import Word, clauses, segment
from gec_lsp.packs.chinese_manifest import Evidence

# crfsuite drops a feature whose values add up to less than 0, so log-odds count from this floor.
_FLOOR = 8.0
_UNIT = 4.0
_DOUBLED = re.compile(rf"((?:{HAN}){{1,4}})\1")
Indicators = Iterator[tuple[int, str]]


def _level(log_odds: float) -> float:
    return max(0.0, log_odds + _FLOOR) / _UNIT


def _place(word: Word, at: int) -> str:
    return ("IE", "BU")[at == word.start][at == word.end - 1]


def _words(text: str, words: Sequence[Word], lexicon: Lexicon) -> Indicators:
    for word in words:
        for at in range(word.start, word.end):
            yield at, f"place {_place(word, at)}"
            yield at, f"pos {word.pos[0]} {_place(word, at)}"
    for word, following in pairwise(words):
        pair = f"{word.pos[0]} {following.pos[0]}"
        yield word.start, f"opens {pair} {len(word.text) == 1}"
        yield following.start, f"joins {pair}"
        if word.text == following.text:
            yield word.start, f"doubled {word.pos[0] in 'vaqm'}"


def _names(text: str, words: Sequence[Word], lexicon: Lexicon) -> Indicators:
    """It yields the features of names. Adjacent ones, such as a city and its station, are one."""
    named = {at for word in words if word.is_name for at in range(word.start, word.end)}
    for at in named:
        yield at, "inside a name" if at - 1 in named else "starts a name"


def _classifiers(text: str, words: Sequence[Word], lexicon: Lexicon) -> Indicators:
    for at, _, fitting in lexicon.classifier_uses(text, words):
        if fitting:
            verdict = "fits" if text[at] in fitting else "misfits"
            yield at, f"{'个' if text[at] == '个' else 'classifier'} {verdict}"


def _ba_bei(text: str, words: Sequence[Word], lexicon: Lexicon) -> Indicators:
    """It yields features of 把 and 被, whose verb needs a complement and takes no object."""
    for clause in clauses(text):
        inside = [x for x in words if clause.start <= x.start < clause.end and x.pos != "x"]
        verbs = [index for index, x in enumerate(inside) if x.pos == "v"]
        marker = next((x for x in inside if x.text in ("把", "被")), None)
        if not verbs:
            continue
        verb, rest = inside[verbs[-1]], inside[verbs[-1] + 1 :]
        after = "object" if any(x.pos[0] in "nr" for x in rest) else "complement" if rest else "end"
        if marker:
            for at in (marker.start, verb.start, verb.end):
                yield at, f"{marker.text} {after} {at == marker.start} {at == verb.end}"
        elif after == "complement" and verbs[-1] and inside[verbs[-1] - 1].pos[0] == "n":
            yield inside[verbs[-1] - 1].start, "may want 把"
            yield verb.start, "may want 被"


_INDICATORS: dict[Evidence, Callable[[str, Sequence[Word], Lexicon], Indicators]] = {
    "words": _words,
    "names": _names,
    "classifiers": _classifiers,
    "ba-bei": _ba_bei,
}


def _counts(text: str, usage: Usage) -> Indicators:
    levels = (usage.trigrams.surprisals(text) / 2.5).astype(int).clip(max=4).tolist()
    for at, (level, following) in enumerate(pairwise([*levels, 0])):
        yield at, f"surprises {level} {following}"
    for word in segment(text, guess=False):
        count = usage.words.get(word.text)
        use = "unknown" if count is None else len(str(count)) * bool(count)
        for at in range(word.start, word.end):
            yield at, f"word {min(len(word.text), 3)} {use}"
    for match in _DOUBLED.finditer(text):
        for at in range(*match.span(1)):
            yield at, f"repeats {min(len(match[1]), 2)} {match[0] in usage.words}"
    for known in listed(text):
        for at in range(*known.change(text)[0]):
            yield at, "listed"


def features(
    text: str,
    prediction: Prediction,
    lexicon: Lexicon,
    evidence: Collection[Evidence],
    usage: Usage | None = None,
) -> tuple[list[Features], list[Features]]:
    """It returns the features of the grammar CRF, and those of the spelling CRF."""
    shared: list[Features] = [{"bias": 1.0} for _ in range(len(text) + 1)]
    words = segment(text)
    for name in evidence:
        for at, indicator in _INDICATORS[name](text, words, lexicon):
            shared[at][indicator] = 1.0
    for at, indicator in _counts(text, usage) if usage else ():
        shared[at][indicator] = 1.0
    odds = (prediction.grammar - prediction.grammar[:, :1]).tolist()
    grammar, spelling = [], []
    for at, indicators in enumerate(shared):
        tags = {x: _level(value) for x, value in zip(GRAMMAR_TAGS[1:], odds[at][1:], strict=True)}
        grammar.append(indicators | {tag: level for tag, level in tags.items() if level})
        if not prediction.others[at]:
            spelling.append({"bias": 1.0, "sound": 1.0})
            continue
        other, score = prediction.others[at][0]
        spelling.append(
            indicators
            | {
                "misspelt": _level(float(prediction.misspelt[at])),
                "lead": _level(min(score - float(prediction.written[at]), _FLOOR)),
                "other": float(np.exp(score)),
                f"sounds {lexicon.likeness(text[at], other)}": 1.0,
                "particle": float({text[at], other} <= PARTICLES),
            }
        )
    return grammar, spelling
