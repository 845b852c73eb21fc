"""What a document says about its own unknown words."""

import re

import pytest

from gec_lsp.checking.document import DocumentCheck
from gec_lsp.checking.workers import Workers
from gec_lsp.config.configuration import Configuration
from gec_lsp.config.settings import Settings
from gec_lsp.core.edit import Edit


@pytest.fixture
def flagged(monkeypatch):
    """The model takes "blit" and 蓝点 for slips that may be terms, and "teh" for a known one."""

    def correct(self, pack, texts, report):
        return [
            tuple(
                Edit(*x.span(), ("x",), "R:SPELL", "Wrong.", 1.0, term=x[0] * (x[0] != "teh"))
                for x in re.finditer("(?i)blits?|teh|蓝点", text)
            )
            for text in texts
        ]

    def check(text):
        found = DocumentCheck(workers, text, "markdown", Configuration(Settings(cache=False)))
        return [text[x.start : x.end] for x in found.finish(lambda *_: None).findings()]

    monkeypatch.setattr("gec_lsp.worker.client.Worker.correct", correct)
    workers = Workers()
    return check


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Run a blit. Time the blit.", ["blit", "blit"]),
        ("Run a blit. Time the blit. Blits are fast.", []),
        ("Run a blit.\n\nRun a blit.\n\nRun a blit.", ["blit"] * 3),
        ("Run a blit with `fast_blit()`.", []),
        ("Run a blit.\n\n```\nrunBlit();\n```", []),
        ("Run a [blit](docs/blit.md).", []),
        ("Run a blit with `blitter`.", ["blit"]),
        ("Run teh job. Time teh job. Stop teh job with `teh`.", ["teh"] * 3),
        ("这是一个蓝点。那也是蓝点。", ["蓝点"] * 2),
        ("这是一个蓝点。那也是蓝点。蓝点很多。", []),
    ],
)
def test_a_word_that_is_repeated_or_also_in_code_is_a_term(flagged, text, words):
    assert flagged(text) == words


def test_a_cached_sentence_is_judged_again_by_each_document(flagged):
    assert flagged("Run a blit.") == ["blit"]
    assert flagged("Run a blit.\n\n    blit()") == []
    assert flagged("Run a blit.") == ["blit"]
