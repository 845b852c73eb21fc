"""The real server and worker, driven over stdio."""

import json
import os
import queue
import subprocess
import threading

import pytest
from support import COMMAND

pytestmark = pytest.mark.usefixtures("checker")

URI = "file:///notes/a.md"
DIAGNOSTICS = "textDocument/publishDiagnostics"


def span(line, start, end):
    return {"start": {"line": line, "character": start}, "end": {"line": line, "character": end}}


class Editor:
    def __init__(self, capabilities, options, environment):
        self.process = subprocess.Popen(
            [COMMAND, "serve", "--stdio"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | environment,
        )
        self.seen, self._inbox, self._id = [], queue.Queue(), 0
        threading.Thread(target=self._read, daemon=True).start()
        start = {"processId": None, "capabilities": capabilities, "initializationOptions": options}
        self.capabilities = self.ask("initialize", start)["capabilities"]
        self.tell("initialized", {})

    def _read(self):
        stream = self.process.stdout
        while header := stream.readline():
            while stream.readline().strip():
                pass
            self._inbox.put(json.loads(stream.read(int(header.removeprefix(b"Content-Length:")))))

    def _send(self, **message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def until(self, wanted):
        while True:
            self.seen.append(message := self._inbox.get(timeout=180))
            if "method" in message and "id" in message:
                self._send(id=message["id"], result=None)
            if wanted(message):
                return message

    def tell(self, method, params):
        self._send(method=method, params=params)

    def ask(self, method, params):
        self._id += 1
        self._send(id=self._id, method=method, params=params)
        return self.until(lambda x: "method" not in x and x["id"] == self._id)["result"]

    def next(self, method):
        return self.until(lambda message: message.get("method") == method)["params"]

    def sent(self, method):
        return [message["params"] for message in self.seen if message.get("method") == method]

    def open(self, text):
        document = {"uri": URI, "languageId": "markdown", "version": 1, "text": text}
        self.tell("textDocument/didOpen", {"textDocument": document})

    def type(self, version, where, text):
        changes = [{"range": where, "text": text}]
        document = {"uri": URI, "version": version}
        self.tell("textDocument/didChange", {"textDocument": document, "contentChanges": changes})

    def actions(self, where, **context):
        params = {
            "textDocument": {"uri": URI},
            "range": where,
            "context": {"diagnostics": [], **context},
        }
        return self.ask("textDocument/codeAction", params)


@pytest.fixture
def start():
    editors = []

    def started(capabilities=None, options=None, **environment):
        editors.append(Editor(capabilities or {}, options, environment))
        return editors[-1]

    yield started
    for editor in editors:
        editor.process.stdin.close()
        try:
            editor.process.wait(60)
        finally:
            editor.process.kill()


@pytest.mark.parametrize(("encoding", "column"), [("utf-8", 17), (None, 13), ("utf-32", 12)])
def test_a_diagnostic_and_its_fix_in_the_clients_encoding(start, encoding, column):
    editor = start({"general": {"positionEncodings": [encoding]}} if encoding else {})
    assert editor.capabilities["positionEncoding"] == (encoding or "utf-16")
    assert editor.capabilities["textDocumentSync"]["change"] == 2
    editor.open("# Notes\n\n😀.\u2028The kids is at school.")
    published, where = editor.next(DIAGNOSTICS), span(2, column, column + 2)
    assert published["version"] == 1
    assert [(x["range"], x["code"]) for x in published["diagnostics"]] == [(where, "R:VERB:SVA")]
    (action,) = editor.actions(span(2, column + 1, column + 1))
    assert (action["kind"], action["isPreferred"]) == ("quickfix", True)
    assert action["edit"] == {"changes": {URI: [{"range": where, "newText": "are"}]}}
    assert editor.actions(span(0, 0, 0)) == editor.actions(where, only=["source.fixAll"]) == []


def test_editing(start):
    editor = start({"workspace": {"workspaceEdit": {"documentChanges": True}}})
    editor.open("She is an teacher.\n")
    editor.next(DIAGNOSTICS)

    # Until the new text is checked, the old fix is not on offer.
    for version in range(2, 12):
        editor.type(version, span(0, 0, 0), "\n")
    assert editor.actions(span(0, 7, 9)) == []
    published = editor.until(lambda x: x.get("params", {}).get("version") == 11)["params"]
    assert [x["range"] for x in published["diagnostics"]] == [span(10, 7, 9)]
    assert len(editor.sent(DIAGNOSTICS)) < 11  # Debounced.

    (change,) = editor.actions(span(10, 7, 9))[0]["edit"]["documentChanges"]
    assert change["textDocument"] == {"uri": URI, "version": 11}
    editor.type(12, span(10, 7, 9), change["edits"][0]["newText"])
    assert editor.next(DIAGNOSTICS) == {"uri": URI, "version": 12, "diagnostics": []}

    editor.type(13, span(10, 7, 8), "an")
    assert editor.next(DIAGNOSTICS)["diagnostics"]
    editor.tell("textDocument/didClose", {"textDocument": {"uri": URI}})
    assert editor.next(DIAGNOSTICS) == {"uri": URI, "diagnostics": []}

    editor.ask("shutdown", None)
    editor.tell("exit", None)
    assert editor.process.wait(60) == 0


def test_a_first_run_shows_its_progress_and_diagnostics_come_in_batches(start, tmp_path):
    editor = start({"window": {"workDoneProgress": True}}, GEC_LSP_CACHE=str(tmp_path))
    editor.open("\n\n".join(f"The kids is {years} years old." for years in range(2, 22)))
    editor.until(
        lambda x: x.get("method") == "$/progress" and x["params"]["value"]["kind"] == "end"
    )
    progress = [x["value"] for x in editor.sent("$/progress")]
    assert progress[0]["kind"] == "begin"
    assert {"Building the English model (once)", "Checking"} <= {x.get("message") for x in progress}
    assert [len(x["diagnostics"]) for x in editor.sent(DIAGNOSTICS)] == [6, 12, 18, 20]


def test_a_bad_setting_is_reported_once_and_can_be_mended(start):
    editor = start(options={"english_pack": "nowhere", "sensitivity": None})
    editor.open("She is an teacher.")
    assert "nowhere is not a pack" in editor.next("window/showMessage")["message"]
    editor.type(2, span(0, 0, 0), "\n")
    editor.next(DIAGNOSTICS)
    for settings in (None, {"gec-lsp": {"english_pack": "learner"}}):
        editor.tell("workspace/didChangeConfiguration", {"settings": settings})
    assert editor.next(DIAGNOSTICS)["diagnostics"]
    assert len(editor.sent("window/showMessage")) == 1
