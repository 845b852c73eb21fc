"""A real cluster of two nodes, with a fake engine: lost replicas, and the order of the queues."""

import json
import os
import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing, suppress
from pathlib import Path

import pytest
import yaml

from gec_lsp.core.errors import CheckError
from gec_lsp.worker.pool_client import PoolClient
from gec_lsp.worker.pool_protocol import CheckRequest
from tests.support.clusters import TOKEN, kill, logs, question, ray_folder, request, running
from tests.support.common import ROOT, run
from tests.support.editors import until

PORT, HEAD, ROUTE = 8000, "127.0.0.1:6379", "/gec-lsp"
URL = f"http://127.0.0.1:{PORT}{ROUTE}"
NEIGHBOUR = f"""
import ray
from ray import serve
ray.init({HEAD!r})
serve.start(http_options={{"host": "0.0.0.0", "port": {PORT}}})  # As in the manual.
serve.run(serve.deployment(lambda: "Here", name="a", ray_actor_options={{"num_cpus": 0}}).bind())
"""
RAY, SERVE = (Path(sys.executable).with_name(x) for x in ("ray", "serve"))
NODE = [RAY, "start", "--block", "--num-cpus=1", "--num-gpus=0", "--object-store-memory=100000000"]


@pytest.fixture(scope="module")
def folder():
    head = [*NODE, "--head", "--include-dashboard=false", "--disable-usage-stats"]
    with ray_folder() as folder, running(head, folder / "head.log", "block forever"):
        yield folder


@pytest.fixture
def batches(folder):
    """A function that gives the engines' batches in this test so far, each with its process."""
    (file := folder / "batches").write_text("")
    return lambda: [json.loads(line) for line in file.read_text().split("\n")[:-1]]


def ask(*sentences, **others):
    return request(PORT, f"{ROUTE}/check", question(*sentences, **others))


def replicas():
    with suppress(ConnectionError, ValueError):  # Serve is still starting.
        return json.loads(request(PORT, f"{ROUTE}/health")[1])["replicas"]["en"]


def check_through(accident, batches, folder):
    """`check` on 2,000 sentences, with an accident to the replica that has the middle one."""
    sentences = [f"{'Hold' if x == 1000 else 'See'} the page {x} now." for x in range(2000)]

    def holders():
        return [process for process, batch in batches() if sentences[1000] in batch]

    with ThreadPoolExecutor() as threads:
        arguments = "check", "-", "--format", "json", "--worker-url", URL
        (folder / "hold").touch()
        try:
            done = threads.submit(run, *arguments, stdin="\n\n".join(sentences).encode())
            until(lambda: holders() or done.done())
            assert not done.done(), done.result()
            accident(*holders())
        finally:
            (folder / "hold").unlink()
        status, output, errors = done.result()
    assert (status, "gec-lsp" in errors) == (1, False), errors
    assert [x["replacements"] for x in json.loads(output)] == [[x.upper()] for x in sentences]
    return holders()


class TestJoined:
    @pytest.fixture(scope="class")
    @staticmethod
    def node(folder):
        """The second node. Each has room for one replica. Another application has the root."""
        script = [sys.executable, "-m", "tests.support.fake_pool"]
        command = [*script, "pool", "--address", HEAD, "--language", "en", "--replicas", 2]
        command += ["--batch", 16]  # Fewer requests make a quicker test.
        subprocess.run([sys.executable, "-c", NEIGHBOUR], check=True, cwd=folder)
        with (
            running([*NODE, f"--address={HEAD}"], folder / "node.log", "block forever") as node,
            running(command, folder / "pool.log", f"under {ROUTE}") as pool,
        ):
            yield node
            pool.terminate()
            assert pool.wait(120) == 0
            until(lambda: request(PORT, f"{ROUTE}/health")[:2] == (200, "Here"))

    def test_a_replica_is_killed(self, node, batches, folder):
        first, second = check_through(lambda x: os.kill(x, signal.SIGKILL), batches, folder)
        assert first != second
        # Serve puts a new one in its place, which tries its engine before it takes requests.
        until(lambda: len({x for x, _ in batches()}) == 3 and replicas() == 2)

    def test_a_node_is_killed(self, node, batches, folder):
        def accident(holder):
            family = {x.pid for x in node.children(recursive=True)}
            assert family & {x for x, _ in batches()}, "that node had no part in the job"
            kill(node)

        check_through(accident, batches, folder)
        until(lambda: replicas() == 1)


class TestFromAConfigFile:
    @pytest.fixture(scope="class", autouse=True)
    @staticmethod
    def deployed(folder):
        """The manual's file, with one replica of the fake engine, in batches of up to four."""
        manual = (ROOT / "docs/pool.md").read_text()
        config = yaml.safe_load(re.search(r"```yaml\n(.*?)```", manual, re.DOTALL)[1])
        (application,) = config["applications"]
        assert application["import_path"] == "gec_lsp.pool.application:build"
        application["import_path"] = "tests.support.fake_pool:build"
        application["args"] |= {"replicas": 1, "max_replicas": 1, "threads": 1, "batch": 4}
        assert application["args"]["packs"].pop("zh") == "open"  # Fit for commercial use.
        application["route_prefix"] = ROUTE
        (folder / "serve.yaml").write_text(yaml.safe_dump(config))
        command = [SERVE, "run", "--address", HEAD, "serve.yaml"]
        with running(command, folder / "serve.log", "Submitted deploy config"):
            until(replicas, (folder / "serve.log").read_text)
            yield

    def test_a_full_bulk_queue_refuses_at_once_and_an_edit_goes_first(self, batches, folder):
        with ThreadPoolExecutor(30) as threads:
            (folder / "hold").touch()
            try:
                threads.submit(ask, "Hold on.")
                until(batches)
                jobs = [threads.submit(ask, *(f"Slow {x} {y}." for y in "abc")) for x in range(24)]
                status, body, headers = next(as_completed(jobs, 60)).result()
                edit = threads.submit(ask, "An edit.", urgent=True)
            finally:
                (folder / "hold").unlink()
        assert (status, headers["Retry-After"]) == (503, "1") and "queue is full" in body
        assert edit.result()[0] == 200
        assert sorted(x.result()[0] for x in jobs) == [200] * 23 + [503]
        order = [batch for _, batch in batches()]
        assert order.index(["An edit."]) < len(order) / 2
        clients = [{x.split()[1] for x in batch} for batch in order]
        assert max(map(len, clients)) > 1, "no batch was shared"

    def test_work_is_dropped_when_its_client_has_gone(self, batches):
        with ThreadPoolExecutor() as threads, closing(PoolClient(URL, known=True)) as link:
            gone = threads.submit(link.ask, CheckRequest("en", [f"Slow {x}." for x in range(64)]))
            until(batches)
        assert isinstance(gone.exception(), CheckError)
        assert ask("The next in line.")[0] == 200
        assert sum(len(batch) for _, batch in batches()) < 50

    def test_a_sentence_that_breaks_the_engine_is_skipped_alone_and_never_logged(self, folder):
        status, body, _ = ask("One.", "Raise my secret.", "A lone \ud800.")
        codes = [edit["code"] for (edit,) in json.loads(body)["edits"]]
        assert (status, codes) == (200, ["R:OTHER", "skipped", "R:OTHER"])
        written = until(lambda: "gec-lsp: KeyError" in (text := logs(folder)) and text)
        assert not re.search(f"my secret|See the page|Slow 1|{TOKEN}", written)

    def test_a_language_that_it_does_not_serve(self):
        status, _, errors = run("check", "-", "--worker-url", URL, stdin="这是一个句子。".encode())
        assert status == 2 and "it serves only English" in errors

    def test_the_token_is_asked_for(self):
        assert request(PORT, f"{ROUTE}/check", question("One."), token=None)[0] == 401
