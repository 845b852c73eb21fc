"""What release 0.1.0 (commit 0742581) stored still opens, and what it offered still works.

That release's own code made `stored/`: its server wrote the dictionaries and the ignored findings,
and its exporter the packs, which are tiny and random. It also printed findings.json and
parse.conllu, and listed its flags in flags.json.
"""
# ruff: noqa: F811 (`start` is an imported fixture)

import dataclasses
import json
import shutil
from pathlib import Path

import pytest

import gec_lsp
from gec_lsp.cli.main import commands
from tests.support.common import run
from tests.support.editor import DIAGNOSTICS, PREVIEWING, REAL, span, start  # noqa: F401

STORED = Path(__file__).with_name("stored")
FINDINGS = json.loads((STORED / "findings.json").read_bytes())
TEXT = (STORED / "project/notes.md").read_text("utf-8")
PACKS = ["--english-pack", "packs/english", "--chinese-pack", "packs/chinese"]


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(autouse=True)
def home(tmp_path, cache, monkeypatch):
    home = shutil.copytree(STORED, tmp_path / "home")
    monkeypatch.setenv("GEC_LSP_CONFIG", str(home / "user"))
    monkeypatch.setenv("GEC_LSP_BASE", str(home / "bases"))
    monkeypatch.setenv("GEC_LSP_CACHE", str(cache))
    monkeypatch.chdir(home / "project")
    return home


def contents(folder):
    return {x.relative_to(folder): x.read_bytes() for x in folder.rglob("*") if x.is_file()}


def check(*arguments, **options):
    status, output, errors = run("check", "--format", "json", *arguments, **options)
    assert status == (output.strip() != "[]"), errors
    return json.loads(output)


def test_its_settings_dictionaries_ignored_findings_and_packs_give_its_findings(home):
    keys = FINDINGS[0].keys() - {"message", "confidence"}  # Those may change between releases.
    found = check("notes.md")
    assert [{x: row[x] for x in keys} for row in found] == [
        {x: row[x] for x in keys} for row in FINDINGS
    ]
    assert all(row["message"] and 0 < row["confidence"] <= 1 for row in found)
    assert contents(home) == contents(STORED)


def test_its_english_pack_computes_what_it_did():
    parsed = run("parse", "--format", "conllu", "The wall is red.")
    assert parsed[:2] == (0, (STORED / "parse.conllu").read_text())


def test_doctor_finds_nothing_wrong_with_its_files():
    status, output, _ = run("doctor")
    lines = [" ".join(line.split()).partition(" (from")[0] for line in output.splitlines()]
    assert status == 0, output
    assert {'severity "warning"', 'ignore ["M:"]', 'exclude ["drafts/"]'} <= {*lines}
    assert {'sensitivity "high"', "idle_minutes 5", "cache false"} <= {*lines}


def test_each_of_its_flags_is_there_with_each_of_its_choices():
    for name, flags in json.loads((STORED / "flags.json").read_bytes()).items():
        now = {x: y.type for y in commands.commands[name].params for x in y.opts + y.secondary_opts}
        for flag, choices in flags.items():
            assert {*choices} <= {*getattr(now[flag], "choices", choices)}, (name, flag)


def test_its_flags_keep_their_meanings(home, tmp_path):
    """With no stored file to hide a finding, the same comes of flags alone."""
    for name in ("project/gec-lsp.toml", "user/gec-lsp.toml", "user/ignored.json"):
        (home / name).unlink()
    Path("other.md").write_text(TEXT, "utf-8")
    Path("notes.md").write_bytes(TEXT.encode("gbk"))
    flags = [*PACKS, "--device", "cpu", "--no-cache", "--sensitivity", "low", "--encoding", "gbk"]
    flags += ["--dialect", "american", "--dictionary", "terms.txt", "--exclude", "other.md"]
    flags += ["--input-format", "markdown", "notes.md", "other.md"]
    rows = check(*flags, "--language", "en")
    assert [x["replacements"] for x in rows] == [["color"], ["rumor"]]

    output = run("check", *flags, "--ignore", "R:", "--severity", "error", "--format", "github")[1]
    assert [x.partition(",")[0] for x in output.splitlines()] == ["::error file=notes.md"]
    assert run("check", *flags, "--fix", "--unsafe-fixes")[0] == 0
    fixed = TEXT.replace("colour", "color").replace("rumour", "rumor").replace("们非常", "们")
    assert Path("notes.md").read_bytes() == fixed.encode("gbk")


def test_its_diff_and_its_sarif():
    patch = run("check", "--diff", "--unsafe-fixes", "--language", "en", "notes.md")[1]
    assert "-The colour of the wall is red.\n+The color of the wall is red.\n" in patch
    report = run("check", "--format", "sarif", "--language", "en", "notes.md")[1]
    (result,) = json.loads(report)["runs"][0]["results"]
    assert (result["ruleId"], result["level"]) == ("R:SPELL", "warning")


def test_its_python_api():
    packs = {"english_pack": "packs/english", "chinese_pack": "packs/chinese"}
    with gec_lsp.Checker(sensitivity="high", **packs) as checker:
        (finding,) = checker.check("# 我们非常十分高兴。", format="markdown")
        with pytest.raises(gec_lsp.CheckError):
            checker.check("", format="none")
    assert isinstance(finding, gec_lsp.Finding) and finding.message and finding.confidence
    assert dataclasses.astuple(finding)[:3] == (4, 6, "zh/redundant")
    assert finding.replacements == ("",)
    assert checker.check("The wall is red.") == []  # It works after `close`, too.
    checker.close()


def test_its_lsp_commands_add_to_its_files(start, home):
    root, uri = (home / "project").as_uri(), (home / "project/notes.md").as_uri()
    editor = start(PREVIEWING, command=REAL, params={"rootUri": root}, GEC_LSP_CONFIG=home / "user")
    added = "\nThe honour is ours.\n\nThe humour is dry.\n\nThe labour is hard.\n"
    editor.open(TEXT + added, uri)

    def shows(*lines):
        while True:
            shown = [x["diagnostics"] for x in editor.sent(DIAGNOSTICS)][-1:]
            if [[x["range"]["start"]["line"] for x in each] for each in shown] == [[*lines]]:
                return
            editor.next(DIAGNOSTICS)

    def applied():
        (change,) = editor.sent("workspace/applyEdit")[-1]["edit"]["documentChanges"]
        return [x["newText"] for x in change["edits"]]

    shows(0, 12, 16, 18, 20)
    editor.execute("gec-lsp.fixSentence", uri, span(0, 0)["start"])
    assert applied() == ["color"]
    editor.execute("gec-lsp.fixDocument", uri)
    assert applied() == ["color", "", "honor", "humor", "labor"]

    offered = [x["command"] for x in editor.actions(span(20, 5), uri) if x.get("command")]
    (key,) = [x["arguments"][1] for x in offered if x["command"] == "gec-lsp.ignoreFinding"]
    editor.execute("gec-lsp.ignoreFinding", uri, key)
    editor.execute("gec-lsp.addWord", uri, "honour", "user")
    editor.execute("gec-lsp.addWord", uri, "humour", "project")
    editor.execute("gec-lsp.ignoreCode", uri, "zh/redundant")
    shows(0)  # So all that the release had hidden stays hidden.
    assert (home / "user/dictionary.txt").read_text() == "flavour\nhonour\n"
    assert Path("gec-lsp.toml").read_text().startswith("# Shared by the team.\n")
