"""The sentences on which every finding counts as a false alarm."""

import random
from collections.abc import Sequence
from pathlib import Path

from gec_lsp.lab.corpora.files import find
from gec_lsp.lab.corpora.prose import Split, read_prose

KINDS = {"technical": "prose/tech-*.tsv", "general": "prose/general-*.tsv"}
# Their inline code is in backticks.
FORMAT = "markdown"


def clean_sentences(folders: Sequence[Path], split: Split, sample: int) -> dict[str, list[str]]:
    """It returns a seeded sample of each kind of prose."""
    pools = {kind: read_prose(find(folders, files), split) for kind, files in KINDS.items()}
    return {
        kind: random.Random(0).sample(pool, min(sample, len(pool))) for kind, pool in pools.items()
    }
