"""The noun "setup" for the verb "set up", and the other way round."""

from collections.abc import Iterator

from gec_lsp.core.text import Span
from gec_lsp.engines.english.edits.alignment import Parsed
from gec_lsp.engines.english.lexicon.phrasal import PHRASAL
from gec_lsp.engines.english.propose.rule_odds import judge_with
from gec_lsp.engines.english.sentence import Proposal, Sentence

_VERBS = {"".join(parts): " ".join(parts) for parts in PHRASAL}
_judge = judge_with("phrasal", odds=2.5)


def propose(sentence: Sentence) -> Iterator[Proposal]:
    source, words = sentence.source, sentence.words
    for index, word in enumerate(words):
        if sentence.text[word.start - 1 : word.start].strip() or not word.text[1:].islower():
            continue
        if (verb := _VERBS.get(word.text.lower())) and _is_verb(source, index):
            fix, reason = word.text[0] + verb[1:], f"The verb is two words: ‘{verb}’."
            yield Proposal(
                range(index, index + 1), word.span, (fix,), "R:ORTH", _judge, reason=reason
            )
        elif _is_noun(source, index):
            span, noun = Span(word.start, words[index + 1].end), word.text + words[index + 1].text
            reason = f"The noun is one word: ‘{noun}’."
            yield Proposal(range(index, index + 2), span, (noun,), "R:ORTH", _judge, reason=reason)


def _is_verb(source: Parsed, index: int) -> bool:
    """It returns whether it is a verb with an object or auxiliary, and so no label or command."""
    parts = source.dependents(index, "obj", "aux", "mark", "nsubj")
    return source.parse.form(index) in ("VB", "VBP") and bool(parts)


def _is_noun(source: Parsed, index: int) -> bool:
    """It returns whether the two words are a noun, which "the log in the folder" does not have."""
    if not 0 < index < len(source.words) - 2:
        return False
    verb, particle = source.texts(range(index, index + 2))
    return (
        (verb, particle) in PHRASAL
        and source.parse.form(index - 1) in ("DT", "PRP$", "JJ")
        and source.parse.relations[index - 1] in ("det", "nmod:poss", "amod")
        and (particle in ("up", "down") or source.parse.pos(index + 2) in ("AUX", "PUNCT"))
    )
