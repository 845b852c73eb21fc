"""Ordinary words that a comment uses as the names of things in the code beside it."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from gec_lsp.core.text import STAND_IN, Span
from gec_lsp.prose.passage import Passage

# How many names away, before or after the comment, the code may have the word.
_REACH = 80
# And how many, if the comment is to be about it.
_SUBJECT_REACH = 24

_AUXILIARY = r"(?:is|are|was|were|has|have|does|must|should|can|cannot|may|will|defaults)(?:n't)?\b"
_PREPOSITION = r"(?:as|at|by|for|from|in|into|of|on|than|with|without)\b"
_CONJUNCTION = r"(?:if|unless|when|whether|while|until|because|since)\b"
# A name is a whole noun phrase, with no article. After "a" or "the" the word is just a word, and
# after "to" or "and" it may be a verb.
_BARE = re.compile(
    rf"""
    (?:^|(?<=[.,:;(])\s?|\b(?:and|or|but|then|that|so)\s) ([a-z]+) (?=\s{_AUXILIARY})
  | \b(?:{_CONJUNCTION}|{_PREPOSITION}|(?:set|pass|use|return|call|check)(?:e?s)?\b)\s ([a-z]+)
    (?=[.,:;)]|$|\s(?:{_AUXILIARY}|{_PREPOSITION}|{_CONJUNCTION}|(?:to|and|or)\b))
  | \b{_CONJUNCTION}\s ([a-z]{{3,}}) (?=\s[a-z]+s\b)
    """,
    re.VERBOSE | re.IGNORECASE,
)
# Documentation names what it documents first, in Go by rule: "Keys returns the keys".
_SUBJECT = re.compile(
    rf"""(?:^|(?<=\.)\s+) (?:(?:An?|The|Package)\s)? ([A-Za-z]+)
    (?=\s(?:[a-z]+ly\s|also\s|always\s|never\s)?(?:{_AUXILIARY}|(?!(?:a|it|thi|alway)s\b)[a-z]+s\b))
    """,
    re.VERBOSE,
)
_PRONOUNS = {"all", "any", "it", "one", "that", "there", "these", "this", "what", "which"}


def without_identifiers(passages: list[Passage], names: Iterable[tuple[int, str]]) -> list[Passage]:
    """It returns the passages with stand-ins for `names`, the code's, by offset and in order."""
    offsets: list[int] = []
    ranks: dict[str, list[int]] = defaultdict(list)
    for offset, name in names:
        ranks[name.lstrip("$@")].append(len(offsets))
        offsets.append(offset)

    def is_near(word: str, offset: int, reach: int = _REACH) -> bool:
        here, uses = bisect_left(offsets, offset), ranks.get(word, [])
        return bisect_left(uses, here - reach) < bisect_left(uses, here + reach)

    def hidden(passage: Passage) -> Passage:
        words = (
            (x[x.lastindex or 0], x.span(x.lastindex or 0)) for x in _BARE.finditer(passage.text)
        )
        spans = [
            span
            for word, span in words
            if word not in _PRONOUNS and is_near(word, passage.starts[span[0]])
        ]
        subjects = {
            passage.source_span(Span(*x.span(1))): STAND_IN
            for x in _SUBJECT.finditer(passage.text)
            if x[1].lower() not in _PRONOUNS
            and (x[1][0].isupper() or not x[0].lstrip().startswith(("A", "The")))
            and is_near(x[1], passage.starts[x.start(1)], _SUBJECT_REACH)
        }
        return replace(passage.replace(spans, STAND_IN), masks=subjects)

    return [hidden(passage) for passage in passages]
