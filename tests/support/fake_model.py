"""A few rules in place of the models, for tests of all that lies around them.

Run as a script, it is the server with these rules. Each batch is appended to the file BATCHES.
"""

import json
import os
import re
import time
from pathlib import Path

from gec_lsp.core.edit import Edit
from gec_lsp.core.errors import CheckError
from gec_lsp.core.stand_ins import undescribed
from gec_lsp.packs.manifest import read_header
from gec_lsp.worker.client import Worker

RULES = [
    (r"(?<=kids )is\b", ("are",), "R:VERB:SVA", ""),
    (r"(?P<governor>geese( and ducks)?) [^.]*?(honks)", ("honk",), "R:VERB:SVA", ""),
    (r"\b[Tt]eh\b", ("the", "ten"), "R:SPELL", ""),
    (r"\b[Kk]ubelet\b", ("cubelet",), "R:SPELL", ""),
    (r"\bbana\b", ("band",), "R:SPELL", ""),
    (r"\bcolour\b", ("color",), "R:SPELL", "american"),
    (r"(?<=We went to the park)$", (".",), "M:PUNCT", ""),
    (r"\bto the$", ("there",), "R:OTHER", ""),
    ("帐(?=号)", ("账",), "zh/spelling", ""),
    ("(?<=一)(?=书)", ("本", "些"), "zh/missing", ""),
    ("很不", (), "zh/disorder", ""),
    (r"\bbig(?= mistake)", ("grave",), "R:ADJ", ""),
    (r"\brecieve\b", ("receive",), "R:SPELL", ""),
    (r"(?<=She )receive\b", ("receives",), "R:VERB:SVA", ""),
]
UNSAFE = {"R:ADJ"}


def edits(sentence):
    return tuple(
        Edit(
            *match.span(match.lastindex or 0),
            *(fixes, code, "Wrong.", 0.999, "有误。" * code.startswith("zh"), dialect),
            *(match.span("governor") if match.lastindex else ()),
            safe=code not in UNSAFE,
        )
        for pattern, fixes, code, dialect in RULES
        for match in re.finditer(pattern, undescribed(sentence)[0])
    )


def correct(self, pack, sentences, report):
    if log := os.environ.get("BATCHES"):
        with Path(log).open("a") as file:
            print(json.dumps(sentences), file=file)
    if (Path(pack) / "broken").exists():
        raise CheckError(f"no {read_header(pack).language} model")
    if os.environ.pop("LOADING", None):
        for message, done in [("Downloading", 0.5), ("Downloading", 1), ("Building", 0.1)]:
            report(message, done)
    time.sleep(float(os.environ.get("BATCH_SECONDS", 0)))
    return [edits(sentence) for sentence in sentences]


def make_pack(folder, language):
    folder.mkdir(parents=True)
    manifest = {"format": 1, "language": language, "calibration": {}}
    (folder / "manifest.json").write_text(json.dumps(manifest))
    return str(folder)


if __name__ == "__main__":
    from gec_lsp.lsp import server, states, status

    Worker.correct = correct
    server.TICK, states.DEBOUNCE, states.BACK_OFF = 0.05, 0.1, (0.2,) * 100
    states.WORD_PAUSE = float(os.environ.get("WORD_PAUSE", 600))
    states.LARGE_PAUSE = float(os.environ.get("LARGE_PAUSE", 0.1))
    status.LONG_CHECK = float(os.environ.get("LONG_CHECK", status.LONG_CHECK))
    server.run()
