"""A sentence and its correction with hand-built parses, checked with no model."""

import re
from functools import cache
from types import SimpleNamespace

from gec_lsp.core.text import STAND_IN
from gec_lsp.engines.english.edits.alignment import Parsed
from gec_lsp.engines.english.edits.words import Parse, join_words, split_words
from gec_lsp.engines.english.explain.edit import explain
from gec_lsp.engines.english.lexicon.spelling import Dictionary
from gec_lsp.engines.english.propose.rules import by_rules
from gec_lsp.engines.english.rewriting import scored_edits
from gec_lsp.engines.english.sentence import Correction, T5Sentence
from gec_lsp.packs.manifest import Calibration

CLASSES = {
    "NNP": "PROPN", "NN": "NOUN", "VB": "VERB", "MD": "AUX", "DT": "DET", "JJ": "ADJ", "IN": "ADP",
    "TO": "PART", "RB": "ADV", "CD": "NUM", "CC": "CCONJ", "PRP": "PRON", "W": "PRON", "EX": "PRON",
}  # fmt: skip


def tree(written):
    """Each word is `text/tag/relation/head`, where the head is the nearest word with that text.

    The root, and any word whose place does not matter, needs only `text/tag` or `text`.
    """
    rows = [[*re.split("(?<=.)/", word), "", "", ""][:4] for word in written.split()]
    texts = [row[0] for row in rows]
    tags, heads = [], []
    for index, (_, form, relation, head) in enumerate(rows):
        kind = next((kind for start, kind in CLASSES.items() if form.startswith(start)), "X")
        tags.append(f"{'AUX' if relation in ('aux', 'cop') else kind} {form}")
        places = [place for place, text in enumerate(texts) if text.lower() == head.lower()]
        heads.append(min(places, key=lambda place: abs(place - index), default=index))
    text, words = join_words(
        (word, not (re.match(r"[-,.?:']|n't", word) or before == "-"))
        for before, word in zip(["", *texts], texts, strict=False)
    )
    return text, Parsed(words, Parse(tuple(tags), tuple(heads), tuple(row[2] for row in rows)))


class Indifferent:
    def chance(self, prefix, draft):
        yield from ()
        return 1.0


def checked(written, **weights):
    """The text and its edits. `[old>new]` marks what the correction changes, and `Z` is code."""
    sentence, found = _scored(written)
    return sentence.text, [explain(sentence, scored, Calibration(weights)) for scored in found]


def evidence_of(written):
    return [scored.judgement.evidence for scored in _scored(written)[1]]


def _scored(written):
    (text, source), (_, target) = (
        tree(re.sub(r"\[(.*?)>(.*?)\]", side, written)) for side in (r"\1", r"\2")
    )
    text = re.sub(r"\bZ\b", STAND_IN, text)
    subwords = SimpleNamespace(read=lambda text: SimpleNamespace(tokens=list(text)))
    suspicion = [0.0] * len(text)
    given = text, split_words(text), source, suspicion, _dictionary()
    sentence = T5Sentence(*given, subwords=subwords, decoder=Indifferent())
    try:
        next(scored_edits(sentence, by_rules(sentence), Correction(target)))
    except StopIteration as done:
        return sentence, done.value


_dictionary = cache(Dictionary)
