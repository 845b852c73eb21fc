"""Driving `gec-lsp serve` as an editor does."""

import json
import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from queue import SimpleQueue

import psutil

from gec_lsp.lsp.states import DEBOUNCE

DOCUMENT = {"uri": "untitled:1"}
# A document is checked in order, so it is done when the typo in its last line has a diagnostic.
LAST_LINE = "You will recieve a letter next week."
_SERVE = "from gec_lsp.cli.main import main; main()"


class Editor:
    """A server with one document open. `prelude` is code that the server's process runs first."""

    def __init__(self, folder, language="plaintext", prelude="", **settings):
        environment = os.environ | {"GEC_LSP_CACHE": folder, "GEC_LSP_CONFIG": folder}
        self._version, self._inbox, start = 0, SimpleQueue(), time.perf_counter()
        self._server = psutil.Popen(
            [sys.executable, "-P", "-c", prelude + _SERVE, "serve"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment,
        )
        threading.Thread(target=self._read, daemon=True).start()
        options = {"device": "cpu", **settings}
        self._ask("initialize", {"capabilities": {}, "initializationOptions": options})
        self.start_up = time.perf_counter() - start
        self._send("initialized", {})
        document = DOCUMENT | {"languageId": language, "version": 0, "text": ""}
        self._send("textDocument/didOpen", {"textDocument": document})

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self._server.stdin.close()
        self._server.wait()

    def write(self, text, line=None, until_flagged=None):
        """It replaces the text or a line, and returns the seconds to its diagnostics.

        Those must include one on the line `until_flagged`. They are left in `flagged`, by line.
        """
        change = {"text": text}
        if line is not None:
            ends = {"start": line, "end": line + 1}
            change["range"] = {name: {"line": x, "character": 0} for name, x in ends.items()}
        self._version += 1
        document, start = DOCUMENT | {"version": self._version}, time.perf_counter()
        self._send("textDocument/didChange", {"textDocument": document, "contentChanges": [change]})
        for message in self._messages():
            params = message.get("params", {})
            if "diagnostics" in params and params["version"] == self._version:
                self.flagged = {x["range"]["start"]["line"]: x for x in params["diagnostics"]}
                if until_flagged in (None, *self.flagged):
                    return time.perf_counter() - start - DEBOUNCE

    def check(self, sentences):
        text = "\n\n".join([*sentences, LAST_LINE, ""])
        return self.write(text, until_flagged=2 * len(sentences))

    def warm_up(self):
        """It loads the model. A cached `LAST_LINE` would end the next `check` at once."""
        self.write("This sentence load the model, and a dictionarry.\n", until_flagged=0)

    def actions(self, diagnostic):
        context = {"diagnostics": [diagnostic]}
        params = {"textDocument": DOCUMENT, "range": diagnostic["range"], "context": context}
        return self._ask("textDocument/codeAction", params)

    def workers(self):
        return self._server.children(recursive=True)

    def megabytes(self):
        total = 0
        for process in (self._server, *self.workers()):
            with suppress(psutil.NoSuchProcess):
                total += process.memory_info().rss
        return total / 1e6

    def cpu_seconds(self):
        return sum(sum(x.cpu_times()[:2]) for x in (self._server, *self.workers()))

    def _ask(self, method, params):
        self._send(method, params, id=1)
        return next(x["result"] for x in self._messages() if "method" not in x)

    def _send(self, method, params, **fields):
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **fields}).encode()
        self._server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self._server.stdin.flush()

    def _read(self):
        with self._server.stdout as stream:
            for header in stream:
                while stream.readline().strip():
                    pass
                self._inbox.put(json.loads(stream.read(int(header.split()[1]))))
        self._inbox.put(None)

    def _messages(self):
        for message in iter(self._inbox.get, None):
            if message.get("method") == "window/showMessage" and message["params"]["type"] == 1:
                sys.exit(message["params"]["message"])
            yield message
        sys.exit("the server stopped")
