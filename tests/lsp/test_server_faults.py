"""The real server, over a real worker process whose engine fails as each sentence tells it to."""
# ruff: noqa: F811 (`start` is an imported fixture)

import os
import signal
import subprocess
import sys

import pytest

from gec_lsp.worker.client import SKIPPED
from tests.support.editor import MESSAGE, REAL, span, start  # noqa: F401
from tests.worker.test_worker import FAULTY, eventually, is_gone, started


@pytest.fixture
def serve(start, tmp_path):
    options = {"device": "cpu", "worker_command": [*FAULTY, str(tmp_path)]}
    return lambda **params: start(options=options, command=REAL, params=params)


def test_diagnostics_come_back_after_the_worker_is_killed_and_a_killer_is_reported(serve, tmp_path):
    editor = serve()
    editor.open("One thing.")
    assert editor.codes(1) == ["cpu"]
    os.kill(started(tmp_path)[0], signal.SIGKILL)
    editor.type(2, span(0, 10), "\n\nAnother thing.\n")
    assert editor.codes(2) == ["cpu", "cpu"]
    editor.type(3, span(3, 0), "\ncrash\n\nA last thing.\n")
    while len(codes := editor.codes(3)) < 4:
        pass
    assert codes == ["cpu", "cpu", SKIPPED, "cpu"]
    assert [x["message"] for x in editor.sent(MESSAGE)] == ["gec-lsp: Loading open"]


@pytest.mark.parametrize("end", ["the editor dies", "its input closes", "the server is killed"])
def test_neither_the_server_nor_a_busy_worker_is_left(serve, tmp_path, end):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as owner:
        editor = serve(processId=owner.pid)
        editor.open("hang")
        eventually((tmp_path / "hang").exists)
        if end == "the editor dies":
            owner.kill()
            owner.wait()
        elif end == "its input closes":
            editor.process.stdin.close()
        else:
            editor.process.kill()
        eventually(lambda: all(map(is_gone, [editor.process.pid, *started(tmp_path)])))
        owner.kill()
