"""Other packs' opinions of a tagger's edits, for an ensemble or for re-ranking.

They may be of either design, since they judge text and not tokens.
"""

from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean

from gec_lsp.core.progress import Report
from gec_lsp.core.text import replace
from gec_lsp.engines.english.score.evidence import PRIOR, TAGGED, log_odds, logistic
from gec_lsp.engines.english.score.weighing import Weighed
from gec_lsp.engines.english.sggec.ensemble import Ensemble
from gec_lsp.engines.english.sggec.loading import load_model
from gec_lsp.engines.english.sggec.subwords import END, Subwords
from gec_lsp.engines.english.steps import Asked

# For a sentence, and versions of it with one edit each: the chance that each edit is right.
Partner = Callable[[Asked, Sequence[str]], list[float]]


def t5_partner(pack: Path, backwards: bool, report: Report, torch_device: str | None) -> Partner:
    model, tokenizer = load_model(pack, report, torch_device)
    subwords = Subwords(tokenizer)

    def chances(asked: Asked, versions: Sequence[str]) -> list[float]:
        source, *others = map(subwords.read, (asked.text, *versions))
        outputs = [[*x.tokens[-2::-1], END] if backwards else x.tokens for x in (source, *others)]
        without, *scores = Ensemble([model.read([source])]).scores({0: outputs})[0]
        return [logistic(score - without) for score in scores]

    return chances


def tagger_partner(check: Callable[[Asked], Sequence[Weighed]]) -> Partner:
    """An edit that it does not propose itself has no chance."""

    def chances(asked: Asked, versions: Sequence[str]) -> list[float]:
        own = _tagged(asked, check(asked))
        return [logistic(own[x].judgement.evidence[PRIOR]) if x in own else 0.0 for x in versions]

    return chances


def _tagged(asked: Asked, found: Sequence[Weighed]) -> dict[str, Weighed]:
    """It returns the tagger's own edits, each by the text that it makes."""
    return {
        replace(asked.text, [(x.proposal.span, x.judgement.replacements[0])]): x
        for x in found
        if TAGGED in x.judgement.evidence
    }


def reweigh(asked: Asked, found: Sequence[Weighed], partners: Sequence[Partner]) -> None:
    """Each of the tagger's edits gets the mean of all the packs' chances for it."""
    if own := _tagged(asked, found) if partners else {}:
        opinions = (partner(asked, [*own]) for partner in partners)
        for (_, judgement), *chances in zip(own.values(), *opinions, strict=True):
            odds = log_odds(fmean([logistic(judgement.evidence[PRIOR]), *chances]))
            judgement.evidence.update({PRIOR: odds, "odds": odds})
