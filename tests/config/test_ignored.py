"""The words that are kept with ignored findings."""

import json

import pytest

from gec_lsp.config.ignored import context_words, ignore_finding, ignored_words, restore_finding
from gec_lsp.core.text import Span


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Last week all the\r\nkids [is] at the old school.", "all the kids [is] at the old"),
        ("# Title\n\n[Teh] end.\n\nMore text.", "[Teh] end"),
        ("这是我的[帐]号，不是你的。", "是我的[帐]号，不是"),
        ("A \ud800 [teh] \x1b end", "A  [teh]  end"),
    ],
)
def test_a_findings_words(text, words):
    found = Span(text.index("["), text.index("]") - 1)
    assert context_words(text.replace("[", "").replace("]", ""), found) == words


def test_bare_keys_stay_beside_those_with_words(tmp_path):
    file = tmp_path / "ignored.json"
    file.write_text('{"format": 1, "findings": ["z", "a"], "note": "kept"}')
    ignore_finding(file, "m", "我的[帐]号")
    ignore_finding(file, "m")
    assert ignored_words(file) == {"a": "", "m": "我的[帐]号", "z": ""}
    assert "我的[帐]号" in file.read_text(encoding="utf-8")
    restore_finding(file, "m")
    left = {"format": 1, "findings": ["a", "z"], "note": "kept", "words": {}}
    assert json.loads(file.read_text()) == left
