import pytest

from gec_lsp import Finding
from gec_lsp.lab.corpora.fixes import Fix
from gec_lsp.lab.evaluation.exact_match import judge


@pytest.mark.parametrize(
    ("start", "end", "fix", "mended"),
    [(5, 8, "use the", True), (9, 13, "the same", True), (0, 4, "Then,", False)],
)
def test_a_missing_word_is_mended_from_either_side_of_its_gap(start, end, fix, mended):
    pair = Fix((), "Then use same key.", "Then use the same key.")
    assert judge(pair, [Finding(start, end, "M:DET", "", (fix,), 1.0)]) == (mended, mended)
