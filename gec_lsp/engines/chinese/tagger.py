"""A pack's CRFs, deciding what is wrong with a sentence."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from gec_lsp.core.progress import Report
from gec_lsp.engines.chinese import paper
from gec_lsp.engines.chinese.crf import Crf, apart, spans
from gec_lsp.engines.chinese.encoder import Encoder
from gec_lsp.engines.chinese.features import features
from gec_lsp.engines.chinese.lexicon import Lexicon
from gec_lsp.engines.chinese.tags import Suspect
from gec_lsp.engines.chinese.vocabulary import FOREIGN, NUMBER
from gec_lsp.engines.chinese.words import clauses, is_han
from gec_lsp.packs.build import built_pack
from gec_lsp.packs.chinese_manifest import (
    GRAMMAR_CRF,
    LEXICON,
    SPELLING_CRF,
    read_chinese_manifest,
)
from gec_lsp.packs.manifest import verify


class Tagged(NamedTuple):
    """No corpus marks both, so each has a CRF of its own."""

    grammar: list[Suspect]
    spelling: list[Suspect]

    def merged(self) -> list[Suspect]:
        """A wrong character also makes a wrong word, but is the more telling of the two."""
        sure = [x for x in self.spelling if x.confidence >= 0.5]
        rest = (x for x in self.grammar if not any(x.touches(other) for other in sure))
        return apart([*self.spelling, *rest])


def read_pack_lexicon(pack: Path) -> Lexicon:
    return Lexicon(**json.loads((pack / LEXICON).read_bytes()))


def _may_be_flagged(text: str, suspect: Suspect) -> bool:
    if suspect.kind == "M":
        return text[min(suspect.start, len(text) - 1)] not in (FOREIGN, NUMBER)
    return is_han(suspect.span.of(text))


def most_confident_of_each_clause(text: str, suspects: Sequence[Suspect]) -> list[Suspect]:
    groups = (
        [x for x in suspects if start <= min(x.start, len(text) - 1) < end]
        for start, end in clauses(text)
    )
    return [max(group, key=lambda x: x.confidence) for group in groups if group]


class Tagger:
    """Its text is a reading's. Without an encoder, it is the paper's tagger."""

    def __init__(self, pack: Path, report: Report) -> None:
        self.manifest = manifest = read_chinese_manifest(pack)
        verify(pack, manifest.checksums, "install the pack again")
        self._grammar = Crf(pack / GRAMMAR_CRF)
        self.encoder, self.lexicon = None, Lexicon({}, {})
        if manifest.base and manifest.architecture:
            built = built_pack(pack, manifest, report)
            self.lexicon, self._spelling = read_pack_lexicon(pack), Crf(pack / SPELLING_CRF)
            self.encoder = Encoder(built, manifest.architecture, self.lexicon)

    def tag(self, text: str) -> Tagged:
        tagging, spelling = self.manifest.tagging, []
        if self.encoder:
            opinion = self.encoder.opinion(text)
            of_grammar, of_spelling = features(text, opinion, self.lexicon, tagging.evidence)
            found: Iterable[Suspect] = spans(self._grammar.marginals(of_grammar))
            spelling = [
                Suspect(at, at + 1, "C", chances["C"])
                for at, chances in enumerate(self._spelling.marginals(of_spelling))
                if chances and is_han(text[at : at + 1])
            ]
        else:
            words = paper.terms(text)
            found = paper.suspects(words, self._grammar.marginals(paper.features(words)))
        grammar = apart(x for x in found if _may_be_flagged(text, x))
        if tagging.one_per_clause:
            grammar = most_confident_of_each_clause(text, grammar)
        return Tagged(grammar, spelling)
