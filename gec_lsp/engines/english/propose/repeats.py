"""A word, or two, that is written twice in a row."""

from collections.abc import Iterator

from gec_lsp.core.text import Span
from gec_lsp.engines.english.edits.alignment import Change, Parsed
from gec_lsp.engines.english.edits.classifier import classify
from gec_lsp.engines.english.propose.rule_odds import judge_with
from gec_lsp.engines.english.sentence import Proposal, Sentence

# These may rightly stand twice: "said that that", "had had", "very very", "gave her her key".
_TWICE = frozenset(
    "that had do very so no really much many far long her blah ha bye foo well there etc".split()
)
_CLOSED_CLASSES = {"DET", "ADP", "AUX", "PART", "CCONJ", "SCONJ", "PRON"}
# These join a noun to itself: "step by step", "one on one".
_LINKS = frozenset("by to on for after upon in".split())
_NOUNS = {"NOUN", "NUM"}
# The rule's log-odds for such a word, and for one that may be a noun twice, as in "the key key".
_SURE, _LIKELY = 3.0, 1.0


def propose(sentence: Sentence) -> Iterator[Proposal]:
    source, words = sentence.source, sentence.words
    lower = source.lower(range(len(words)))
    for size in (2, 1):
        for start in range(size, len(words) - size + 1):
            if lower[start - size : start] != lower[start : start + size]:
                continue
            first, second = range(start - size, start), range(start, start + size)
            text = " ".join(source.lower(second))
            span = Span(words[start - 1].end, words[second[-1]].end)
            if (
                span.of(sentence.text) == f" {text}"
                and text.replace(" ", "").isalpha()
                and not (text in _TWICE or (len(text) == 1 and text != "a"))
                and not _repeats_further(source, second)
                and not _holds_an_idiom(source, range(first.start, second.stop))
                and _stands_alone(sentence, Span(words[first[0]].start, span.end))
            ):
                code = classify(Change(second, range(0)), source, source)
                # In "log in in the morning" and "what it is is", each has its own part to play.
                relations = [source.parse.relations[x] for x in (first[0], start)]
                own = "compound:prt" in relations or "what" in source.lower(range(start))[-4:]
                is_small = (
                    source.pos(second) <= _CLOSED_CLASSES or source.parse.form(start) == "WRB"
                )
                sure = not own and (size > 1 or is_small)
                judge = judge_with("repeat", _SURE if sure else -_LIKELY if own else _LIKELY)
                yield Proposal(second, span, ("",), code, judge, reason=f"‘{text}’ is repeated.")


def _repeats_further(source: Parsed, second: range) -> bool:
    """It returns whether the words come a third time, as in "over and over and over"."""
    words = source.lower(range(len(source.words)))
    first, last = second[0], second[-1]
    beyond = words[last + 1 : last + 2] == [words[first]] or (
        words[: first - len(second)][-1:] == [words[last]]
    )
    return len(second) > 1 and beyond


def _holds_an_idiom(source: Parsed, both: range) -> bool:
    """It returns whether a noun stands on each side of a preposition, as in "end to end to see"."""
    return any(
        source.words[at].text.lower() in _LINKS and source.pos(range(at - 1, at + 2, 2)) & _NOUNS
        for at in both[1:-1]
    )


def _stands_alone(sentence: Sentence, both: Span) -> bool:
    """It returns whether nothing is joined to the words, as it is in "an add-on on the site"."""
    around = sentence.text[both.start - 1 : both.start] + sentence.text[both.end : both.end + 1]
    return set(around).isdisjoint("-/'’_")
