"""Other packs' scores for a tagger's edits, for an ensemble or for re-ranking.

They may be of either design, since they judge text and not tokens.
"""

from collections.abc import Callable, Sequence
from statistics import fmean

from gec_lsp.core.text import replace
from gec_lsp.engines.english.evidence import PRIOR, TAGGED, log_odds, logistic
from gec_lsp.engines.english.loading import Pack
from gec_lsp.engines.english.sentence import Input, Scored
from gec_lsp.engines.english.sggec.ensemble import Ensemble
from gec_lsp.engines.english.sggec.subwords import END, Subwords

# For a sentence, and versions of it with one edit each: the chance that each edit is right.
Member = Callable[[Input, Sequence[str]], list[float]]


def t5_member(pack: Pack) -> Member:
    model, subwords, backwards = pack.load_t5(), Subwords(pack.tokenizer), pack.sizes.right_to_left

    def chances(asked: Input, versions: Sequence[str]) -> list[float]:
        source, *others = map(subwords.read, (asked.text, *versions))
        outputs = [[*x.tokens[-2::-1], END] if backwards else x.tokens for x in (source, *others)]
        without, *scores = Ensemble([model.read([source])]).scores({0: outputs})[0]
        return [logistic(score - without) for score in scores]

    return chances


def tagger_member(check: Callable[[Input], Sequence[Scored]]) -> Member:
    """It returns a member that gives no chance to an edit that it does not propose itself."""

    def chances(asked: Input, versions: Sequence[str]) -> list[float]:
        own = _tagged(asked, check(asked))
        return [logistic(own[x].judgement.evidence[PRIOR]) if x in own else 0.0 for x in versions]

    return chances


def _tagged(asked: Input, found: Sequence[Scored]) -> dict[str, Scored]:
    """It returns the tagger's own edits, each by the text that it makes."""
    return {
        replace(asked.text, [(x.proposal.span, x.judgement.replacements[0])]): x
        for x in found
        if TAGGED in x.judgement.evidence
    }


def average_chances(asked: Input, found: Sequence[Scored], members: Sequence[Member]) -> None:
    """It gives each of the tagger's edits the mean of all the packs' chances for it."""
    if own := _tagged(asked, found) if members else {}:
        by_member = (member(asked, [*own]) for member in members)
        for (_, judgement), *chances in zip(own.values(), *by_member, strict=True):
            odds = log_odds(fmean([logistic(judgement.evidence[PRIOR]), *chances]))
            judgement.evidence.update({PRIOR: odds, "odds": odds})
