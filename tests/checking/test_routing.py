"""The checker with a fake model: languages, filters, Chinese ranges and the cache on disk."""

import random
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from gec_lsp import Checker, CheckError
from gec_lsp.checking.cache import cache_file
from gec_lsp.checking.document import DocumentCheck
from gec_lsp.checking.findings import place
from gec_lsp.checking.workers import Workers
from gec_lsp.config.configuration import Configuration
from gec_lsp.config.ignored import key_of
from gec_lsp.config.settings import Settings
from gec_lsp.core.edit import Edit
from gec_lsp.core.stand_ins import undescribed
from gec_lsp.core.text import STAND_IN
from gec_lsp.lsp.window import Parsed, window
from gec_lsp.prose.formats.table import sentences
from gec_lsp.worker.pool_protocol import LONGEST_SENTENCE
from tests.support import fake_model

MIXED = "The kids is in teh colour room.\n\n我买了一书。\n\n私は一书です。"


@pytest.fixture
def asked(monkeypatch, tmp_path):
    """The sentences that have reached a worker."""
    found = []

    def correct(self, pack, texts, report):
        found.extend(texts)
        return fake_model.correct(self, pack, texts, report)

    monkeypatch.setattr("gec_lsp.worker.client.Worker.correct", correct)
    monkeypatch.setenv("GEC_LSP_CACHE", str(tmp_path / "cache"))
    return found


@pytest.fixture
def pack(tmp_path):
    return fake_model.make_pack(tmp_path / "pack", "zh")


def findings(text, **settings):
    configuration = Configuration(Settings(**settings))
    return (
        DocumentCheck(Workers(), text, "markdown", configuration).finish(lambda *_: None).findings()
    )


@pytest.mark.parametrize(
    ("settings", "codes"),
    [
        ({}, ["R:VERB:SVA", "R:SPELL", "zh/missing"]),
        ({"languages": ("zh",)}, ["zh/missing"]),
        ({"ignore": ("R:V", "zh/")}, ["R:SPELL"]),
        ({"dialect": "british", "languages": ("en",)}, ["R:VERB:SVA", "R:SPELL"]),
        ({"dialect": "american", "languages": ("en",)}, ["R:VERB:SVA", "R:SPELL", "R:SPELL"]),
    ],
)
def test_settings_choose_the_findings(asked, pack, settings, codes):
    assert [x.code for x in findings(MIXED, chinese_pack=pack, **settings)] == codes
    assert "私は一书です。" not in asked


def test_a_pack_is_needed_only_once_its_language_is_seen(asked, pack):
    with Checker(chinese_pack=pack) as checker:
        Path(pack, "manifest.json").write_text("{")
        assert checker.check("The kids is here.")
        with pytest.raises(CheckError, match="damaged"):
            checker.check(MIXED)
    with pytest.raises(CheckError, match="nowhere is not a pack"):
        Checker(chinese_pack="nowhere")


@pytest.mark.parametrize(
    ("source", "edits", "expected"),
    [
        ("我买了一书。", [(4, 4, ("本", "些"))], [("书", ("本书", "些书"))]),
        ("我买了一书。", [(4, 4, ())], [("书", ())]),
        ("我吃过饭", [(4, 4, ("了",))], [("饭", ("饭了",))]),
        ("喜欢看书", [(0, 0, ("我",))], [("喜", ("我喜",))]),
        ("我买了一`x`。", [(4, 4, ("个",))], [("一", ("一个",))]),
        ("我买了一**书**。", [(4, 4, ("本",))], [("书", ("本书",))]),
        ("我买了一树。", [(4, 4, ("本",)), (4, 5, ("书",))], [("一", ("一本",)), ("树", ("书",))]),
        ("我很不**不**去。", [(2, 4, ("不",))], [("不**不", ())]),
    ],
)
def test_chinese_ranges(source, edits, expected):
    (sentence,) = sentences(source, "markdown")
    found = place(source, sentence, [Edit(*edit, "zh/missing", "", 1) for edit in edits])
    assert [(source[x.start : x.end], x.replacements) for x in found] == expected


def test_the_next_run_needs_no_worker_until_the_pack_changes(asked, pack):
    first = findings(MIXED, chinese_pack=pack)
    asked.clear()
    assert (findings(MIXED, chinese_pack=pack), asked) == (first, [])
    with Path(pack, "manifest.json").open("a") as manifest:
        manifest.write("\n")
    assert (findings(MIXED, chinese_pack=pack), asked) == (first, ["我买了一书。"])


def test_a_cache_that_is_off_corrupt_or_out_of_reach(asked, monkeypatch):
    text = "The kids is here."
    first = findings(text, cache=False)
    assert not cache_file().parent.exists()
    cache_file().parent.mkdir()
    cache_file().write_bytes(b"Not a database. " * 100)
    assert findings(text) == findings(text) == first
    assert asked == [text] * 2
    with closing(sqlite3.connect(cache_file())) as database:
        database.execute("ALTER TABLE sentences RENAME COLUMN edits TO other")
    assert findings(text) == findings(text) == first
    assert asked == [text] * 3
    monkeypatch.setenv("GEC_LSP_CACHE", str(cache_file()))
    assert findings(text) == first


def test_the_cache_is_bounded(asked, monkeypatch):
    monkeypatch.setattr("gec_lsp.checking.cache.ON_DISK", 3)
    lines = [f"This is line {x}." for x in range(5)]
    for _ in range(2):
        findings(" ".join(lines))
    assert asked == lines + lines[:2]


def test_a_window_reads_as_it_does_in_its_document():
    def outline(text):
        return DocumentCheck(
            Workers(), text, "markdown", Configuration(Settings(languages=()))
        ).outline

    rng, used = random.Random(1), 0
    blocks = [
        "It rains.",
        "- An item\n  goes on.",
        "```\nNot prose.\n\nNor this.\n\nOr this.\n```",
        "> A quote.",
        "<!-- gec: off -->",
        "<!-- gec: on -->",
        "    Deep.",
        "# Title",
    ]
    for _ in range(300):
        old = "\n\n".join(rng.choices(blocks, k=8))
        at = rng.choice(
            [i for i in range(1, len(old)) if old[i - 1 : i + 1] in ("s.", "n.", "e.")] or [0]
        )
        new = old[:at] + " more" + old[at:]
        if span := window(Parsed(old, outline(old)), new, "markdown"):
            used += 1
            whole = [(x.start, text) for x, text in outline(new) if x.overlaps(span)]
            assert [(x.start + span.start, text) for x, text in outline(span.of(new))] == whole
    assert 100 < used < 300


def test_no_window_holds_a_heading_that_a_link_elsewhere_names():
    for link, alone in {"#teh-rules": False, "#other": True}.items():
        text = f"See [this]({link}).\n\n" + "Some text.\n\n" * 400 + "# Teh rules\n\nEnd.\n"
        whole = DocumentCheck(Workers(), text, "markdown", Configuration(Settings(languages=())))
        found = window(
            Parsed(text, whole.outline, whole.context_dependent), text + "More.\n", "markdown"
        )
        assert bool(found) == alone


def test_the_english_engine_alone_is_told_what_the_stand_ins_are(asked):
    text = "Use `ls` in teh $x$.\n\nUse `cat` in teh $x$.\n\n我用 `ls` 买了一书。"
    check = DocumentCheck(Workers(), text, "markdown").finish(lambda *_: None)
    bare = f"Use {STAND_IN} in teh {STAND_IN}."
    assert list(map(undescribed, asked)) == [
        (bare, [("code", "ls"), ("formula", "x")]),
        (bare, [("code", "cat"), ("formula", "x")]),
        (f"我用 {STAND_IN} 买了一书。", []),
    ]
    # Users' files know a finding by a key that is made of the bare sentence.
    key = key_of(fake_model.edits(bare)[0], bare)
    assert [x.key for x in check.marks()[:2]] == [key, key]


def test_a_sentence_of_many_stand_ins_still_fits_a_pool(asked):
    findings("Use " + "`a_rather_long_name`, " * 60 + "or none.")
    assert len(asked[0]) <= LONGEST_SENTENCE
