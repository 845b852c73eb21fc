"""Pausing, the ways back from a dismissal, and what the server says of a file."""
# ruff: noqa: F811 (`start` is an imported fixture)

import json

import pytest

from tests.lsp.test_actions import SPELL, SVA, TEXT, project, wait_for  # noqa: F401
from tests.support.editor import CAPABLE, MESSAGE, URI, span, start  # noqa: F401
from tests.support.fake_model import make_pack

QUESTION, STANDING = "window/showMessageRequest", "gec-lsp/documentStatus"
ASKING = {"window": {"showMessage": {}, "showDocument": {"support": True}}}
STATUS = {"status_notifications": True}
DISMISSALS = [
    "Add ‘teh’ to your dictionary",
    "Add ‘teh’ to the project’s dictionary",
    "Ignore this finding at ‘teh’",
    "Switch off spelling for this project",
]


def stored(folder):
    """Every file's bytes, and every folder."""
    paths = (x for x in folder.rglob("*") if x.suffix != ".lock")
    return {x: x.is_file() and x.read_bytes() for x in paths}


def document_status(editor, uri=URI):
    while (now := editor.next(STANDING))["uri"] != uri or now["state"] == "pending":
        pass
    return now


def said(editor):
    return editor.next(MESSAGE)["message"].removeprefix("gec-lsp: ")


def test_pausing_a_file_and_the_workspace(start, tmp_path):
    editor, other = start(BATCHES=tmp_path / "log"), "file:///notes/b.md"
    for uri in (URI, other):
        editor.open("The kids is here.", uri)
        assert editor.codes(1, uri) == [SVA]
    editor.choose("Pause checking in this file", span(0, 9))
    wait_for(editor, [])
    editor.type(2, span(0, 0), "Teh end. ")
    assert editor.actions(span(0, 0), triggerKind=2) == []
    assert editor.actions(span(0, 9), other)
    assert "Teh end." not in (tmp_path / "log").read_text()
    editor.choose("Resume checking in this file", span(0, 0))
    wait_for(editor, [SPELL, SVA])

    editor.execute("gec-lsp.pause")
    editor.open("The kids is there.", third := "file:///notes/c.md")
    assert editor.codes(1, third) == []
    editor.execute("gec-lsp.resume", third)
    wait_for(editor, [SVA])
    assert editor.execute("gec-lsp.status", URI)["reason"] == "paused"
    editor.execute("gec-lsp.resume")
    assert editor.codes(1, other) == [SVA]


@pytest.mark.parametrize("has_files", [False, True])
def test_each_dismissal_has_an_undo_button_that_leaves_no_trace(
    start, project, tmp_path, has_files
):
    if has_files:
        (project / ".gec-lsp").mkdir()
        (project / ".gec-lsp/dictionary.txt").write_bytes(b"# Ours\r\netcd\r\n")
        (project / "gec-lsp.toml").write_text('ignore = ["M:"]  # Why\n')
        table = {"format": 1, "findings": ["z"], "words": {}}
        (project / ".gec-lsp/ignored.json").write_text(json.dumps(table, indent=1) + "\n")
    before, uri = stored(tmp_path), (project / "a.md").as_uri()
    editor = start(ASKING, params={"rootUri": project.as_uri()})
    editor.replies[QUESTION] = NotImplemented
    editor.open("We saw teh dog.", uri)
    editor.diagnostics(1, uri)
    for title in DISMISSALS:
        editor.choose(title, span(0, 8), uri)
        wait_for(editor, [])
        question = [x for x in editor.seen if x.get("method") == QUESTION][-1]
        assert question["params"]["actions"] == [{"title": "Undo"}]
        editor.send(id=question["id"], result={"title": "Undo"})
        wait_for(editor, [SPELL])
        assert stored(tmp_path) == before


def test_an_editor_whose_questions_block_gets_undo_as_an_action(start, tmp_path):
    editor = start(ASKING, params={"clientInfo": {"name": "Neovim"}})
    editor.open(TEXT)
    editor.diagnostics(1)
    editor.choose(DISMISSALS[0], span(0, 16))
    editor.execute("gec-lsp.addWord", URI, "teh", "user")  # It changes nothing, so it has no undo.
    wait_for(editor, [SVA])
    assert (editor.sent(QUESTION), len(editor.sent(MESSAGE))) == ([], 1)
    (tmp_path / "user/dictionary.txt").write_text("teh\netcd\n")
    editor.choose(f"Undo: {DISMISSALS[0]}", span(0, 0))
    wait_for(editor, [SVA, SPELL, SPELL])
    assert (tmp_path / "user/dictionary.txt").read_text() == "etcd\n"
    editor.execute("gec-lsp.undo")
    assert editor.sent(MESSAGE)[-1]["message"] == "gec-lsp: there is nothing to undo"


def test_listing_ignored_findings_by_their_words_and_opening_the_dictionary(start, tmp_path):
    (tmp_path / "user/ignored.json").write_text('{"format": 1, "findings": ["2f6037d68e0c786a"]}')
    editor = start(ASKING)
    editor.open(TEXT)
    editor.diagnostics(1)
    editor.choose(DISMISSALS[2], span(0, 16))
    wait_for(editor, [SVA, SPELL])
    editor.replies[QUESTION] = NotImplemented
    listed = editor.execute("gec-lsp.listIgnored")
    assert [x["words"] for x in listed] == ["kids is at [teh] gate", ""]
    question = [x for x in editor.seen if x.get("method") == QUESTION][-1]
    first, second = question["params"]["actions"]
    assert second == {"title": "Words unknown (2f6037)"}
    editor.send(id=question["id"], result=first)
    wait_for(editor, [SVA, SPELL, SPELL])
    assert editor.execute("gec-lsp.listIgnored", URI) == listed[1:]

    editor.execute("gec-lsp.openDictionary")
    dictionary = tmp_path / "user/dictionary.txt"
    assert editor.sent("window/showDocument")[0]["uri"] == dictionary.as_uri()
    assert dictionary.read_text() == ""
    for arguments in ([URI, "user", "more"], [3]):
        command = {"command": "gec-lsp.openDictionary", "arguments": arguments}
        assert editor.reply("workspace/executeCommand", command)["error"]["code"] == -32602


def test_clean_is_told_from_not_checked_and_a_quick_check_is_not_shown(start):
    editor = start(CAPABLE, STATUS | {"exclude": ["old.md"], "languages": ["en"]}, LONG_CHECK=60)
    for name, text, state, reason, answer in [
        ("a.md", "All is well.", "clean", "", "there is nothing to fix"),
        ("old.md", TEXT, "unchecked", "excluded", "old.md is not checked: it is excluded"),
        ("a.csv", TEXT, "unchecked", "unknown format", "a.csv is not checked: gec-lsp does not"),
        ("b.md", "这是我的帐号。", "unchecked", "no language", "b.md is not checked: none of it"),
    ]:
        editor.open(text, uri := f"file:///notes/{name}", "")
        now = document_status(editor, uri)
        assert (now["state"], now["reason"], now["remote"]) == (state, reason, "")
        editor.execute("gec-lsp.fixDocument", uri)
        assert answer in editor.sent(MESSAGE)[-1]["message"]
    editor.type(2, span(0, 0), "The kids is here. ")
    assert document_status(editor)["message"] == "a.md has 1 finding"
    assert editor.sent("gec-lsp/status") == []


@pytest.mark.parametrize(
    ("setting", "remote"),
    [
        ({"worker_url": "http://127.0.0.1:8000/"}, "http://127.0.0.1:8000"),
        ({"worker_command": ["env", "GEC_LSP_TOKEN=abc", "w"]}, "env GEC_LSP_TOKEN=… w"),
    ],
)
def test_where_sentences_go(start, setting, remote):
    editor = start(options=STATUS | setting, GEC_LSP_TOKEN="abc")
    editor.execute("gec-lsp.pause")  # Nothing is sent there.
    editor.open(TEXT)
    assert document_status(editor)["remote"] == remote
    editor.execute("gec-lsp.status")
    assert editor.sent(MESSAGE)[-1]["message"].endswith(f"Sentences go to {remote}")


def test_fix_document_says_how_many_fixes_it_made_or_why_none(start, tmp_path):
    editor = start(CAPABLE, {"chinese_pack": make_pack(tmp_path / "pack", "zh")})
    editor.open(f"{TEXT}\n他很不高兴。")
    editor.execute("gec-lsp.fixDocument", URI)
    assert said(editor) == "made 3 fixes. 1 finding has no fix"
    editor.replies["workspace/applyEdit"] = {"applied": False, "failureReason": "read-only"}
    editor.execute("gec-lsp.fixDocument", URI)
    assert said(editor) == "the editor did not apply the fixes: read-only"


def test_the_fix_commands_say_that_the_check_failed(start, tmp_path):
    editor = start(CAPABLE, {"chinese_pack": make_pack(tmp_path / "pack", "zh")})
    (tmp_path / "pack/broken").touch()
    editor.open("我买了一书。\n\n" + "\n\n".join(f"Room {x} is here." for x in range(20)))
    assert said(editor) == "no zh model"
    for command in (["fixDocument", URI], ["fixSentence", URI, {"line": 0, "character": 1}]):
        editor.seen.clear()
        editor.execute(f"gec-lsp.{command[0]}", *command[1:])
        (message,) = editor.sent(MESSAGE)
        assert message["message"].endswith("because the check failed: no zh model")
    editor.type(2, span(2, 0), "The kids is here. ")
    editor.execute("gec-lsp.fixDocument", URI)
    assert said(editor) == "made 1 fix, but part of the check failed: no zh model"


def test_saving_shows_a_held_back_finding_unless_the_editor_saves_by_itself(start):
    editor, document = start(), {"textDocument": {"uri": URI}}
    editor.open("")
    editor.type(2, span(0, 0), "We went to the park")
    assert editor.codes(2) == []
    editor.tell("textDocument/willSave", document | {"reason": 2})
    editor.tell("textDocument/didSave", document)
    assert editor.actions(span(0, 18)) == []
    editor.tell("textDocument/didSave", document)
    assert editor.codes(2) == ["M:PUNCT"]
