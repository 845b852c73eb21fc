"""docs/adopting.md from start to end, with the shipped model and a real terminal.

With UPDATE_PICTURES=1 in the environment, it also draws that page's picture.
"""

import json
import os
import signal
from pathlib import Path

import pytest

from tests.support.command_line import commit, git, write
from tests.support.common import COMMAND, ROOT, run
from tests.support.terminal import Terminal

pytestmark = pytest.mark.usefixtures("checker")

BASELINE = ".gec-lsp/baseline.json"
GUIDE = """\
# Guide

Start the frobnix before the server.
The results was surprising.
Stop the frobnix when you are done.
Each frobnix has its own log.
"""
NEW = "The server needs a port.\nThese files contains the settings.\nRestart it after a change.\n"


@pytest.fixture(autouse=True)
def repository(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # With the sentence cache, only the runs that meet a new sentence load the model.
    monkeypatch.setenv("GEC_LSP_CONFIG", str(tmp_path / ".user"))
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    git("init")
    write(".gitignore", ".user\n")
    write("docs/guide.md", GUIDE)
    write("README.md", "# Example\n\nShe is an teacher.\n")
    commit()


def test_a_repository_with_a_backlog_is_adopted():
    assert run("check", ".")[0] == 1
    assert run("init")[0] == 0
    assert "\nfrobnix " in Path(".gec-lsp/dictionary.txt").read_text()
    assert run("check", "--write-baseline", BASELINE)[:2] == (0, "")
    settings = Path("gec-lsp.toml")
    write(settings, settings.read_text().replace("# baseline =", "baseline ="))
    commit()
    assert run("check", ".") == (0, "", "")

    guide = write("docs/guide.md", f"{GUIDE}\n{NEW}")
    status, output, _ = run("check", "--format", "json", ".")
    found = [(x["path"], x["line"], x["code"]) for x in json.loads(output)]
    assert (status, found) == (1, [("docs/guide.md", 9, "R:VERB:SVA")])

    with Terminal([COMMAND, "review"], columns=90) as terminal:
        terminal.wait_for_key("? help")
        assert "    9 | These files [-contains-]{+contain+} the settings." in terminal.text
        assert (terminal.colour_of("[-contains"), terminal.colour_of("{+")) == ("red", "green")
        terminal.send("y")
        terminal.wait_for_key("No finding is left.")
        terminal.send("q")
        assert terminal.finish() == 0
        assert terminal.text.endswith("1 fixed.")
        if os.environ.get("UPDATE_PICTURES"):
            (ROOT / "docs/review.svg").write_text(terminal.picture("gec-lsp review"), "utf-8")
    assert guide.read_text() == f"{GUIDE}\n{NEW}".replace("contains", "contain")
    assert run("check", ".") == (0, "", "")


@pytest.mark.parametrize("stop", ["Ctrl-C", "SIGTERM"])
def test_stopping_a_review_keeps_what_was_typed(stop):
    with Terminal([COMMAND, "review"]) as terminal:
        terminal.wait_for_key("README.md:3:8")
        terminal.send("e")
        terminal.wait_for("go back): She is an teacher.")
        terminal.send("\x7f" * len("an teacher.") + "our teacher.\r")
        terminal.wait_for_key("docs/guide.md:4")
        terminal.send("\x03") if stop == "Ctrl-C" else terminal.process.kill(signal.SIGTERM)
        assert terminal.finish() == (130 if stop == "Ctrl-C" else -signal.SIGTERM)
    assert Path("README.md").read_text() == "# Example\n\nShe is our teacher.\n"
    assert Path("docs/guide.md").read_text() == GUIDE
