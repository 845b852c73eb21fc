"""A pool's speed in English against the local worker's, and an edit's latency under a bulk job.

Run it on Linux, with two idle cores. It moves into a network namespace that has only loopback.
"""

import argparse
import math
import os
import random
import socket
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress

import psutil
from workload import documentation, milliseconds, seconds, with_one_error

from gec_lsp.core.errors import CheckError
from gec_lsp.core.languages import LANGUAGES
from gec_lsp.worker.backend import ChildBackend
from gec_lsp.worker.client import Worker
from gec_lsp.worker.pool_backend import PoolBackend

PORT = 8000
URL = f"http://127.0.0.1:{PORT}"
ENGLISH = LANGUAGES["en"]
WRITERS, PAUSE = 20, 10  # Each sends a sentence after so many seconds, on average.
TEAM, LOAD = 1000, 0.5


def quiet(message, done):
    pass


def local_worker():
    return closing(ChildBackend(ENGLISH.default_pack, "en", Worker("cpu")))


def enter_namespace():
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        with local_worker() as worker:  # Nothing can be downloaded afterwards.
            worker.correct([ENGLISH.sample], quiet)
        os.execvp("unshare", ["unshare", "--net", "--map-root-user", sys.executable, *sys.argv])
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)


@contextmanager
def pool(replicas, threads):
    sizes = f"--replicas {replicas} --max-replicas {replicas} --threads {threads}"
    flags = f"pool --port {PORT} --language en --device cpu {sizes}".split()
    with tempfile.TemporaryDirectory(prefix="r", dir="/tmp") as folder:
        own = dict.fromkeys(("RAY_TMPDIR", "GEC_LSP_CONFIG"), folder)
        own |= {"RAY_USAGE_STATS_ENABLED": "0", "RAY_AUTH_TOKEN": os.urandom(16).hex()}
        with psutil.Popen(
            [sys.executable, "-c", "from gec_lsp.cli.main import main; main()", *flags],
            stderr=subprocess.PIPE,
            text=True,
            env=os.environ | own,
        ) as process:
            try:
                said = ""
                while "is ready" not in said:
                    said += (line := process.stderr.readline())
                    assert line, said
                yield process
            finally:
                process.terminate()
                process.communicate()


def check(backend, texts):
    """It sends the sentences in batches, as `gec-lsp check` does."""
    while texts:
        size = backend.batch
        backend.correct(texts[:size], quiet)
        texts = texts[size:]


def rate(backend, texts):
    backend.correct(texts[:6], quiet)  # It loads the model, or learns the pool's size.
    return len(texts) / seconds(check, backend, texts)


def overhead(process):
    """It returns the CPU time so far of Ray, Serve's proxy and the gateway."""
    family = [process, *process.children(recursive=True)]
    others = [x for x in family if ENGLISH.folder not in " ".join(x.cmdline())]
    return sum(sum(x.cpu_times()[:2]) for x in others)


def pool_rate(name, process, texts):
    before, start = overhead(process), time.perf_counter()
    with closing(PoolBackend(URL, "en", bulk=True)) as backend:
        found = rate(backend, texts)
    cores = (overhead(process) - before) / (time.perf_counter() - start)
    print(f"{name}: {found:.1f} sentences a second; Ray took {cores:.2f} of a core", flush=True)
    return found


def edit_latencies(texts, duration):
    """It returns each edit's latency. Every call makes the same edits at the same times."""
    start = time.perf_counter()

    def write(seed):
        rng, times = random.Random(seed), []
        with closing(PoolBackend(URL, "en")) as backend:
            due = rng.expovariate(1 / PAUSE)
            while due < duration:
                time.sleep(max(0, start + due - time.perf_counter()))
                times.append(seconds(backend.correct, [rng.choice(texts)], quiet))
                due += rng.expovariate(1 / PAUSE)
        return times

    with ThreadPoolExecutor(WRITERS) as threads:
        return [x for times in threads.map(write, range(WRITERS)) for x in times]


@contextmanager
def bulk_job(texts):
    backend, stopping = PoolBackend(URL, "en", bulk=True), threading.Event()

    def work():
        while not stopping.is_set():
            check(backend, texts * 10)

    with ThreadPoolExecutor(1) as threads:
        job = threads.submit(work)
        try:
            yield
            assert not job.done(), job.exception()
        finally:
            stopping.set()
            backend.close()
    with suppress(CheckError):  # It was closed.
        job.result()


def measure(count, duration):
    wrong = [text for text, _ in with_one_error(count // 10)]
    texts = wrong + documentation(count - len(wrong))
    random.Random(0).shuffle(texts)
    print(f"{len(texts)} sentences, {len(wrong)} with a planted error; {os.cpu_count()} cores")

    os.environ["ORT_INTRA_OP_NUM_THREADS"] = "2"  # A replica sets its own.
    with local_worker() as worker:
        local = rate(worker, texts)
    print(f"The local worker, two threads: {local:.1f} sentences a second", flush=True)
    with pool(replicas=1, threads=2) as process:
        wide = pool_rate("One replica, two threads", process, texts)
    print(f"  {wide / local:.0%} of the local worker (the aim is 85%)")
    with pool(replicas=1, threads=1) as process:
        one = pool_rate("One replica, one thread", process, texts)
    with pool(replicas=2, threads=1) as process:
        two = pool_rate("Two replicas, one thread each", process, texts)
        print(f"  {two / one:.2f} times one (the aim is 1.6)")
        alone = edit_latencies(texts, duration)
        with bulk_job(texts):
            behind = edit_latencies(texts, duration)
    print(f"{len(alone)} edits by {WRITERS} writers, on those two replicas: {milliseconds(alone)}")
    print(f"The same with a bulk job: {milliseconds(behind)}")
    calm, busy = (statistics.quantiles(x, n=20, method="inclusive")[-1] for x in (alone, behind))
    print(f"  {busy / calm:.2f} times at the 95th percentile (the aim is at most 3)")
    replicas = math.ceil(TEAM / (PAUSE * one * LOAD))
    print(f"Extrapolated: {TEAM:,} writers, each a sentence in {PAUSE} s, need {replicas} replicas")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sentences", type=int, default=300, help="For each speed.")
    parser.add_argument("--seconds", type=int, default=40, help="For each run of the writers.")
    arguments = parser.parse_args()
    enter_namespace()
    measure(arguments.sentences, arguments.seconds)
