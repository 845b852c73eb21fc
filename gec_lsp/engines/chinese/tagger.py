"""A pack's CRFs, deciding what is wrong with a sentence."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from gec_lsp.core.progress import Report
from gec_lsp.engines.chinese import paper
from gec_lsp.engines.chinese.crf import FAINTEST, Crf, apart, spans
from gec_lsp.engines.chinese.encoder import Encoder, Opinion
from gec_lsp.engines.chinese.features import features
from gec_lsp.engines.chinese.judge import Judge
from gec_lsp.engines.chinese.lexicon import Lexicon
from gec_lsp.engines.chinese.proposals import Proposer
from gec_lsp.engines.chinese.remedies import remedied
from gec_lsp.engines.chinese.tags import Suspect
from gec_lsp.engines.chinese.usage import Usage
from gec_lsp.engines.chinese.vocabulary import FOREIGN, NUMBER
from gec_lsp.engines.chinese.words import clauses, is_han
from gec_lsp.packs.build import built_pack
from gec_lsp.packs.chinese_manifest import (
    GRAMMAR_CRF,
    JUDGE,
    LEXICON,
    SPELLING_CRF,
    USAGE,
    Tagging,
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


class Crfs:
    """The two that read BERT's opinion."""

    def __init__(self, pack: Path, tagging: Tagging, lexicon: Lexicon, usage: Usage | None) -> None:
        faintest = tagging.judged_from or FAINTEST
        self._grammar, self._spelling = (
            Crf(pack / x, faintest) for x in (GRAMMAR_CRF, SPELLING_CRF)
        )
        self._evidence, self._lexicon, self._usage = tagging.evidence, lexicon, usage

    def __call__(self, text: str, opinion: Opinion) -> Tagged:
        """Spans may overlap."""
        grammar, spelling = features(text, opinion, self._lexicon, self._evidence, self._usage)
        return Tagged(
            [x for x in spans(self._grammar.marginals(grammar)) if _may_be_flagged(text, x)],
            [
                Suspect(at, at + 1, "C", chances["C"])
                for at, chances in enumerate(self._spelling.marginals(spelling))
                if chances and is_han(text[at : at + 1])
            ],
        )


class Tagger:
    """Its text is a reading's. Without an encoder, it is the paper's tagger."""

    def __init__(self, pack: Path, report: Report) -> None:
        self.manifest = manifest = read_chinese_manifest(pack)
        verify(pack, manifest.checksums, "install the pack again")
        self.encoder, self.lexicon, self.usage = None, Lexicon({}, {}), None
        if manifest.tagging.judged_from:
            self.usage, self._judge = Usage.read(pack / USAGE), Judge.read(pack / JUDGE)
        if manifest.base and manifest.architecture:
            built = built_pack(pack, manifest, report)
            self.lexicon = read_pack_lexicon(pack)
            self._crfs = Crfs(pack, manifest.tagging, self.lexicon, self.usage)
            self.encoder = Encoder(built, manifest.architecture, self.lexicon, bool(self.usage))
        else:
            self._papers = Crf(pack / GRAMMAR_CRF)

    def tag(self, text: str) -> Tagged:
        if self.encoder:
            grammar, spelling = self._crfs(text, self.encoder.opinion(text))
        else:
            words = paper.terms(text)
            found = paper.suspects(words, self._papers.marginals(paper.features(words)))
            grammar, spelling = [x for x in found if _may_be_flagged(text, x)], []
        if self.encoder and self.usage:
            proposer = Proposer(self.encoder, self.lexicon, self.usage)
            judged = remedied(text, grammar + spelling, proposer, self._judge)
            grammar, spelling = ([x for x in judged if (x.kind == "C") == y] for y in (False, True))
        grammar = apart(grammar)
        if self.manifest.tagging.one_per_clause:
            grammar = most_confident_of_each_clause(text, grammar)
        return Tagged(grammar, spelling)
