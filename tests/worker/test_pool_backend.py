"""The pool's client, against a stand-in for the pool. tests/pool has the real one."""

import json
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import asdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from gec_lsp.checking.document import DocumentCheck
from gec_lsp.checking.workers import Workers
from gec_lsp.config.configuration import Configuration
from gec_lsp.config.settings import Settings
from gec_lsp.config.sources import flags
from gec_lsp.core.edit import Edit
from gec_lsp.core.errors import CheckError
from gec_lsp.core.search import Search
from gec_lsp.worker import pool_client
from gec_lsp.worker.pool_backend import PoolBackend
from gec_lsp.worker.pool_protocol import CheckResponse, Model, read_token
from tests.support.common import run
from tests.support.editors import until

FULL = 503, {"version": 1, "error": "its queue is full"}
LOST = 500, {"version": 1, "error": "its English model stopped"}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        pool = self.server
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        pool.asked.append(asked | {"path": self.path, "token": self.headers["Authorization"]})
        if asked["sentences"]:
            pool.at_work()
        status, body, *headers = pool.script.pop(0) if pool.script else (200, pool.answer(asked))
        self.send_response(status)
        for header in headers:
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *arguments):
        pass


class Pool(ThreadingHTTPServer):
    """It gives the replies in `script` first. Then it puts its release in place of each word."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.asked, self.script, self.release, self.threshold = [], [], "old", 0.5

    def at_work(self):
        pass

    def answer(self, asked):
        release = "new" if "A new replica's." in asked["sentences"] else self.release
        edits = [(Edit(0, 3, (release,), "R:OTHER", x, 0.7),) for x in asked["sentences"]]
        model = Model("pack", "cpu", release, {"normal": self.threshold})
        return asdict(CheckResponse(edits, model, batch=2, requests=3))

    @property
    def sentences(self):
        return [text for asked in self.asked for text in asked["sentences"]]


@pytest.fixture
def pool(monkeypatch, tmp_path):
    monkeypatch.setattr(pool_client, "FIRST_WAIT", 0.001)
    monkeypatch.setattr(pool_client, "UNKNOWN_TIMEOUT", 0.05)
    monkeypatch.setenv("GEC_LSP_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("GEC_LSP_TOKEN", "secret")
    with Pool() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def correct(url, *sentences):
    return [x.message for (x,) in PoolBackend(url, "en", bulk=True).correct(sentences, print)]


def fixes(workers, pool, text):
    check = DocumentCheck(workers, text, "plaintext", Configuration(Settings(worker_url=pool.url)))
    return [x.replacements[0] for x in check.finish(print).findings()]


def test_it_sends_the_token_and_keeps_the_addresss_path(pool):
    assert correct(f"{pool.url}/gec", "One.") == ["One."]
    assert (pool.asked[0]["path"], pool.asked[0]["token"]) == ("/gec/check", "Bearer secret")


def test_check_fills_the_pool_from_files_of_one_sentence(pool, tmp_path):
    for number in range(13):
        (tmp_path / f"{number:02}.txt").write_text(f"This is the page {number}.")
    meeting, met = threading.Barrier(3), threading.Event()

    def at_work():
        try:
            meeting.wait(0.5)
            met.set()
        except threading.BrokenBarrierError:
            meeting.reset()

    pool.at_work = at_work
    status, output, _ = run("check", tmp_path, "--format", "json", "--worker-url", pool.url)
    expected = [f"This is the page {x}." for x in range(13)]
    assert (status, [x["message"] for x in json.loads(output)]) == (1, expected)
    assert met.is_set() and sorted(pool.sentences) == sorted(expected)
    assert not any(x["urgent"] for x in pool.asked)


def test_an_editor_is_urgent_and_sends_little_at_once(pool):
    backend = PoolBackend(pool.url, "en")
    backend.correct(["One."], print)
    assert pool.asked[0]["urgent"] and backend.batch == 2


def test_an_upgrade_leaves_no_answer_in_the_cache_on_disk(pool):
    for release, sent in ("old", 1), ("old", 1), ("new", 2):
        pool.release = release
        assert fixes(Workers(), pool, "The first one.") == [release]
        assert len(pool.sentences) == sent


def test_an_upgrade_renews_a_running_clients_answers_and_thresholds(pool):
    workers = Workers()
    assert fixes(workers, pool, "The first one.") == ["old"]
    pool.release = "new"
    assert fixes(workers, pool, "The second one.") == ["new"]
    assert fixes(workers, pool, "The first one.") == ["new"]
    pool.release, pool.threshold = "strict", 0.9
    assert fixes(workers, pool, "The third one.") == []


def test_replicas_that_differ_give_no_fingerprint_to_cache_under(pool):
    backend = PoolBackend(pool.url, "en")
    assert backend.fingerprint() is None and backend.fingerprint(ask=True) == "old"
    backend.correct(["A new replica's.", "Two.", "Three."], print)
    assert backend.fingerprint() not in ("old", "new")


def test_it_tries_again_and_waits_as_long_as_it_is_told(pool):
    starting = 404, "Path '/check' not found. Ping http://.../-/routes for available routes."
    pool.script = [starting, LOST, (502, "Bad Gateway"), (*FULL, ("Retry-After", "1"))]
    start = time.monotonic()
    assert correct(pool.url, "One.") == ["One."]
    assert len(pool.asked) == 5 and time.monotonic() - start >= 1


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ([(401, {"version": 1, "error": "no"})], "refused the token: correct it in GEC_LSP_TOKEN"),
        ([(400, {"version": 2, "error": "no"})], "speaks protocol 2, not 1"),
        ([(200, {"version": 2})], "speaks protocol 2, not 1"),
        ([(307, "", ("Location", "/elsewhere"))], "redirects elsewhere"),
        ([(200, "<html>")], "is not a pool of gec-lsp"),
        ([(200, {"version": 1, "edits": []})], "is not a pool of gec-lsp"),
        ([(404, "Not Found")], "is not a pool of gec-lsp"),
        ([(413, {"version": 1, "error": "the limit is 1"})], "refused the request: the limit is 1"),
        ([LOST] * 5, "keeps failing: its English model stopped"),
        ([(*FULL, ("Retry-After", "9999"))], "is busy: its queue is full"),
    ],
)
def test_a_refusal_gets_a_message_and_no_more_requests(pool, script, message):
    pool.script = list(script)
    with pytest.raises(CheckError, match=message):
        correct(pool.url, "One.")
    assert len(pool.asked) == len(script)


def test_a_pool_out_of_reach_gets_one_message_for_all_files_and_languages(tmp_path):
    for name in "abc":
        (tmp_path / f"{name}.txt").write_text(f"This is the page {name}.\n\n这是一个句子。")
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unused.getsockname()[1]}"
        status, _, errors = run("check", tmp_path, "--worker-url", url)
        assert (status, errors) == (
            2,
            f"gec-lsp: cannot reach the pool at {url}: Connection refused\n",
        )
        status, output, _ = run("doctor", "--worker-url", url)
        assert status == 1 and output.count("cannot reach the pool") == 1


def test_closing_ends_a_request_that_is_under_way(pool):
    backend, released = PoolBackend(pool.url, "en"), threading.Event()
    pool.at_work = released.wait
    pool.handle_error = lambda *_: None  # It finds the client gone.
    with ThreadPoolExecutor() as threads, closing(backend):
        asking = threads.submit(backend.correct, ["One."], print)
        until(lambda: pool.asked)
    released.set()
    assert "closed" in str(asking.exception())


def test_search_flags_are_refused(pool):
    with pytest.raises(CheckError, match="a pool takes no search flags"):
        Workers(Search(beam=2)).of("en", Settings(worker_url=pool.url))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_token_comes_from_the_environment_or_else_a_file(encoding, tmp_path, monkeypatch):
    monkeypatch.setenv("GEC_LSP_CONFIG", str(tmp_path))
    monkeypatch.delenv("GEC_LSP_TOKEN", raising=False)
    assert read_token() is None
    (tmp_path / "token").write_bytes("stored\r\n".encode(encoding))
    assert read_token() == "stored"
    monkeypatch.setenv("GEC_LSP_TOKEN", "given")
    assert read_token() == "given"
    monkeypatch.setenv("GEC_LSP_TOKEN", "a\nsecret")
    with pytest.raises(CheckError, match="one word of ASCII") as refusal:
        read_token()
    assert "secret" not in str(refusal.value)


@pytest.mark.parametrize(
    "url",
    [
        "pool:8000",
        "file:///a",
        "http://",
        "http://a:b",
        "http://a b",
        "http://a/é",
        "http://u:secret@a",
    ],
)
def test_a_bad_address_is_refused(url):
    with pytest.raises(CheckError, match="worker_url: ") as refusal:
        flags(worker_url=url)
    assert "secret" not in str(refusal.value)


def test_no_command_loads_ray_until_a_pool_starts():
    code = "import sys, gec_lsp.cli.main, gec_lsp.pool.cluster; sys.exit('ray' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
