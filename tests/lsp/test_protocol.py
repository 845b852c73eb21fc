"""The server with a fake model: editing, clients of all kinds, and faults."""
# ruff: noqa: F811 (`start` is an imported fixture)

import json
import subprocess
import sys

import pytest

from gec_lsp.checking.document import LARGEST_DOCUMENT
from gec_lsp.core.explanations import link_to
from tests.support.editor import CAPABLE, DIAGNOSTICS, MESSAGE, URI, span, start  # noqa: F401
from tests.support.editors import until
from tests.support.fake_model import make_pack

SVA, SPELL = "R:VERB:SVA", "R:SPELL"


def batches(log):
    return [json.loads(line) for line in log.read_text().splitlines()]


@pytest.mark.parametrize(("encoding", "column"), [("utf-8", 17), (None, 13), ("utf-32", 12)])
def test_a_diagnostic_and_its_fix_in_the_clients_encoding(start, encoding, column):
    editor = start({"general": {"positionEncodings": [encoding]}} if encoding else {})
    assert editor.capabilities["positionEncoding"] == (encoding or "utf-16")
    assert editor.capabilities["textDocumentSync"]["change"] == 2
    editor.open("# Notes\n\n😀.\u2028The kids is at school.")
    where = span(2, column, column + 2)
    assert [(x["range"], x["code"]) for x in editor.diagnostics(1)] == [(where, SVA)]
    action = editor.actions(span(2, column + 1))[0]
    assert (action["kind"], action["isPreferred"]) == ("quickfix", True)
    assert action["edit"] == {"changes": {URI: [{"range": where, "newText": "are"}]}}
    assert editor.actions(span(0, 0)) == editor.actions(where, only=["refactor"]) == []


def test_a_diagnostic_links_to_its_explanation_and_says_what_its_fix_depends_on(start):
    offered = {"relatedInformation": True, "codeDescriptionSupport": True}
    editor = start({"textDocument": {"publishDiagnostics": offered}})
    editor.open("The geese and\nducks often honks.")
    (found,) = editor.diagnostics(1)
    assert found["codeDescription"] == {"href": link_to(SVA)}
    (related,) = found["relatedInformation"]
    assert related["message"] == "The fix for ‘honks’ depends on ‘geese and ducks’."


def test_what_is_being_typed_is_not_flagged(start):
    editor = start()
    editor.open("")
    line = column = 0
    for version, (typed, codes) in enumerate(
        [
            ("I like bana", []),
            (" ", [SPELL]),
            ("now.\n\nWe went to the", [SPELL]),
            (" ", [SPELL]),
            ("park", [SPELL]),
            ("\n\n", [SPELL, "M:PUNCT"]),
            ("The kids is at", [SPELL, "M:PUNCT", SVA]),
        ],
        start=2,
    ):
        editor.type(version, span(line, column), typed)
        assert editor.codes(version) == codes, typed
        line += typed.count("\n")
        column = len(typed.rpartition("\n")[2]) + column * ("\n" not in typed)


def test_after_a_pause_a_word_is_finished_but_its_sentence_is_not(start):
    editor = start(WORD_PAUSE=0.2)
    editor.open("We went to the \n\nI like ")
    editor.diagnostics(1)
    editor.type(2, span(2, 7), "bana")
    assert editor.codes(2) == ["R:OTHER"]
    assert editor.codes(2) == ["R:OTHER", SPELL]
    editor.type(3, span(0, 15), "park")
    assert editor.codes(3) == [SPELL]
    with pytest.raises(subprocess.TimeoutExpired):
        editor.process.wait(0.6)
    assert editor.actions(span(0, 18)) == []


def test_diagnostics_elsewhere_neither_flicker_nor_drift(start):
    editor = start(BATCH_SECONDS=0.05)
    editor.open("\n\n".join(f"The kids is in room {x} now." for x in range(30)))
    while len(editor.diagnostics()) < 30:
        pass
    editor.seen.clear()
    for version in range(2, 8):
        editor.type(version, span(0, 0), "Hello.\n\n")
        if version % 2:
            editor.diagnostics(version)
    # Every sentence changes at once, and its check takes several batches.
    changes = [{"range": span(12 + 2 * x, 15, 19), "text": "hall"} for x in reversed(range(30))]
    document = {"uri": URI, "version": 8}
    editor.tell("textDocument/didChange", {"textDocument": document, "contentChanges": changes})
    editor.diagnostics(8)
    for published in editor.sent(DIAGNOSTICS):
        top = 2 * (min(published["version"], 7) - 1)
        expected = [span(top + 2 * x, 9, 11) for x in range(30)]
        assert [x["range"] for x in published["diagnostics"]] == expected


def test_a_stale_fix_is_not_applied_and_closing_clears(start):
    editor = start(CAPABLE, BATCH_SECONDS=0.5)
    editor.open("The kids is here.\n\nThe kids is there.")
    editor.diagnostics(1)
    editor.type(2, span(0, 0, 8), "A kitten")
    assert not [x for x in editor.actions(span(0, 9, 11)) if "edit" in x]

    # The other sentence's fix moves with it, and names the version that it is for.
    editor.type(3, span(0, 0), "\n")
    (change,) = editor.actions(span(3, 10))[0]["edit"]["documentChanges"]
    assert change == {
        "textDocument": {"uri": URI, "version": 3},
        "edits": [{"range": span(3, 9, 11), "newText": "are"}],
    }

    editor.type(4, span(3, 12, 17), "away")
    editor.send(
        id="fix",
        method="workspace/executeCommand",
        params={"command": "gec-lsp.fixDocument", "arguments": [URI]},
    )
    editor.actions(span(0, 0))
    editor.type(5, span(0, 0), "\n")
    assert "the text changed" in editor.next(MESSAGE)["message"]
    assert editor.sent("workspace/applyEdit") == []

    editor.tell("textDocument/didClose", {"textDocument": {"uri": URI}})
    assert editor.until(lambda x: x.get("params") == {"uri": URI, "diagnostics": []})
    assert editor.actions(span(4, 10)) == []


def test_checking_on_save(start, tmp_path):
    editor = start(options={"check_on": "save"}, BATCHES=tmp_path / "log")
    editor.open("The kids is at teh gate.")
    assert editor.codes(1) == [SVA, SPELL]
    editor.type(2, span(0, 9, 11), "are")
    editor.type(3, span(0, 25), " Teh end.")
    assert [x["range"] for x in editor.diagnostics(3)] == [span(0, 16, 19)]
    assert editor.actions(span(0, 17))[0]["title"] == "Change to ‘the’"
    assert len(batches(tmp_path / "log")) == 1
    editor.tell("textDocument/didSave", {"textDocument": {"uri": URI}})
    assert editor.codes(3) == [SPELL, SPELL]


def test_a_keystroke_does_not_cancel_the_saves_check(start):
    editor = start(options={"check_on": "save"}, BATCH_SECONDS=0.3)
    editor.open("")
    editor.diagnostics(1)
    editor.type(2, span(0, 0), "The kids is here.")
    editor.tell("textDocument/didSave", {"textDocument": {"uri": URI}})
    editor.type(3, span(0, 0), "Teh end.\n\n")
    while not (found := editor.diagnostics(3)):
        pass
    assert [x["range"] for x in found] == [span(2, 9, 11)]


def test_null_and_missing_settings_and_odd_uris(start):
    editor = start({"workspace": {"configuration": True}}, answer=lambda scope: None)
    for settings in (None, {}, [], {"gec-lsp": None}, {"gec-lsp": {"sensitivity": None}}):
        editor.configure(settings)
    for uri, language in [
        ("untitled:Untitled-1", "plaintext"),
        ("file:///c%3A/My%20Notes/%E7%AC%94%E8%AE%B0.md", ""),
        ("file:///C:/notes/a%2Emd", ""),
        ("file://server/share/a%00.md", ""),
    ]:
        editor.open("The kids is here.", uri, language)
        assert editor.codes(1, uri) == [SVA]
        assert list(editor.actions(span(0, 10), uri)[0]["edit"]["changes"]) == [uri]
    assert editor.sent(MESSAGE) == []


def test_a_bad_setting_is_reported_once_and_the_rest_apply(start):
    editor = start(options={"english_pack": "nowhere", "severity": "error"})
    editor.open("The kids is here.")
    assert editor.diagnostics(1)[0]["severity"] == 1
    editor.type(2, span(0, 0), "\n")
    editor.diagnostics(2)
    editor.configure({"gec-lsp": {"severity": "hint"}})
    assert editor.diagnostics(2)[0]["severity"] == 4
    (message,) = editor.sent(MESSAGE)
    assert "english_pack: nowhere is not a pack" in message["message"]


def test_each_folder_has_its_own_settings_and_follows_changes(start, tmp_path):
    one, two = tmp_path / "one", tmp_path / "two"
    one.mkdir()
    given = {two.as_uri(): {"ignore": ["R:VERB"]}}
    folders = [{"uri": x.as_uri(), "name": x.name} for x in (one, two)]
    editor = start(
        {"workspace": {"configuration": True}},
        answer=given.get,
        params={"workspaceFolders": folders},
    )
    first, second = (one / "a.md").as_uri(), (two / "a.md").as_uri()
    for uri, codes in ((first, [SVA, SPELL]), (second, [SPELL])):
        editor.open("The kids is at teh gate.", uri)
        assert editor.codes(1, uri) == codes

    given.clear()
    editor.configure(None)
    assert editor.codes(1, second) == [SVA, SPELL]
    (tmp_path / "user/dictionary.txt").write_text("teh\n")
    assert editor.codes(1, first) == [SVA]
    (one / "gec-lsp.toml").write_text('exclude = ["*.md"]\n')
    assert editor.codes(1, first) == []
    (one / "gec-lsp.toml").unlink()
    assert editor.codes(1, first) == [SVA]


def test_one_languages_failure_spares_the_other_and_passes(start, tmp_path):
    pack = make_pack(tmp_path / "pack", "zh")
    (tmp_path / "pack/broken").touch()
    editor = start(options={"chinese_pack": pack, "status_notifications": True})
    editor.open("我买了一书。\n\nThe kids is here.")
    assert editor.codes(1) == [SVA]
    status = editor.until(lambda x: x.get("params", {}).get("state") == "error")["params"]
    assert status["message"] == "no zh model"
    editor.type(2, span(0, 0), "\n")
    assert editor.codes(2) == [SVA]
    (tmp_path / "pack/broken").unlink()
    assert editor.codes(2) == ["zh/missing", SVA]
    editor.until(lambda x: x.get("params", {}).get("state") == "idle")
    assert [x["message"] for x in editor.sent(MESSAGE)] == ["gec-lsp: no zh model"]


@pytest.mark.parametrize("paragraphs", [600, 3000])
def test_an_edit_goes_before_the_rest_of_a_book(start, tmp_path, paragraphs):
    """The larger is never parsed again, so the diagnostic comes from the edit's paragraphs."""
    log = tmp_path / "log"
    editor = start(
        BATCHES=log,
        BATCH_SECONDS=0.05,
        LARGE_PAUSE=600,
    )
    editor.open("\n\n".join(f"This is paragraph {x} of the book." for x in range(paragraphs)))
    until(log.exists)
    editor.type(2, span(1000, 0), "This text goes. ")
    editor.type(3, span(1000, 0, 16), "The kids is here. ")
    assert [x["range"] for x in editor.diagnostics(3)] == [span(1000, 9, 11)]
    asked = [sentence for batch in batches(log) for sentence in batch]
    assert "This is paragraph 499 of the book." not in asked[: asked.index("The kids is here.")]
    assert "This text goes." not in asked


def test_a_new_document_is_checked_from_the_top_the_view_or_the_last_edit(start):
    editor = start(BATCH_SECONDS=0.1)
    text = "\n\n".join(f"The kids is in room {x}." for x in range(600))

    def lines():
        return [x["range"]["start"]["line"] for x in editor.diagnostics()]

    editor.open(text)
    assert lines() == [0, 2, 4, 6, 8, 10]
    view = {"textDocument": {"uri": URI}, "position": {"line": 600, "character": 0}}
    editor.tell("gec-lsp/focus", view)
    while 600 not in (shown := lines()):
        pass
    assert len(shown) < 200

    editor.type(2, span(1000, 0), " ")
    editor.tell("textDocument/didClose", {"textDocument": {"uri": URI}})
    editor.until(lambda x: x.get("params") == {"uri": URI, "diagnostics": []})
    editor.open(text.replace("room", "hall"))
    assert min(lines()) > 990


def test_progress_never_starts_over(start):
    editor = start({"window": {"workDoneProgress": True}}, BATCH_SECONDS=0.05, LOADING="1")
    editor.open("\n\n".join(f"This is room {x}." for x in range(240)))
    editor.until(lambda x: x.get("params", {}).get("value", {}).get("message") == "Checking")
    editor.type(2, span(0, 0), "Hello.\n\n")
    editor.diagnostics(2)
    editor.actions(span(0, 0))
    bars = {}
    for progress in editor.sent("$/progress"):
        bars.setdefault(progress["token"], []).append(progress["value"])
    assert [x[0]["message"] for x in bars.values()] == ["Downloading", "Building", "Checking"]
    for *values, last in bars.values():
        percentages = [x["percentage"] for x in values]
        assert (percentages, last["kind"]) == (sorted(percentages), "end")


@pytest.mark.parametrize(("shut_down", "code"), [(True, 0), (False, 1)])
def test_the_order_of_initialize_shutdown_and_exit(start, shut_down, code):
    editor, pause = start(NotImplemented), {"command": "gec-lsp.pause"}
    assert editor.reply("workspace/executeCommand", pause)["error"]["code"] == -32002
    editor.open("The kids is here.")
    editor.initialize(capabilities={})
    assert editor.actions(span(0, 9)) == editor.sent(DIAGNOSTICS) == []
    again = editor.reply("initialize", {"processId": None, "capabilities": {}})
    assert again["error"]["code"] == -32600
    if shut_down:
        editor.ask("shutdown", None)
        assert editor.reply("workspace/executeCommand", pause)["error"]["code"] == -32600
    editor.tell("exit", None)
    assert editor.process.wait(60) == code


def test_a_document_past_the_limit_is_refused_by_name(start):
    editor = start()
    editor.open("a" * (LARGEST_DOCUMENT + 1))
    assert "a.md is not checked: the text is over the limit" in editor.next(MESSAGE)["message"]


def test_the_server_goes_on_after_bad_messages_and_logs_no_prose(capfd, start):
    editor = start()
    for body in (b'{"text": "Private words', b"\xff\xfe\xfd"):
        editor.write(body)
        assert editor.until(lambda x: "error" in x)["error"]["code"] == -32700
    for body in (b"[]", b"null", b'{"jsonrpc": "2.0"}'):
        editor.write(body)
    editor.tell(
        "textDocument/didOpen", {"textDocument": {"text": "Private words", "version": "Private"}}
    )
    assert editor.reply("textDocument/codeAction", {"range": "Private"})["error"]["code"] == -32602
    assert editor.reply("no/such", {})["error"]["code"] == -32601
    command = {"command": "gec-lsp.fixSentence", "arguments": [URI, "Private"]}
    assert editor.reply("workspace/executeCommand", command)["error"]["code"] == -32602
    editor.type(2, span(0, 0), "This document is not open.")

    editor.open("Private words.")
    editor.type(2, span(70, 90, 3), " The kids is here.")
    assert [x["range"] for x in editor.diagnostics(2)] == [span(0, 24, 26)]
    assert editor.actions(span(99, 99)) == []
    assert "Private" not in capfd.readouterr().err


def test_the_server_exits_when_the_editor_dies(start):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as owner:
        editor = start(params={"processId": owner.pid}, BATCH_SECONDS=600)
        editor.open("The kids is here.")
        owner.kill()
    assert editor.process.wait(60) == 0


def test_the_server_exits_in_mid_batch_when_its_input_closes(start):
    editor = start(options={"status_notifications": True}, BATCH_SECONDS=600)
    editor.open("The kids is here.")
    editor.next("gec-lsp/status")
    editor.process.stdin.close()
    assert editor.process.wait(60) == 0
