"""A small client that drives a server over stdio."""

import json
import os
import queue
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from tests.support.common import COMMAND

URI = "file:///notes/a.md"
DIAGNOSTICS, MESSAGE = "textDocument/publishDiagnostics", "window/showMessage"
REAL = [COMMAND, "serve", "--stdio"]
FAKE = [sys.executable, str(Path(__file__).with_name("fake_model.py"))]
CAPABLE = {"workspace": {"applyEdit": True, "workspaceEdit": {"documentChanges": True}}}
PREVIEWING = {
    "workspace": {
        "applyEdit": True,
        "workspaceEdit": {"documentChanges": True, "changeAnnotationSupport": {}},
    }
}


def span(line, start, end=None):
    ends = {"start": start, "end": start if end is None else end}
    return {name: {"line": line, "character": column} for name, column in ends.items()}


class Editor:
    def __init__(self, command, environment, answer, **start):
        self.process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {name: str(value) for name, value in environment.items()},
        )
        self.seen, self.answer, self._inbox, self._id = [], answer, queue.Queue(), 0
        # To the server's requests. NotImplemented leaves one for the test to answer.
        self.replies = {"workspace/applyEdit": {"applied": True}}
        threading.Thread(target=self._read, daemon=True).start()
        if start["capabilities"] is not NotImplemented:
            self.initialize(**start)

    def initialize(self, **start):
        self.capabilities = self.ask("initialize", {"processId": None} | start)["capabilities"]
        self.tell("initialized", {})

    def _read(self):
        stream = self.process.stdout
        while header := stream.readline():
            while stream.readline().strip():
                pass
            self._inbox.put(json.loads(stream.read(int(header.removeprefix(b"Content-Length:")))))

    def write(self, body):
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def send(self, **message):
        self.write(json.dumps({"jsonrpc": "2.0", **message}).encode())

    def until(self, wanted):
        while True:
            self.seen.append(message := self._inbox.get(timeout=180))
            if message.get("method") == "workspace/configuration":
                tables = [self.answer(x.get("scopeUri")) for x in message["params"]["items"]]
                self.send(id=message["id"], result=tables)
            elif "method" in message and "id" in message:
                result = self.replies.get(message["method"])
                if result is not NotImplemented:
                    self.send(id=message["id"], result=result)
            if wanted(message):
                return message

    def tell(self, method, params):
        self.send(method=method, params=params)

    def reply(self, method, params):
        self._id += 1
        self.send(id=self._id, method=method, params=params)
        return self.until(lambda x: "method" not in x and x["id"] == self._id)

    def ask(self, method, params):
        return self.reply(method, params)["result"]

    def next(self, method):
        return self.until(lambda message: message.get("method") == method)["params"]

    def sent(self, method):
        return [message["params"] for message in self.seen if message.get("method") == method]

    def diagnostics(self, version=None, uri=URI):
        """The next that are published for a document, and for a version if one is given."""
        while True:
            published = self.next(DIAGNOSTICS)
            if published["uri"] == uri and version in (None, published.get("version")):
                return published["diagnostics"]

    def codes(self, version=None, uri=URI):
        return [x["code"] for x in self.diagnostics(version, uri)]

    def open(self, text, uri=URI, language="markdown"):
        document = {"uri": uri, "languageId": language, "version": 1, "text": text}
        self.tell("textDocument/didOpen", {"textDocument": document})

    def type(self, version, where, text, uri=URI):
        changes = [{"range": where, "text": text}]
        document = {"uri": uri, "version": version}
        self.tell("textDocument/didChange", {"textDocument": document, "contentChanges": changes})

    def configure(self, settings):
        self.tell("workspace/didChangeConfiguration", {"settings": settings})

    def actions(self, where, uri=URI, **context):
        context = {"diagnostics": [], **context}
        params = {"textDocument": {"uri": uri}, "range": where, "context": context}
        return self.ask("textDocument/codeAction", params)

    def action(self, title, where, uri=URI):
        (found,) = [x for x in self.actions(where, uri) if x["title"] == title]
        return found

    def execute(self, command, *arguments):
        return self.ask("workspace/executeCommand", {"command": command, "arguments": arguments})

    def choose(self, title, where, uri=URI):
        command = self.action(title, where, uri)["command"]
        assert command["command"] in self.capabilities["executeCommandProvider"]["commands"]
        return self.execute(command["command"], *command["arguments"])


@pytest.fixture
def start(tmp_path):
    """Starts servers, by default with the fake model. The user's folder is `tmp_path / "user"`."""
    editors = []
    (tmp_path / "user").mkdir()
    (tmp_path / "user/gec-lsp.toml").write_text("cache = false\n")

    def started(
        capabilities=None, options=None, *, command=FAKE, answer=None, params=None, **environment
    ):
        environment = {"GEC_LSP_CONFIG": tmp_path / "user", "LC_ALL": "C.UTF-8"} | environment
        params = {
            "capabilities": {} if capabilities is None else capabilities,
            "initializationOptions": options,
        } | (params or {})
        editors.append(Editor(command, environment, answer, **params))
        return editors[-1]

    yield started
    for editor in editors:
        try:
            editor.process.stdin.close()
            editor.process.wait(60)
        finally:
            editor.process.kill()
