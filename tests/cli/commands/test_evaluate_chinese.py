"""`gec-lsp evaluate --language zh` over a tiny corpus, with a rule in place of the model."""

import json
import re

from gec_lsp.core.edit import Edit
from gec_lsp.packs.manifest import find_pack
from gec_lsp.worker import backend
from gec_lsp.worker.client import Worker
from tests.support.command_line import write
from tests.support.fake_model import make_pack

# The pack shows 0.8 at normal sensitivity, and 0.6 at high.
RULES = [("布", "部", 0.99), ("再", "在", 0.7)]
MANUALS = [
    ("请先布署服务。", [(2, 3, "部", "spelling")]),
    ("文件再这个目录里。", [(2, 3, "在", "spelling")]),
    ("原因环境不同。", [(2, 2, "是", "missing")]),
    ("保存文件,然后退出。", [(4, 5, "，", "punctuation")]),
    ("请再试一次。", []),
]


def test_proofread_counts_marks_and_gives_words_apart(gec, monkeypatch, tmp_path):
    asked = []

    def correct(worker, pack, batch, report):
        asked.extend(batch)
        return [
            tuple(
                Edit(*match.span(), (fix,), "zh/spelling", "Wrong.", confidence)
                for wrong, fix, confidence in RULES
                for match in re.finditer(wrong, text)
            )
            for text in batch
        ]

    monkeypatch.setattr(Worker, "correct", correct)
    monkeypatch.setattr(backend, "find_pack", find_pack)
    keys = ("start", "end", "new", "kind")
    rows = (
        {"text": text, "register": "edited", "readings": [marks, marks]}
        for text, edits in MANUALS
        for marks in [[dict(zip(keys, x, strict=True), sure=True) for x in edits]]
    )
    write("proofread/test.jsonl", "\n".join(map(json.dumps, rows)))
    flags = "--data . --only proofread --sensitivity normal --sensitivity high".split()
    status, report, _ = gec("evaluate", "--chinese-pack", make_pack(tmp_path / "zh", "zh"), *flags)
    normal, high = report.split("Proofread manuals (test), high sensitivity")
    assert (status, normal.splitlines()) == (
        0,
        [
            "Proofread manuals (test), normal sensitivity",
            "  all: 50.0% of 4 mended; 100.0% of 2 findings right, and 0 alarms;"
            " 0.00 in 100 edited sentences",
            "  spelling: 50.0% of 2 mended",
            "  missing: 0.0% of 1 mended",
            "  punctuation: 100.0% of 1 mended",
            "  in words, without marks: 33.3% of 3 mended",
            "  safe fixes alone: 25.0% of 4 mended; 100.0% of 1 findings right, and 0 alarms;"
            " 0.00 in 100 edited sentences",
        ],
    )
    assert "without marks: 66.7% of 3" in high and "1 alarms; 20.00 in 100" in high
    assert asked == [text for text, _ in MANUALS]
