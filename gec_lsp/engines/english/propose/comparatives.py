"""A long adjective that is compared with "-er", or an irregular one with "more"."""

import re
from collections.abc import Iterator

from gec_lsp.core.text import Span
from gec_lsp.engines.english.lexicon.inflection import base_forms
from gec_lsp.engines.english.propose.rule_odds import judge_with
from gec_lsp.engines.english.sentence import Proposal, Sentence

_IRREGULAR = {"good": "better", "well": "better", "bad": "worse", "far": "further"}
_judge = judge_with("comparative", odds=3.0)


def propose(sentence: Sentence) -> Iterator[Proposal]:
    """It yields edits only before "than", since "-er" also makes nouns."""
    words, lower = sentence.words, sentence.source.lower(range(len(sentence.words)))
    for index in (i for i in range(1, len(words) - 1) if lower[i + 1] == "than"):
        word, first = words[index].text, index
        if lower[index - 1] == "more" and word in _IRREGULAR:
            # In "does more good than harm" it is a noun.
            is_adjective = index > 1 and base_forms(lower[index - 2]).get("AUX") == ["be"]
            fix, first = _IRREGULAR[word] * is_adjective, index - 1
        else:
            stems = (re.sub("i?er$", end, word) for end in ("", "e", "y"))
            stem = next((x for x in stems if x != word and "ADJ" in base_forms(x)), "")
            is_coined = stem and len(stem) > 5 and not sentence.dictionary.knows(word)
            fix = ("more " * (lower[index - 1] != "more") + stem) if is_coined else ""
        if fix:
            span = Span(words[first].start, words[index].end)
            yield Proposal(range(first, index + 1), span, (fix,), "R:ADJ:FORM", _judge)
