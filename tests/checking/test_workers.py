"""What makes a cached answer stale, and what closing stops."""

import json
import os
import shutil
import sys
from contextlib import closing
from pathlib import Path

import pytest

from gec_lsp import Checker, CheckError
from gec_lsp.checking import workers
from gec_lsp.checking.workers import CachedWorker
from gec_lsp.config.settings import Settings
from gec_lsp.core.edit import Edit
from gec_lsp.worker import client, fingerprint
from gec_lsp.worker.client import SKIPPED, Worker
from tests.support import fake_model
from tests.support.common import ROOT
from tests.worker.test_worker import FAULTY, silent

TEXT = "The kids is here."


@pytest.fixture(autouse=True)
def pack(tmp_path, monkeypatch):
    monkeypatch.setenv("GEC_LSP_CACHE", str(tmp_path / "cache"))
    return fake_model.make_pack(tmp_path / "pack", "en")


@pytest.fixture
def fake(monkeypatch):
    monkeypatch.setattr(Worker, "correct", fake_model.correct)


def was_cached(pack, **settings):
    with closing(CachedWorker(pack, "en", Settings(**settings))) as worker:
        known = worker.recall([TEXT])
        worker.correct([TEXT], silent)
        return bool(known)


@pytest.fixture
def installed(tmp_path, monkeypatch):
    """A small package, in a folder of libraries."""
    site = tmp_path / "site"
    for name in ("gec_lsp/engines/a.py", "gec_lsp/packs/a/manifest.json", "Py_Lib-1.dist-info/a"):
        (site / name).parent.mkdir(parents=True)
        (site / name).touch()
    (site / "gec_lsp-1.dist-info").mkdir()
    (site / "gec_lsp-1.dist-info/METADATA").write_text("Name: gec-lsp\nRequires-Dist: py-lib>=1\n")
    monkeypatch.syspath_prepend(site)
    monkeypatch.setattr(fingerprint, "_PACKAGE", site / "gec_lsp")
    monkeypatch.setattr(fingerprint, "_installation", fingerprint._installation.__wrapped__)
    return site


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("gec_lsp/engines/a.py", True),
        ("gec_lsp/a/new/folder/words.tsv", True),
        ("gec_lsp/engines/__pycache__/a.pyc", False),
        ("gec_lsp/packs/a/manifest.json", False),
        ("Py_Lib-2.dist-info/a", True),
        ("unrelated-2.dist-info/a", False),
    ],
)
def test_any_file_of_the_package_counts_and_its_libraries_too(fake, pack, installed, name, counts):
    assert [was_cached(pack), was_cached(pack)] == [False, True]
    (installed / name).parent.mkdir(parents=True, exist_ok=True)
    (installed / name).write_text("new")
    assert was_cached(pack) != counts


def test_the_device_that_auto_resolves_to_counts(fake, monkeypatch):
    pack = "learner"  # Only a pack with a base model takes a GPU.
    monkeypatch.setattr(client, "gpu_is_likely", lambda: False)
    assert [was_cached(pack), was_cached(pack, device="cpu")] == [False, True]
    monkeypatch.setattr(client, "gpu_is_likely", lambda: True)
    assert [was_cached(pack), was_cached(pack, device="cuda")] == [False, True]


def test_a_pack_that_is_recalibrated_under_a_running_checker(fake, pack):
    manifest = Path(pack, "manifest.json")
    with Checker(english_pack=pack) as checker:
        assert checker.check(TEXT)
        strict = {"calibration": {"thresholds": {"normal": 1.0}}}
        manifest.write_text(json.dumps(json.loads(manifest.read_text()) | strict))
        assert checker._workers.of("en", checker._configuration.settings).recall([TEXT]) == {}
        assert checker.check(TEXT) == []
        manifest.unlink()
        with pytest.raises(CheckError, match=r"cannot read .*manifest\.json"):
            checker.check(TEXT)


def test_a_worker_here_has_the_identity_that_was_computed_for_it(pack):
    with closing(Worker("cpu", [sys.executable, "-P", "-m", "gec_lsp.worker"])) as remote:
        assert remote.identity(Path(pack)) is None
        assert remote.identity(Path(pack), ask=True) == Worker("cpu").identity(Path(pack))


def test_a_remote_worker_is_asked_and_its_upgrade_leaves_nothing_stale(pack, tmp_path):
    ignored = shutil.ignore_patterns("*.safetensors", "*.crf", "lab")
    package = shutil.copytree(ROOT / "gec_lsp", tmp_path / "far/gec_lsp", ignore=ignored)
    command = ("env", f"PYTHONPATH={package.parent}", *FAULTY, str(tmp_path))

    def loads():
        reports = []
        with closing(CachedWorker(pack, "en", Settings(worker_command=command))) as worker:
            assert worker.recall([TEXT]) == {}  # It does not wait to ask.
            assert worker.correct([TEXT], lambda *x: reports.append(x))[TEXT]
        return bool(reports)

    assert [loads(), loads()] == [True, False]
    (package / "engines/words.txt").write_text("new")
    assert loads()


def test_a_skipped_sentence_is_tried_again_but_ever_less_often(pack, monkeypatch):
    now, codes = [0.0], [SKIPPED, SKIPPED, SKIPPED, "R:SPELL"]
    monkeypatch.setattr(workers, "time", type("Clock", (), {"monotonic": lambda: now[0]}))
    monkeypatch.setattr(Worker, "correct", lambda *_: [(Edit(0, 3, (), codes.pop(0), "", 1.0),)])
    with Checker(english_pack=pack) as checker:
        for now[0], left in [(0, 3), (1, 2), (2, 2), (62, 1), (300, 1)]:
            assert ([x.code for x in checker.check(TEXT)], len(codes)) == ([SKIPPED], left)
        now[0] = 700
        assert [x.code for x in checker.check(TEXT)] == ["R:SPELL"]


@pytest.mark.parametrize("rest", [[f"This is line {x}." for x in range(9)], ["我买了一书。"]])
def test_closing_between_batches_ends_the_check_and_starts_no_process(pack, monkeypatch, rest):
    checker, real = Checker(english_pack=pack), Worker.correct

    def closes(self, *arguments):
        monkeypatch.setattr(Worker, "correct", real)
        checker.close()
        return fake_model.correct(self, *arguments)

    monkeypatch.setattr(Worker, "correct", closes)
    monkeypatch.setattr(client, "Child", lambda command: pytest.fail("a worker was started"))
    with pytest.raises(CheckError, match="closed"):
        checker.check("\n\n".join([TEXT, *rest]))
    monkeypatch.setattr(Worker, "correct", fake_model.correct)
    assert checker.check(TEXT)


def test_a_closed_worker_stays_closed(pack):
    worker = Worker("cpu", [os.devnull])
    worker.close()
    with pytest.raises(CheckError, match="closed"):
        worker.correct(Path(pack), [TEXT], silent)
