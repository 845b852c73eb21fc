"""The taggers, which find a sentence's suspects with a pack's CRFs."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from gec_lsp.core.chinese_script import script_of
from gec_lsp.core.progress import Report
from gec_lsp.engines.chinese import paper
from gec_lsp.engines.chinese.corrections import judged_suspects
from gec_lsp.engines.chinese.crf import MIN_MARGINAL, Crf, spans, without_overlaps
from gec_lsp.engines.chinese.encoder import Encoder, Prediction, Runtime, load_bert
from gec_lsp.engines.chinese.features import features
from gec_lsp.engines.chinese.fixes import fixes
from gec_lsp.engines.chinese.judge import Judge
from gec_lsp.engines.chinese.lexicon import Lexicon
from gec_lsp.engines.chinese.mixed_script import mixed_script_suspects
from gec_lsp.engines.chinese.normalisation import Normalised
from gec_lsp.engines.chinese.proposals import Proposer
from gec_lsp.engines.chinese.tags import Suspect
from gec_lsp.engines.chinese.usage import Usage
from gec_lsp.engines.chinese.vocabulary import FOREIGN, NUMBER, Vocabulary
from gec_lsp.engines.chinese.words import clauses, is_han
from gec_lsp.packs.chinese_manifest import (
    GRAMMAR_CRF,
    JUDGE,
    LEXICON,
    SPELLING_CRF,
    USAGE,
    ChineseManifest,
    Tagging,
    read_chinese_manifest,
)
from gec_lsp.packs.manifest import verify


class Tagged(NamedTuple):
    """The suspects of each CRF. No corpus marks both grammar and spelling, so there are two."""

    grammar: list[Suspect]
    spelling: list[Suspect]

    def merged(self) -> list[Suspect]:
        """It returns both lists without overlaps.

        A likely misspelling wins over a grammar mistake.
        """
        sure = [x for x in self.spelling if x.confidence >= 0.5]
        rest = (x for x in self.grammar if not any(x.touches(other) for other in sure))
        return without_overlaps([*self.spelling, *rest])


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
    """The grammar CRF and the spelling CRF, over BERT's predictions."""

    def __init__(self, pack: Path, tagging: Tagging, lexicon: Lexicon, usage: Usage | None) -> None:
        min_marginal = tagging.judged_from or MIN_MARGINAL
        self._grammar, self._spelling = (
            Crf(pack / x, min_marginal) for x in (GRAMMAR_CRF, SPELLING_CRF)
        )
        self._evidence, self._lexicon, self._usage = tagging.evidence, lexicon, usage

    def __call__(self, text: str, prediction: Prediction) -> Tagged:
        """It returns both CRFs' suspects, which may overlap."""
        grammar, spelling = features(text, prediction, self._lexicon, self._evidence, self._usage)
        return Tagged(
            [x for x in spans(self._grammar.marginals(grammar)) if _may_be_flagged(text, x)],
            [
                Suspect(at, at + 1, "C", chances["C"])
                for at, chances in enumerate(self._spelling.marginals(spelling))
                if chances and is_han(text[at : at + 1])
            ],
        )


def _pruned(text: str, grammar: list[Suspect], tagging: Tagging) -> list[Suspect]:
    kept = without_overlaps(grammar)
    return most_confident_of_each_clause(text, kept) if tagging.one_per_clause else kept


class PaperTagger:
    """The paper's CRF, over words. It knows no fix but a deletion."""

    def __init__(self, pack: Path, manifest: ChineseManifest) -> None:
        self.manifest, self.lexicon = manifest, Lexicon({}, {})
        self._crf = Crf(pack / GRAMMAR_CRF)

    def tag(self, sentence: str, normalised: Normalised) -> Tagged:
        text, words = normalised.text, paper.terms(normalised.text)
        found = paper.suspects(words, self._crf.marginals(paper.features(words)))
        grammar = [x for x in found if _may_be_flagged(text, x)]
        return Tagged(_pruned(text, grammar, self.manifest.tagging), [])

    def fixes(self, text: str, suspect: Suspect) -> list[str]:
        return [""] if suspect.kind == "R" else []


class BertTagger:
    """Two CRFs over BERT's predictions. Fixes are slow, so they are made on demand."""

    def __init__(
        self,
        pack: Path,
        manifest: ChineseManifest,
        bert: tuple[Runtime, Vocabulary],
        usage: Usage | None = None,
    ) -> None:
        self.manifest, self.lexicon = manifest, read_pack_lexicon(pack)
        self.encoder = Encoder(*bert, self.lexicon, bool(usage))
        self._crfs = Crfs(pack, manifest.tagging, self.lexicon, usage)

    def tag(self, sentence: str, normalised: Normalised) -> Tagged:
        text = normalised.text
        grammar, spelling = self._crfs(text, self.encoder.prediction(text))
        return Tagged(_pruned(text, grammar, self.manifest.tagging), spelling)

    def fixes(self, text: str, suspect: Suspect) -> list[str]:
        return fixes(text, suspect, self.encoder, self.lexicon)


class JudgedTagger(BertTagger):
    """It keeps the suspects that a table or the judge has a fix for, each with its correction."""

    def __init__(
        self, pack: Path, manifest: ChineseManifest, bert: tuple[Runtime, Vocabulary]
    ) -> None:
        self.usage, self._judge = Usage.read(pack / USAGE), Judge.read(pack / JUDGE)
        super().__init__(pack, manifest, bert, self.usage)

    def tag(self, sentence: str, normalised: Normalised) -> Tagged:
        text, proposer = normalised.text, Proposer(self.encoder, self.lexicon, self.usage)
        grammar, spelling = self._crfs(text, self.encoder.prediction(text))
        judged = judged_suspects(text, grammar + spelling, proposer, self._judge)
        grammar, spelling = ([x for x in judged if (x.kind == "C") == y] for y in (False, True))
        if script_of(sentence) == "traditional":
            spelling = [x for x in spelling if not (x.correction and x.correction.simplified_only)]
        return Tagged(
            _pruned(text, grammar, self.manifest.tagging),
            without_overlaps([*spelling, *mixed_script_suspects(sentence, normalised, self.usage)]),
        )


def read_tagger(pack: Path, report: Report, torch_device: str | None) -> PaperTagger | BertTagger:
    manifest = read_chinese_manifest(pack)
    verify(pack, manifest.checksums, "install the pack again")
    if not (manifest.base and manifest.architecture):
        return PaperTagger(pack, manifest)
    bert = load_bert(pack, manifest, report, torch_device)
    return (JudgedTagger if manifest.tagging.judged_from else BertTagger)(pack, manifest, bert)
