"""Running Ray where it can reach nothing: it asks cloud metadata addresses where it is."""

import ctypes
import json
import os
import socket
import subprocess
import tempfile
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path

import psutil
import pytest

from gec_lsp.pool.cluster import SLOW_START
from tests.support.common import ROOT
from tests.support.editors import until

TOKEN, RAYS_TOKEN = "a-token-for-tests", "rays-own-token-for-tests"
_NETWORK = 0x40000000  # CLONE_NEWNET


def is_isolated():
    return [name for _, name in socket.if_nameindex()] == ["lo"]


@contextmanager
def only_loopback():
    """`unshare --net` for this thread, and so for every thread and process that it starts."""
    if is_isolated():
        yield
        return
    libc = ctypes.CDLL(None, use_errno=True)
    with Path("/proc/thread-self/ns/net").open() as outside:
        if libc.unshare(_NETWORK):
            pytest.fail("No network namespace could be made. docs/pool.md says how to run these.")
        try:
            subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
            yield
        finally:
            assert libc.setns(outside.fileno(), _NETWORK) == 0


@contextmanager
def ray_folder():
    """A place for a cluster's files, with a path short enough for its sockets, in the namespace."""
    with (
        only_loopback(),
        tempfile.TemporaryDirectory(prefix="r", dir="/tmp") as folder,
        pytest.MonkeyPatch.context() as patch,
    ):
        for name, value in {
            "GEC_LSP_TOKEN": TOKEN,
            "PYTHONPATH": str(ROOT),
            "RAY_TMPDIR": folder,
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_AUTH_TOKEN": RAYS_TOKEN,  # Or Ray would keep one in the home.
            "RAY_metrics_report_interval_ms": "1000",
            "RAY_health_check_period_ms": "1000",
            **SLOW_START,  # Other tests keep the machine busy.
        }.items():
            patch.setenv(name, value)
        yield Path(folder)


@contextmanager
def running(command, log, ready, **environment):
    """A process of Ray's, once its output holds `ready`. None of its children outlives it."""
    assert is_isolated()
    with log.open("w") as output:
        process = psutil.Popen(
            list(map(str, command)),
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            cwd=log.parent,
            env=os.environ | {"PYTHONUNBUFFERED": "1"} | environment,
        )
    try:
        until(lambda: ready in log.read_text() or process.poll() is not None, log.read_text)
        assert process.poll() is None, log.read_text()
        yield process
    finally:
        kill(process)


def kill(process):
    with suppress(psutil.NoSuchProcess):
        for member in [process, *process.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                member.kill()
    process.wait()


def request(port, path="/check", body=None, token=TOKEN):
    """The status, the body and the headers. A dict is sent as JSON."""
    with closing(HTTPConnection("127.0.0.1", port, timeout=120)) as connection:
        data = json.dumps(body) if isinstance(body, dict) else body
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        with suppress(BrokenPipeError, ConnectionResetError):  # A refusal may come first.
            connection.request("GET" if body is None else "POST", path, data, headers)
        response = connection.getresponse()
        return response.status, response.read().decode(), response.headers


def question(*sentences, **others):
    return {"version": 1, "language": "en", "sentences": sentences} | others


def logs(folder):
    """All that Ray and the pool wrote."""
    files = [x for x in folder.rglob("*") if x.is_file() and x.suffix in (".log", ".out", ".err")]
    assert len(files) > 10
    return "".join(x.read_text(errors="replace") for x in files)
