"""Built models that are damaged or old, with the tiny base."""

import json
import os
import shutil
from contextlib import closing

import pytest
from click.testing import CliRunner

from gec_lsp.checking.workers import CachedWorker
from gec_lsp.cli.main import commands
from gec_lsp.config.settings import Settings
from gec_lsp.lab.training.english.export import export_pack
from gec_lsp.packs import integrity
from gec_lsp.packs.build import built_pack
from gec_lsp.packs.builds import lock
from gec_lsp.packs.manifest import MANIFEST, Training, read_manifest
from gec_lsp.packs.slots import FILLED
from tests.support.common import run
from tests.support.runtimes import random_model
from tests.worker.test_worker import silent


@pytest.fixture(scope="module")
def pack(tiny_base, tmp_path_factory):
    folder = tmp_path_factory.mktemp("packs") / "tiny"
    export_pack(random_model(tiny_base), folder, tiny_base[1], Training("", {}, ()))
    return folder


@pytest.fixture
def built(tiny, pack, tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(integrity, "_in_use", {})
    return build(pack)


def build(pack):
    return built_pack(pack, read_manifest(pack), silent)


def zero(file):
    """Its size and the time of its last write both stay. Returns what it held."""
    whole, status = file.read_bytes(), file.stat()
    with file.open("r+b") as opened:
        opened.write(bytes(len(whole) // 2))
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
    return whole


def rot(built):
    """As a failing disk does it: the stamps show nothing."""
    whole, record = zero(built / FILLED), built / integrity.RECORD
    stamps = {"stamps": integrity._stamps(built)}
    record.write_text(json.dumps(json.loads(record.read_text()) | stamps))
    return whole


def test_an_intact_build_is_not_read_and_a_copied_one_is_read_once(built, pack, monkeypatch):
    read, checksum = [], integrity.checksum
    monkeypatch.setattr(integrity, "checksum", lambda x: read.append(x.name) or checksum(x))
    assert (build(pack), read) == (built, [])
    shutil.copytree(built.rename(built.with_name("saved")), built)
    assert (build(pack), build(pack), read.count(FILLED)) == (built, built, 1)
    assert not integrity.last_repair()


def test_a_pack_in_training_is_built_before_its_manifest_is_written(built, pack, tmp_path):
    unfinished = shutil.copytree(pack, tmp_path / "new", ignore=shutil.ignore_patterns(MANIFEST))
    assert built_pack(unfinished, read_manifest(pack), silent) == built


@pytest.mark.parametrize("name", [FILLED, "lower.onnx", "tokenizer.json"])
def test_a_damaged_or_missing_file_is_built_again(built, pack, name):
    whole = zero(built / name)
    assert (build(pack) / name).read_bytes() == whole
    (built / name).unlink()
    assert (build(pack) / name).read_bytes() == whole


def test_silent_damage_is_found_within_a_day_and_voids_the_cached_answers(built, pack, monkeypatch):
    def worker():
        return CachedWorker(str(pack), settings=Settings(device="cpu"))

    whole = rot(built)
    with closing(worker()) as first:
        first.correct(["It is red."], silent)
    assert worker().recall(["It is red."])
    monkeypatch.setattr(integrity, "TRUSTED_FOR", 0)
    assert (build(pack) / FILLED).read_bytes() == whole
    assert not worker().recall(["It is red."])


def test_damage_under_a_running_worker_reaches_no_answer(built, pack):
    with closing(CachedWorker(str(pack), settings=Settings(device="cpu"))) as worker:
        worker.correct(["It is red."], silent)
        whole = zero(built / FILLED)
        (edits,) = worker.correct(["The colour is blue."], silent).values()
    assert ("color",) in [x.replacements for x in edits]
    assert (built / FILLED).read_bytes() == whole


def test_doctor_reads_every_byte(built, pack):
    whole = rot(built)
    status, output, _ = run("doctor", "--language", "en", "--device", "cpu", "--english-pack", pack)
    assert status == 1 and f"{built} was found damaged" in output
    assert (built / FILLED).read_bytes() == whole


def test_pruning_removes_only_builds_that_no_pack_uses(built, pack):
    def cache(*arguments):
        return CliRunner().invoke(commands, ["cache", *arguments], catch_exceptions=False).output

    folder = built.parent
    old, unfinished, busy = (f"en-{'0' * 16}", f"zh-{'1' * 16}.part", f"zh-{'2' * 16}.part")
    for name in (old, unfinished, busy, "en-notes"):
        shutil.copytree(built, folder / name)
    (folder / "sentences.sqlite").touch()
    assert f"{built.name}: built from {pack}" in cache() and f"{old}: an old build" in cache("list")
    assert old in cache("prune", "--dry-run", "--sentences") and (folder / old).exists()
    with lock(folder / busy):
        assert old in cache("prune")
    left = {x.name for x in folder.iterdir() if x.suffix != ".lock"}
    assert left == {built.name, busy, "en-notes", "sentences.sqlite"}
    cache("prune", "--sentences")
    assert not (folder / "sentences.sqlite").exists() and built.exists()
