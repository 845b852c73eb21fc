"""The real server and worker, driven over stdio."""
# ruff: noqa: F811 (`start` is an imported fixture)

import os
import subprocess
import time

import pytest

from tests.support.common import MISTAKES
from tests.support.editor import DIAGNOSTICS, MESSAGE, REAL, URI, span, start  # noqa: F401

pytestmark = pytest.mark.usefixtures("checker")


def workers(editor):
    listed = subprocess.run(["ps", "-A", "-o", "pid=,ppid=,stat="], capture_output=True, text=True)
    rows = [row.split() for row in listed.stdout.splitlines()]
    return [int(x[0]) for x in rows if int(x[1]) == editor.process.pid and x[2][0] != "Z"]


def test_a_mistake_is_found_and_fixed_and_nothing_outlives_the_server(start):
    editor = start(command=REAL)
    editor.open("# Notes\n\nThe kids is at school.")
    where = span(2, 9, 11)
    assert [(x["range"], x["code"]) for x in editor.diagnostics(1)] == [(where, "R:VERB:SVA")]
    assert editor.actions(where)[0]["edit"] == {
        "changes": {URI: [{"range": where, "newText": "are"}]}
    }
    editor.type(2, where, "are")
    assert editor.diagnostics(2) == []

    (worker,) = workers(editor)
    editor.ask("shutdown", None)
    editor.tell("exit", None)
    assert editor.process.wait(60) == 0
    with pytest.raises(ProcessLookupError):
        os.kill(worker, 0)


def test_agreement_a_missing_word_and_spelling_each_get_their_code(start):
    editor = start(command=REAL)
    editor.open(MISTAKES)
    assert editor.codes() == ["R:VERB:SVA", "M:VERB:FORM", "R:SPELL"]


def test_a_first_run_shows_its_progress(start, tmp_path):
    editor = start(
        {"window": {"workDoneProgress": True}},
        # A known miss: one of the twenty sentences is found only at high sensitivity.
        {"status_notifications": True, "sensitivity": "high"},
        command=REAL,
        GEC_LSP_CACHE=tmp_path,
    )
    editor.open("\n\n".join(f"The kids is {years} years old." for years in range(2, 22)))
    editor.until(lambda x: x.get("params", {}).get("state") == "idle")
    progress = [x["value"] for x in editor.sent("$/progress")]
    assert (progress[0]["kind"], progress[-1]["kind"]) == ("begin", "end")
    assert {"Building the English model (once)", "Checking"} <= {x.get("message") for x in progress}
    assert {x["state"] for x in editor.sent("gec-lsp/status")} == {"loading", "checking", "idle"}
    counts = [len(x["diagnostics"]) for x in editor.sent(DIAGNOSTICS)]
    assert counts[0] < counts[-1] == 20


def test_an_idle_worker_exits_and_the_next_edit_starts_another(start):
    editor = start(options={"idle_minutes": 0.001}, command=REAL)
    editor.open("The kids is at school.")
    assert editor.codes() == ["R:VERB:SVA"]
    deadline = time.monotonic() + 60
    while workers(editor):
        assert time.monotonic() < deadline
        time.sleep(0.2)
    editor.type(2, span(0, 15, 21), "home")
    assert editor.codes(2) == ["R:VERB:SVA"]
    assert editor.sent(MESSAGE) == []
