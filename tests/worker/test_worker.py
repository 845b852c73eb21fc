"""The worker's faults, with real processes."""

import json
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psutil
import pytest

from gec_lsp import CheckError
from gec_lsp.checking.document import DocumentCheck
from gec_lsp.checking.workers import Workers
from gec_lsp.config.configuration import Configuration
from gec_lsp.config.settings import Settings
from gec_lsp.packs.builds import build_of
from gec_lsp.packs.manifest import MANIFEST, find_pack
from gec_lsp.worker import client
from gec_lsp.worker.child import Child
from gec_lsp.worker.client import SKIPPED, Worker
from gec_lsp.worker.protocol import CPU_BATCH, VERSION
from tests.support.common import ROOT

PACK = find_pack("learner")
FAULTY = [sys.executable, str(ROOT / "tests/support/faulty_worker.py")]


def silent(message, done):
    pass


@pytest.fixture
def start(tmp_path, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    monkeypatch.setattr(client, "FIRST_WAIT", 0.001)
    workers = []

    def start(device="auto", gpu=None, command=(*FAULTY, str(tmp_path)), idle_minutes=0):
        if gpu is not None:
            (tmp_path / "gpu").write_text(gpu)
        workers.append(Worker(device, command, idle_minutes))
        return workers[-1]

    yield start
    for worker in workers:
        worker.close()


def devices(worker, *sentences, pack=PACK):
    """Where each sentence was checked."""
    found = [edit for (edit,) in worker.correct(pack, list(sentences), silent)]
    assert all(x.replacements in ((), (text,)) for x, text in zip(found, sentences, strict=True))
    return [edit.code for edit in found]


def started(folder):
    return [int(line) for line in (folder / "starts").read_text().split()]


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_crash_in_a_batch_loses_nothing(start, tmp_path):
    assert devices(start(), "a", "crash once", "b") == ["cpu"] * 3
    assert len(started(tmp_path)) == 2


def test_a_fault_is_logged_without_its_sentence(start, capfd):
    assert devices(start(), "raise my secret", "b") == [client.SKIPPED, "cpu"]
    log = capfd.readouterr().err
    assert "KeyError" in log and "secret" not in log


def test_a_hung_worker_is_replaced_even_if_it_reads_nothing(start, tmp_path, monkeypatch):
    monkeypatch.setattr(client, "TIMEOUT", 1.0)
    worker = start()
    assert devices(worker, "a", "hang once") == ["cpu"] * 2
    os.kill(started(tmp_path)[-1], signal.SIGSTOP)
    assert devices(worker, "more than a pipe holds " * 20_000) == ["cpu"]
    assert all(map(is_gone, started(tmp_path)[:2]))


def test_a_sentence_that_keeps_killing_it_is_skipped_and_reported(start):
    assert devices(start(), "a", "crash", "b") == ["cpu", SKIPPED, "cpu"]


@pytest.mark.parametrize("cores", [1, 2, 5])
def test_a_cpu_checks_a_sentence_on_each_core_at_once(start, tmp_path, cores):
    (tmp_path / "cores").write_text(str(cores))
    worker = start()
    assert devices(worker, *["meet"] * cores) == ["cpu"] * cores
    assert worker.batch == cores * CPU_BATCH


def test_english_goes_to_its_engine_in_pieces_that_shrink_and_chinese_one_by_one(start):
    assert "".join(devices(start(), *["count"] * 12)) == "444433322111"
    assert devices(start(), *["count"] * 6, pack=find_pack("open", "zh")) == ["1"] * 6


def test_a_sentence_is_not_blamed_for_a_crash_beside_it(start):
    assert devices(start(), "slow", "crash", "b") == ["cpu", SKIPPED, "cpu"]


def test_a_skipped_sentence_becomes_a_finding_without_a_fix(tmp_path):
    settings = Settings(worker_command=(*FAULTY, str(tmp_path)), cache=False)
    with closing(Workers()) as workers:
        check = DocumentCheck(workers, "\ncrash\n", "plaintext", Configuration(settings))
        [finding] = check.finish(silent).findings()
    assert (finding.start, finding.end, finding.code, finding.replacements) == (1, 6, SKIPPED, ())


def test_if_every_sentence_kills_it_that_is_an_error(start):
    worker = start()
    with pytest.raises(CheckError, match="keeps failing: it stopped with status 9"):
        devices(worker, *["crash"] * 9)
    assert devices(worker, "a") == ["cpu"]


def test_restarts_back_off_across_batches(start, monkeypatch):
    worker, waits = start(command=[sys.executable, "-c", "exit(3)"]), []
    monkeypatch.setattr(client, "LONGEST_WAIT", 0.005)
    monkeypatch.setattr(worker._closed, "wait", waits.append)
    for _ in range(3):
        with pytest.raises(CheckError, match=r"exit\(3\).* status 3"):
            devices(worker, "a")
    assert waits == [0, 0.001, 0.002, 0.004, 0.005]


def test_an_idle_worker_exits_and_comes_back(start, tmp_path):
    worker = start(idle_minutes=0.002)
    devices(worker, "a")
    eventually(lambda: not psutil.pid_exists(started(tmp_path)[0]))
    assert devices(worker, "b") == ["cpu"]


def test_closing_ends_a_batch_and_a_worker_behind_a_wrapper(start, tmp_path):
    wrapper = [sys.executable, "-c", "import subprocess, sys; subprocess.run(sys.argv[1:])"]
    worker = start(command=[*wrapper, *FAULTY, str(tmp_path)])
    with ThreadPoolExecutor() as pool:
        batch = pool.submit(devices, worker, "hang")
        eventually((tmp_path / "hang").exists)
        worker.close()
        with pytest.raises(CheckError, match="closed"):
            batch.result()
    [pid] = started(tmp_path)
    eventually(lambda: is_gone(pid))


def test_a_busy_worker_does_not_outlive_a_killed_parent(tmp_path):
    script = (
        "import sys, pathlib; from gec_lsp.worker.client import Worker;"
        "Worker('cpu', sys.argv[2:]).correct(pathlib.Path(sys.argv[1]), ['hang'], lambda *x: 0)"
    )
    with subprocess.Popen([sys.executable, "-c", script, PACK, *FAULTY, tmp_path]) as parent:
        try:
            eventually((tmp_path / "hang").exists)
        finally:
            parent.kill()
    eventually(lambda: is_gone(started(tmp_path)[0]))


def test_closing_leaves_no_thread(start):
    before, worker = set(threading.enumerate()), start()
    devices(worker, "a")
    worker.close()
    eventually(lambda: set(threading.enumerate()) <= before)


def test_a_gpu_asks_for_large_batches_unless_the_cpu_is_chosen(start):
    worker = start(gpu="works")
    assert (devices(worker, "a"), worker.batch) == (["cuda"], 256)
    worker = start("cpu")
    assert (devices(worker, "a"), worker.batch) == (["cpu"], 2 * CPU_BATCH)


def test_chinese_takes_the_gpu_unless_its_pack_has_no_bert(start, caplog):
    for name, device in [("open", "cuda"), ("paper", "cpu")]:
        worker, pack = start("cuda", "works"), find_pack(name, "zh")
        promised = worker.identity(pack, ask=True)
        assert devices(worker, "a", pack=pack) == [device]
        assert promised == worker.identity(pack) == client.identity(device)
    assert caplog.messages == []


def test_chinese_gives_way_to_the_cpu_too(start, caplog):
    assert devices(start("cuda"), "a", pack=find_pack("open", "zh")) == ["cpu"]
    [message] = caplog.messages
    assert message.startswith("Checking Chinese on the CPU")


def test_out_of_memory_halves_the_batch(start, caplog):
    worker = start(gpu="30")
    assert devices(worker, *map(str, range(100))) == ["cuda"] * 100
    assert (worker.batch, caplog.messages) == (25, [])


@pytest.mark.parametrize(
    ("device", "gpu", "cause"),
    [
        ("cuda", None, ""),
        ("auto", "does not load", "the driver is too old"),
        ("auto", "breaks", "CUDA error: launch failure"),
        ("auto", "crashes", "stopped with status 9"),
        ("auto", "0", "CUDA out of memory."),
    ],
)
def test_a_gpu_that_is_missing_or_fails_gives_way_to_the_cpu_with_one_message(
    start, caplog, device, gpu, cause
):
    worker = start(device, gpu)
    assert devices(worker, "a", "b", "crash once") == ["cpu"] * 3
    [message] = caplog.messages
    assert message.startswith("Checking English on the CPU") and message.endswith(cause)
    assert worker.batch == 2 * CPU_BATCH


def test_a_sentences_fault_is_not_blamed_on_the_gpu_nor_quoted(start, tmp_path, caplog, capfd):
    worker, before = start(gpu="works"), [*map(str, range(20))]
    found = devices(worker, *before, "raise my secret", "a", "memory secret", "b")
    assert found == ["cuda"] * 20 + [SKIPPED, "cuda"] * 2
    assert (worker.batch, caplog.messages, len(started(tmp_path))) == (256, [], 1)
    log = capfd.readouterr().err
    assert "KeyError" in log and "secret" not in log


def test_a_packs_fault_is_not_blamed_on_the_gpu(start, caplog):
    with pytest.raises(CheckError, match="install the pack again"):
        devices(start(gpu="damaged pack"), "a")
    assert caplog.messages == []


def test_without_its_download_a_gpu_gives_way_only_to_a_built_model(start, tmp_path, monkeypatch):
    monkeypatch.setenv("GEC_LSP_CACHE", str(tmp_path))
    with pytest.raises(client.NotDownloadedError):
        devices(start(gpu="not downloaded"), "a")
    build_of(PACK).mkdir()
    assert devices(start(), "a") == ["cpu"]


def test_without_a_gpu_auto_says_nothing_and_loads_no_torch(start, caplog):
    worker = start(command=())
    [edits] = worker.correct(PACK, ["They has two dog."], silent)
    libraries = [x.path for x in psutil.Process(worker._process.pid).memory_maps()]
    assert edits and not caplog.messages
    assert any("onnxruntime" in x for x in libraries)
    assert not any("libtorch" in x for x in libraries)


def test_another_machine_finds_a_shipped_pack_by_name_and_refuses_one_that_differs(
    start, tmp_path, monkeypatch
):
    """The client's packs are a copy, as they are when the worker is on another machine."""
    worker, pack = start(), tmp_path / "package" / "learner"
    pack.mkdir(parents=True)
    shutil.copy(PACK / MANIFEST, pack)
    assert worker._request(pack, []).pack == str(pack)
    monkeypatch.setattr(client, "_PACKAGE", pack.parent)
    assert worker._request(pack, []).pack == "learner"
    assert devices(worker, "a", pack=pack) == ["cpu"]
    (pack / MANIFEST).write_text((PACK / MANIFEST).read_text() + "\n")
    with pytest.raises(CheckError, match="learner differs on the worker's machine"):
        devices(worker, "a", pack=pack)
    with pytest.raises(CheckError, match="on the worker's machine, mine is not a pack"):
        devices(worker, "a", pack=pack.rename(pack.with_name("mine")))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"version": 99, "answers": []}', f"speaks protocol 99, not {VERSION}: install the same"),
        ('{"version": 2, "error": "refused"}', "speaks protocol 2, not"),
        ('{"error": "no version"}', "which is not gec-lsp's protocol"),
        ("Welcome to gpubox", "sent 'Welcome to gpubox', which is not"),
        ("42", "sent '42', which is not"),
    ],
)
def test_a_command_that_speaks_another_protocol_is_a_clear_error(start, line, message):
    worker = start(command=[sys.executable, "-c", f"print({line!r})"])
    with pytest.raises(CheckError, match=message):
        devices(worker, "a")
    with pytest.raises(CheckError, match=message):
        worker.identity(PACK, ask=True)


def test_a_command_that_does_not_exist_is_a_clear_error(start, tmp_path):
    with pytest.raises(CheckError, match=r"cannot start the worker `.*absent`: No such file"):
        devices(start(command=[str(tmp_path / "absent")]), "a")


def test_the_worker_refuses_another_protocol_and_goes_on(tmp_path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*FAULTY, tmp_path], **pipes) as worker:
        for line, message in [('{"version": 1}', "protocol 1, not"), ("{", "not gec-lsp's")]:
            print(line, file=worker.stdin, flush=True)
            assert message in json.loads(worker.stdout.readline())["error"]
    assert worker.returncode == 0


def test_it_knows_the_device_even_when_the_batch_has_shrunk(start):
    worker = start(gpu="2")
    devices(worker, *"abcd")
    assert (worker.device, worker.batch) == ("cuda", 2)


@pytest.mark.parametrize("own", [None, "glibc.malloc.arena_max=1"])
def test_a_worker_asks_for_huge_pages_unless_the_user_tunes_glibc(own, monkeypatch, tmp_path):
    monkeypatch.delenv("GLIBC_TUNABLES", raising=False)
    if own:
        monkeypatch.setenv("GLIBC_TUNABLES", own)
    code = "import os, sys; open(sys.argv[1], 'w').write(os.environ['GLIBC_TUNABLES'])"
    Child([sys.executable, "-c", code, str(tmp_path / "seen")]).wait()
    assert (tmp_path / "seen").read_text() == (own or "glibc.malloc.hugetlb=1")
