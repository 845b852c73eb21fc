"""A cell or a line may hold a word or two, or only a mark."""

import random

from gec_lsp.core.codes import SKIPPED
from tests.support.common import random_text


def test_a_very_short_text_is_checked(checker):
    rng = random.Random(0)
    pieces = ["a", "an ", "I", "the ", "is", "to ", "'s", "teh", "No", "`x`", *" .,?(-3"]
    text = "\n\n".join(random_text(rng, 3, pieces) for _ in range(60))
    for finding in checker.check(text, format="markdown"):
        assert finding.code != SKIPPED and finding.start < finding.end
