"""The server's latency, throughput and memory on the CPU, against transformers' `generate` in fp32.

It drives `gec-lsp serve` as an editor does, from an empty cache. Run it on an idle machine.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import closing, suppress

import psutil
import torch
import transformers
from workload import documentation, generate, milliseconds, seconds, with_one_error

from gec_lsp.engines.english.subwords import Subwords
from gec_lsp.lsp.scheduler import DEBOUNCE
from gec_lsp.packs.base import TOKENIZER, fetch_base
from gec_lsp.packs.manifest import find_pack, read_manifest
from gec_lsp.settings import Settings

BASELINE_BATCH = 16
SERVE = [sys.executable, "-c", "from gec_lsp.cli.main import main; main()", "serve"]
# A document is checked in order, so it is done when the typo in its last line has a diagnostic.
LAST_LINE = "You will recieve a letter next week."


class Editor:
    def __init__(self, cache):
        environment = os.environ | {"GEC_LSP_CACHE": cache}
        self._server = psutil.Popen(
            SERVE, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment
        )
        self._version = 0
        options = {"device": "cpu"}
        self._send("initialize", {"capabilities": {}, "initializationOptions": options}, id=1)
        next(message for message in self._messages() if message.get("id") == 1)
        self._send("initialized", {})
        document = {"uri": "untitled:1", "languageId": "plaintext", "version": 0, "text": ""}
        self._send("textDocument/didOpen", {"textDocument": document})

    def write(self, text, flagged_line=None):
        """Replaces the text. Gives the seconds until its diagnostics, less the debounce."""
        self._version += 1
        document, start = {"uri": "untitled:1", "version": self._version}, time.perf_counter()
        change = {"textDocument": document, "contentChanges": [{"text": text}]}
        self._send("textDocument/didChange", change)
        for message in self._messages():
            params = message.get("params", {})
            if message.get("method") == "window/showMessage" and params["type"] == 1:
                sys.exit(params["message"])
            if "diagnostics" in params and params["version"] == self._version:
                lines = [x["range"]["start"]["line"] for x in params["diagnostics"]]
                if flagged_line in (None, *lines):
                    return time.perf_counter() - start - DEBOUNCE
        sys.exit("the server stopped")

    def check(self, sentences):
        return self.write("\n\n".join([*sentences, LAST_LINE, ""]), 2 * len(sentences))

    def processes(self):
        return [self._server, *self._server.children(recursive=True)]

    def megabytes(self):
        return sum(process.memory_info().rss for process in self.processes()) / 1e6

    def cpu_seconds(self):
        return sum(sum(process.cpu_times()[:2]) for process in self.processes())

    def close(self):
        self._server.communicate()

    def _send(self, method, params, **fields):
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **fields}).encode()
        self._server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self._server.stdin.flush()

    def _messages(self):
        for line in self._server.stdout:
            if line.startswith(b"Content-Length"):
                while self._server.stdout.readline().strip():
                    pass
                yield json.loads(self._server.stdout.read(int(line.split()[1])))


def peak_megabytes(editor, work):
    thread, peak = threading.Thread(target=work, daemon=True), 0
    thread.start()
    while thread.is_alive():
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, editor.megabytes())
        time.sleep(0.02)
    return peak


def measure_ours(texts, singles, chinese):
    with tempfile.TemporaryDirectory() as cache:
        with closing(Editor(cache)) as editor:
            peak = peak_megabytes(editor, lambda: editor.check([]))
            print(f"The first run's build and load: a peak of {peak:.0f} MB")
        with closing(Editor(cache)) as editor:
            editor.check(["This sentence load the model, and a dictionarry."])
            times = [editor.write(f"{text}\n") for text in singles]
            first = editor.check(texts)
            print(f"Server and worker, with English loaded: {editor.megabytes():.0f} MB")
            before = editor.cpu_seconds()
            time.sleep(5)
            print(f"Idle for 5 seconds: {editor.cpu_seconds() - before:.2f} seconds of CPU")
        with closing(Editor(cache)) as editor:
            second = editor.check(texts)
            print(f"The server without a worker: {editor.megabytes():.0f} MB")
        # The first of these builds the pack, whose memory does not count.
        for word in ("今天", "昨天") if chinese else ():
            with closing(Editor(cache)) as editor:
                editor.check([f"我们{word}去了学校。", f"The word {word} is a dictionarry entry."])
                both = editor.megabytes()
        if chinese:
            print(f"Server and workers, with both languages loaded: {both:.0f} MB")
    return times, first, second


def measure_baseline(texts, singles):
    base = read_manifest(find_pack(Settings.english_pack)).base
    subwords = Subwords(fetch_base(base, lambda *_: None) / TOKENIZER)
    model = transformers.T5ForConditionalGeneration.from_pretrained(
        base.model, revision=base.revision, dtype=torch.float32
    )
    generate(model, subwords, [LAST_LINE], 1)
    times = [seconds(generate, model, subwords, [text], 1) for text in singles]
    return times, seconds(generate, model, subwords, texts, BASELINE_BATCH)


def main(arguments):
    cores = psutil.cpu_count(logical=False)  # onnxruntime takes a thread for each.
    torch.set_num_threads(cores)
    texts = documentation(arguments.sentences)
    singles = [wrong for wrong, _ in with_one_error(arguments.edits)]
    print(f"{cores} threads on each side; {len(singles)} edits and {len(texts)} sentences")
    times, first, second = measure_ours(texts, singles, not arguments.english_only)
    their_times, theirs = measure_baseline(texts, singles)
    ratio = statistics.median(their_times) / statistics.median(times)
    print(
        f"From an edit to its diagnostics, less the debounce: {milliseconds(times)}",
        f"  generate: {milliseconds(their_times)}; ours is {ratio:.1f} times as fast",
        f"Documentation, with an empty cache: {len(texts) / first:.1f} sentences a second",
        f"  generate, in batches of {BASELINE_BATCH}: {len(texts) / theirs:.1f};"
        f" ours is {theirs / first:.1f} times as fast",
        f"  again in a new server: {first / second:.0f} times as fast as the first run",
        sep="\n",
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sentences", type=int, default=200, help="Of documentation.")
    parser.add_argument("--edits", type=int, default=20, help="How many latencies, from 2 to 50.")
    parser.add_argument("--english-only", action="store_true", help="Do not load Chinese.")
    main(parser.parse_args())
