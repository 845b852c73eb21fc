"""Faults of the download, the build and the caches: the real command, with the tiny base."""

import json
import os
import resource
import shutil
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import psutil
import pytest

from gec_lsp.checking.cache import ON_DISK
from gec_lsp.lab.training.english.export import export_pack
from gec_lsp.packs.base import BASE_WEIGHTS, TOKENIZER
from gec_lsp.packs.manifest import Training
from tests.support.common import COMMAND
from tests.support.hub import REVISION, Hub, Socks
from tests.support.runtimes import random_model
from tests.worker.test_worker import eventually, is_gone

# Every Python process of a run loads this, and notes each use of a socket's address.
SPY = """
import sys
def note(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"):
        with open({!r}, "a") as file:
            print(event, file=file)
sys.addaudithook(note)
"""


class Machine:
    """A user's, on which nothing has been downloaded or built."""

    def __init__(self, folder, pack, hub):
        self.folder, self.pack, self.hub = folder, pack, hub
        self.cache, self.downloads = folder / "cache", folder / "hub"
        self.sentences = self.cache / "sentences.sqlite"
        self.environment = {x: y for x, y in os.environ.items() if not x.startswith(("HF", "GEC"))}
        self.environment |= {"GEC_LSP_CACHE": self.cache, "GEC_LSP_CONFIG": folder}
        self.environment |= {"HF_HOME": folder, "HF_ENDPOINT": hub.address, "no_proxy": "*"}
        self.write("The colour is red.")

    def write(self, text):
        (self.folder / "a.txt").write_text(text)

    def start(self, room=None):
        """With `room`, no file can grow past that many bytes."""
        flags = ["--english-pack", self.pack, "--dialect", "american", "--device", "cpu"]
        return psutil.Popen(
            [COMMAND, "check", "--format", "json", *flags, self.folder / "a.txt"],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            env=self.environment,
            preexec_fn=room and (lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))),
        )

    def refusal(self, **options):
        process = self.start(**options)
        errors = process.communicate(timeout=300)[1]
        assert process.returncode == 2 and "Traceback" not in errors, errors
        (line,) = [x for x in errors.splitlines() if x.startswith("gec-lsp: ")]
        return line

    def assert_works(self, process=None):
        output, errors = (process or self.start()).communicate(timeout=300)
        assert ["color"] in [row["replacements"] for row in json.loads(output)], errors
        assert "Traceback" not in errors
        assert [x.suffix for x in self.built()] == [""]
        return errors

    def run(self, *arguments):
        return subprocess.check_output([COMMAND, *arguments], env=self.environment, text=True)

    def built(self):
        return [x for x in self.cache.glob("en-*") if x.is_dir()]

    def rows(self):
        with closing(sqlite3.connect(self.sentences)) as database:
            return database.execute("SELECT key, edits FROM sentences ORDER BY rowid").fetchall()


@pytest.fixture(scope="module")
def pack(tiny_base, tmp_path_factory):
    folder = tmp_path_factory.mktemp("packs") / "tiny"
    base = replace(tiny_base[1], revision=REVISION)
    export_pack(random_model(tiny_base), folder, base, Training("", {}, ()))
    return folder


@pytest.fixture
def machine(tiny_base, pack, tmp_path):
    with Hub(tiny_base[0]) as hub:
        yield Machine(tmp_path, pack, hub)


def test_no_network(machine):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))  # It never listens, so a connection is refused.
        machine.environment["HF_ENDPOINT"] = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        line = machine.refusal()
    assert "cannot fetch tests/tiny" in line and "Check the connection" in line
    assert machine.built() == []
    machine.environment["HF_ENDPOINT"] = machine.hub.address
    machine.assert_works()


def test_a_download_cut_short(machine):
    machine.hub.cut_short = True
    line = machine.refusal()
    assert "cannot fetch tests/tiny" in line and "Check the connection" in line
    assert machine.built() == list(machine.downloads.glob(f"*/snapshots/*/{BASE_WEIGHTS}")) == []
    machine.hub.cut_short = False
    machine.assert_works()


def test_a_first_run_that_is_killed(machine):
    machine.hub.flowing.clear()
    with machine.start() as process:
        try:
            eventually(lambda: ("GET", BASE_WEIGHTS) in machine.hub.requests)
            (worker,) = process.children()
        finally:
            process.kill()
    eventually(lambda: is_gone(worker.pid))
    machine.hub.flowing.set()
    machine.assert_works()
    assert list(machine.downloads.rglob("*.incomplete")) == []


def test_two_first_runs_at_once_share_one_download_and_one_build(machine):
    machine.hub.flowing.clear()
    first = machine.start()
    eventually(lambda: ("GET", BASE_WEIGHTS) in machine.hub.requests)
    second = machine.start()
    assert any("Waiting for another process" in line for line in second.stderr)
    machine.hub.flowing.set()
    for process in (first, second):
        machine.assert_works(process)
    assert machine.hub.requests.count(("GET", BASE_WEIGHTS)) == 1


def test_a_truncated_build_is_built_again_or_else_named(machine):
    machine.assert_works()
    (weights,) = machine.cache.glob("en-*/weights.bin")
    whole = weights.read_bytes()
    os.truncate(weights, 100)
    machine.write("The colour is blue.")
    errors = machine.assert_works()
    assert weights.read_bytes() == whole
    assert "is damaged, so it is built again" in errors and "onnxruntime" not in errors.lower()

    os.truncate(weights, 100)
    shutil.rmtree(machine.downloads)
    machine.environment["HF_HUB_OFFLINE"] = "1"
    machine.write("The colour is green.")
    assert f"{weights.parent} is damaged; cannot fetch tests/tiny" in machine.refusal()


@pytest.mark.parametrize("scheme", ["socks5h", "socks"])
def test_a_download_goes_through_a_socks_proxy_and_without_the_users_token(machine, scheme):
    machine.environment = {x: y for x, y in machine.environment.items() if "proxy" not in x.lower()}
    with Socks(machine.hub) as proxy:
        machine.environment["all_proxy"] = f"{scheme}://127.0.0.1:{proxy.port}/"
        machine.environment["HF_TOKEN"] = "made-up"
        machine.assert_works()
    assert proxy.used and machine.hub.tokens == {None}


def test_a_private_mirror_still_gets_the_token(machine):
    machine.hub.private, machine.environment["HF_TOKEN"] = True, "made-up"
    machine.assert_works()
    assert machine.hub.tokens == {None, "Bearer made-up"}


def test_pruning_removes_our_own_downloads_and_no_other_programs(machine):
    def hub_files():
        return {x.name for x in machine.downloads.glob("*/snapshots/*/*") if x.exists()}

    other = f"import huggingface_hub as h; h.hf_hub_download('tests/tiny', {TOKENIZER!r})"
    subprocess.run([sys.executable, "-c", other], env=machine.environment, check=True)
    machine.assert_works()
    listing = machine.run("cache")
    assert "tests/tiny: downloaded by gec-lsp" in listing and "offline" in listing
    assert "nothing to remove" in machine.run("cache", "prune")
    assert "tests/tiny" in machine.run("cache", "prune", "--downloads", "--dry-run")
    machine.environment["HF_HOME"] = machine.folder / "elsewhere"
    assert "nothing to remove" in machine.run("cache", "prune", "--downloads")
    machine.environment["HF_HOME"] = machine.folder
    assert hub_files() == {BASE_WEIGHTS, TOKENIZER}

    assert "so does a GPU" in machine.run("cache", "prune", "--downloads")
    assert (hub_files(), len([*machine.downloads.glob("*/blobs/*")])) == ({TOKENIZER}, 1)
    machine.hub.requests.clear()
    machine.write("The colour is blue.")
    machine.assert_works()
    assert machine.hub.requests == []


def test_a_full_cache(machine, tiny_base):
    assert "Set HF_HOME to a folder with room" in machine.refusal(room=10_000)
    machine.environment["GEC_LSP_BASE"] = tiny_base[0].parent
    assert "Set GEC_LSP_CACHE to a folder with room" in machine.refusal(room=10_000)
    assert machine.built() == []
    machine.assert_works()

    # Once the model is built, only the sentences go unsaved.
    before = machine.rows()
    machine.write("The colour is blue.")
    machine.assert_works(machine.start(room=100))
    assert machine.rows() == before != []


def test_a_corrupt_sentence_cache_is_discarded_and_a_full_one_drops_its_oldest(machine):
    machine.assert_works()
    (row,) = machine.rows()
    os.truncate(machine.sentences, machine.sentences.stat().st_size // 2)
    machine.assert_works()
    assert machine.rows() == [row]

    with closing(sqlite3.connect(machine.sentences)) as database, database:
        database.execute("UPDATE sentences SET edits = '[[0'")
    machine.assert_works()
    assert machine.rows() == [row]

    with closing(sqlite3.connect(machine.sentences)) as database, database:
        database.executemany("INSERT INTO sentences VALUES (?, '[]')", zip(range(ON_DISK - 1)))
    machine.write("The colour is blue.")
    machine.assert_works()
    rows = machine.rows()
    assert (len(rows), rows[0]) == (ON_DISK, (0, "[]")) and "color" in rows[-1][1]


def test_once_the_model_is_cached_nothing_opens_a_connection(machine):
    log, spy = machine.folder / "connections", machine.folder / "spy"
    spy.mkdir()
    (spy / "sitecustomize.py").write_text(SPY.format(str(log)))
    paths = [str(spy), *filter(None, [os.environ.get("PYTHONPATH")])]
    machine.environment["PYTHONPATH"] = os.pathsep.join(paths)
    machine.assert_works()
    assert "socket.connect" in log.read_text()

    log.unlink()
    machine.hub.requests.clear()
    machine.write("The colour is blue.")
    machine.assert_works()
    shutil.rmtree(machine.cache)  # The download alone is enough.
    machine.assert_works()
    assert not log.exists() and machine.hub.requests == []
