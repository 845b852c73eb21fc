"""The baseline and the ignored findings that commit fac1c0a stored still open, whole.

That commit's own code wrote both files in `backlog/.gec-lsp`, over the fake model. Its
`ignored.json` quotes the source, and it knew no LaTeX macros.
"""

import json
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from gec_lsp.cli.main import commands
from gec_lsp.config.ignored import ignore_finding, ignored_words
from tests.support import fake_model

BASELINE, IGNORED = Path(".gec-lsp/baseline.json"), Path(".gec-lsp/ignored.json")


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).with_name("backlog"), tmp_path / "project"))
    monkeypatch.setattr("gec_lsp.worker.client.Worker.correct", fake_model.correct)


def check(*arguments):
    result = CliRunner().invoke(commands, ["check", "--no-cache", "--format", "json", *arguments])
    return json.loads(result.stdout)


def test_its_baseline_covers_what_it_did_and_is_pruned_of_nothing():
    assert len(check("recorded")) == BASELINE.read_text("utf-8").count("fingerprint") == 8
    assert check("--baseline", str(BASELINE), "--prune-baseline") == []
    assert BASELINE.read_text("utf-8").count("fingerprint") == 8


def test_its_ignored_findings_stay_ignored_and_keep_their_words():
    stored = json.loads(IGNORED.read_bytes())["words"]
    ignore_finding(IGNORED, "new", "a [new] one")
    assert ignored_words(IGNORED) == stored | {"new": "a [new] one"}
    assert check("ignored") == []
    IGNORED.unlink()
    assert len(check("ignored")) == len(stored) == 7
