"""No fix is made unseen unless it is safe, and nothing unchecked looks clean."""
# ruff: noqa: F811 (`start` is an imported fixture)

import json

from gec_lsp.lsp.pauses import Pauses
from tests.lsp.test_actions import SPELL, SVA, edits, project  # noqa: F401
from tests.lsp.test_control import STANDING, STATUS, document_status, said
from tests.support.editor import CAPABLE, MESSAGE, PREVIEWING, URI, span, start  # noqa: F401
from tests.support.fake_model import make_pack

MIXED = "We saw teh big mistake.\n\n## See teh lake\n"
APPLY = "workspace/applyEdit"


def fix_all(editor, uri=URI):
    return [edits(x["edit"]) for x in editor.actions(span(0, 0), uri, only=["source.fixAll"])]


def state(editor, uri=URI):
    return editor.execute("gec-lsp.status", uri)["state"]


def until_it_is(editor, wanted, uri=URI):
    while (now := document_status(editor, uri))["state"] != wanted:
        pass
    return now


def test_unsafe_fixes_need_confirmation(start):
    editor = start(PREVIEWING)
    editor.open(MIXED)
    editor.execute("gec-lsp.fixDocument", URI)
    assert said(editor) == "made the chosen fixes"
    edit = editor.sent(APPLY)[0]["edit"]
    assert [
        (x["newText"], edit["changeAnnotations"][x["annotationId"]]["needsConfirmation"])
        for x in edit["documentChanges"][0]["edits"]
    ] == [("the", False), ("grave", True), ("the", True)]
    editor.replies[APPLY] = {"applied": False}  # To discard a preview is no error.
    editor.execute("gec-lsp.fixDocument", URI)
    editor.execute("gec-lsp.status")
    editor.execute("gec-lsp.status")
    assert {x["type"] for x in editor.sent(MESSAGE)} == {3}


def test_without_a_preview_and_on_save_only_the_safe_ones_are_made(start):
    editor = start(CAPABLE)
    editor.open(MIXED)
    assert fix_all(editor) == [[(7, "the")]]  # It waits for the check.
    editor.choose("Make the document’s safe fixes, and leave 2", span(0, 8))
    assert said(editor) == "made 1 fix. 2 unsafe fixes remain among the quick fixes"
    assert edits(editor.sent(APPLY)[0]["edit"]) == [(7, "the")]


def test_the_baseline_and_broken_settings(start, project):
    settings, baseline = project / "gec-lsp.toml", project / "old.json"
    settings.write_text('baseline = "old.json"')
    editor, uri = start(CAPABLE, STATUS), (project / "a.md").as_uri()
    editor.open("The kids is here.\n\nWe saw teh dog.\n", uri)
    assert "there is no baseline" in until_it_is(editor, "failed", uri)["message"]

    entry = {"words": "The kids [is] here", "code": SVA, "fingerprint": ""}
    baseline.write_text(json.dumps({"format": 1, "files": {"a.md": [entry]}}))
    while (now := document_status(editor, uri))["findings"] != 1:
        pass
    assert now["message"] == "a.md has 1 finding, besides 1 in the baseline"
    shown = editor.sent("textDocument/publishDiagnostics")[-1]["diagnostics"]
    assert [(x["severity"], x["message"]) for x in shown] == [
        (4, "Wrong. (In the baseline)"),
        (3, "Wrong."),
    ]
    editor.execute("gec-lsp.fixDocument", uri)
    assert said(editor) == "made 1 fix. 1 finding is in the baseline"
    assert [edits(editor.sent(APPLY)[0]["edit"])] == fix_all(editor, uri) == [[(7, "the")]]
    editor.type(2, span(2, 7, 10), "the", uri)
    until_it_is(editor, "clean", uri)

    settings.write_text("exclude = [")
    until_it_is(editor, "failed", uri)
    editor.execute("gec-lsp.fixDocument", uri)
    assert "the settings cannot be read" in editor.sent(MESSAGE)[-1]["message"]
    assert (len(editor.sent(APPLY)), fix_all(editor, uri)) == (1, [])
    assert state(editor, uri) == "failed" and editor.sent("gec-lsp/status")[-1]["state"] == "error"


def test_a_held_back_finding_and_another_language_are_not_clean(start):
    editor = start(options=STATUS)
    editor.open("All is well.\n\n")
    until_it_is(editor, "clean")
    editor.type(2, span(2, 0), "We went to the park")
    assert editor.codes(2) == []
    focus = {"textDocument": {"uri": URI}, "position": span(0, 0)["start"]}
    editor.tell("gec-lsp/focus", focus | {"caret": span(2, 19)["start"]})
    assert state(editor) == "pending"
    editor.tell("gec-lsp/focus", focus | {"caret": span(0, 3)["start"]})
    assert editor.codes(2) == ["M:PUNCT"]

    for name, text, reason in [
        ("fr", "Le chat dort sur la table. Il ne mange pas.", "no language"),
        ("ru", "# Setup\n\nЭто очень хорошая книга.", "other language"),
    ]:
        editor.open(text, uri := f"file:///notes/{name}.md")
        assert document_status(editor, uri)["reason"] == reason


def test_a_worker_that_keeps_failing_is_an_error_while_it_is_tried_again(start, tmp_path):
    pack = make_pack(tmp_path / "pack", "zh")
    (tmp_path / "pack/broken").touch()
    editor = start(options=STATUS | {"chinese_pack": pack}, LONG_CHECK=0.01, BATCH_SECONDS=0.2)
    editor.open("我买了一书。")
    until_it_is(editor, "failed")
    editor.seen.clear()
    editor.type(2, span(0, 0), "The kids is here.\n\n")  # English keeps the next try going.
    editor.diagnostics(2)
    assert state(editor) == "failed"
    assert editor.sent("gec-lsp/status") == editor.sent(STANDING) == []


def test_pauses_and_kinds_that_are_off_outlast_the_server(start, project, tmp_path):
    def started():
        editor = start(params={"rootUri": project.as_uri()}, BATCHES=tmp_path / "log")
        for uri in (paused, other, untitled):
            editor.open("We saw teh dog." if uri == other else "It is secret.", uri)
        return editor

    def reasons(*uris):
        return [editor.execute("gec-lsp.status", x)["reason"] for x in uris]

    def reopen(language):
        editor.tell("textDocument/didClose", {"textDocument": {"uri": untitled}})
        editor.open("It is new.", untitled, language)

    paused, other = ((project / x).as_uri() for x in ("a.md", "b.md"))
    untitled = "untitled:Untitled-1"
    editor = started()
    editor.execute("gec-lsp.ignoreCode", other, "spelling")
    for uri in (paused, untitled):
        editor.execute("gec-lsp.pause", uri)
    editor.process.stdin.close()
    editor.process.wait()
    (tmp_path / "log").write_text("")

    editor = started()
    assert editor.codes(1, other) == []
    assert reasons(paused, other, untitled) == ["paused", "", "paused"]
    assert "secret" not in (tmp_path / "log").read_text()
    reopen("latex")  # The same buffer, in another language.
    assert reasons(untitled) == ["paused"]
    reopen("latex")
    assert reasons(untitled) == [""]
    assert [x["key"] for x in editor.execute("gec-lsp.listSwitchedOff", other)] == ["spelling"]
    editor.execute("gec-lsp.switchOn", other, "spelling")
    assert editor.codes(1, other) == [SPELL]
    editor.execute("gec-lsp.pause")

    editor = started()
    assert reasons(other, untitled) == ["paused", "paused"]
    editor.execute("gec-lsp.resume")
    assert json.loads((tmp_path / "user/pauses.json").read_text()) == {"format": 1, "paused": {}}


def test_if_the_pauses_cannot_be_read_everything_is_paused(tmp_path, monkeypatch):
    monkeypatch.setenv("GEC_LSP_CONFIG", str(tmp_path))
    (tmp_path / "pauses.json").write_text("{")
    assert Pauses().is_paused(URI, []) and "pauses.json is damaged" in Pauses().problem
