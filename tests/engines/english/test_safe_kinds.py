"""Which kinds of the model's edits may be made unseen, and from which confidence."""

import pytest

from gec_lsp.core.text import Span
from gec_lsp.engines.english.evidence import PRIOR, RISKY, SMALL, log_odds
from gec_lsp.engines.english.score.confidence import may_be_safe
from gec_lsp.lab.corpora.proofread import Mark, Proofread
from gec_lsp.lab.evaluation.proofread import Fix
from gec_lsp.lab.training.english.calibration import GOALS_ON_MANUALS, fit
from gec_lsp.lab.training.english.judging import Judged
from gec_lsp.lab.training.shared.thresholds import ScoredFix, choose_thresholds
from gec_lsp.packs.manifest import find_pack, read_manifest
from tests.support.trees import evidence_of


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("Open [>the/DT/det/file] log/NN file/NN .", True),
        ("We need [>to/TO/mark/sort] sort/VB it .", True),
        ("It is done [,>;] we can go .", True),
        ("If the lamp on the left is red [>,] wait .", True),
        ("For example [>,] it stops .", True),
        ("It can , for example [>,] stop .", True),
        ("It may stop [>,] for instance .", True),
        ("We read the logs of the job , which [fail/VBP>fails/VBZ] often .", False),
        ("They began [work/VB>working/VBG] at noon .", False),
        ("It fails if [>the/DT/det/count] count/NN is zero .", False),
        ("There are [>a/DT/det/reasons] few/JJ reasons/NNS to wait .", False),
        ("It takes [a/DT/det/time>] little/JJ time/NN .", False),
        ("It can [>,] for example stop .", False),
        ("It can for example [>,] stop .", False),
    ],
)
def test_only_some_small_edits_may_be_safe(written, expected):
    [found] = evidence_of(written)
    assert SMALL in found and may_be_safe(found) == expected


def test_a_kinds_risk_has_no_say_in_its_confidence():
    assert RISKY not in fit([Judged({PRIOR: log_odds(0.9), SMALL: 1, RISKY: 1}, 0, 1, "fixes", 0)])


def test_a_few_right_fixes_do_not_lower_the_shipped_threshold():
    manuals = [Proofread("So we go.", [[Mark(2, 2, ",", "punctuation", True)]])] * 2
    scored = [ScoredFix(row, Fix(Span(2, 2), ","), x, True) for row, x in enumerate([0.8, 0.99])]
    shipped = read_manifest(find_pack("open")).calibration.thresholds["safe"]
    assert choose_thresholds(manuals, scored, GOALS_ON_MANUALS)["safe"][0] == shipped
