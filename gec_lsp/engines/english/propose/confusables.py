"""A real word for one that sounds like it, where the parse gives it the other's part to play."""

from collections.abc import Iterator

from gec_lsp.core.text import Span
from gec_lsp.engines.english.edits.alignment import Parsed
from gec_lsp.engines.english.propose.rule_odds import judge_with
from gec_lsp.engines.english.sentence import Proposal, Sentence

# As each part of speech, the first word of a pair is nearly always a slip for the second.
_INTENDED = {
    (pos, pair.partition(">")[0]): pair.partition(">")[2]
    for pos, pairs in {
        "VERB": "advice>advise advices>advises effect>affect effects>affects effected>affected"
        " effecting>affecting loose>lose looses>loses loosing>losing breath>breathe belief>believe"
        " beliefs>believes extent>extend extents>extends response>respond success>succeed"
        " choice>choose device>devise loss>lose proof>prove proofs>proves"
        " safe>save relief>relieve complaint>complain intent>intend"
        " constraint>constrain descent>descend",
        "NOUN": "affect>effect affects>effects advise>advice breathe>breath believe>belief"
        " extend>extent choose>choice lose>loss prove>proof intend>intent constrain>constraint",
        "ADJ": "principle>principal lose>loose",
        "SCONJ": "weather>whether",
        "ADP": "trough>through threw>through thorough>through withing>within form>from",
    }.items()
    for pair in pairs.split()
}
# What one may rightly "effect".
_OBJECTS_OF_EFFECT = frozenset("change changes transition transfer reform savings escape".split())
_judge = judge_with("confusable", odds=2.5)


def propose(sentence: Sentence) -> Iterator[Proposal]:
    source = sentence.source
    for index, word in enumerate(sentence.words):
        right = _INTENDED.get((_part(source, index), word.text))
        objects = {source.words[x].text for x in source.dependents(index, "obj", "nsubj:pass")}
        is_meant = word.text.startswith("effect") and objects & _OBJECTS_OF_EFFECT
        # Not a word in quotation marks, which is only being named, or half of a compound.
        if right and not is_meant and not sentence.text[word.start - 1 : word.start].strip():
            reason = f"‘{word.text}’ is easily confused with ‘{right}’, which fits here."
            yield Proposal(
                range(index, index + 1), word.span, (right,), "R:SPELL", _judge, reason=reason
            )
        elif _is_double_degree(source, index):
            after = sentence.words[index + 1]
            span, reason = Span(word.start, after.end), f"‘{after.text}’ needs no ‘{word.text}’."
            yield Proposal(
                range(index, index + 2), span, (after.text,), "R:ADJ:FORM", _judge, reason=reason
            )


def _part(source: Parsed, index: int) -> str:
    """It returns the word's part of speech. A noun that describes the next one counts as "ADJ"."""
    describes = source.parse.relations[index] == "compound" and source.parse.heads[index] > index
    return "ADJ" if describes else source.parse.pos(index)


def _is_double_degree(source: Parsed, index: int) -> bool:
    """It returns true for "more smaller", but not where "more" counts the noun after it."""
    return (
        source.words[index].text in ("more", "most")
        and source.parse.heads[index] == index + 1
        and source.parse.form(index + 1) in ("JJR", "JJS", "RBR", "RBS")
        and source.words[index + 1].text.endswith(("er", "est", "worse", "worst"))
    )
