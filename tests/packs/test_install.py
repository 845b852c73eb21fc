"""What a stranger gets: a wheel from a fresh clone, a clean environment and an empty cache.

A clone has only what is committed.
"""

import json
import os
import subprocess
import sys
import zipfile

import pytest

from tests.support.common import MISTAKES, ROOT

LARGEST_WHEEL = 60_000_000  # Bytes. Nearly all of it is the packs.


def call(*command, status=0, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=900, **options)
    assert done.returncode == status, done.stdout + done.stderr
    return done


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """pip does the same with a Git URL, but its kind of clone never ends on a shallow checkout."""
    clone, folder = tmp_path_factory.mktemp("clone"), tmp_path_factory.mktemp("wheel")
    call("git", "clone", ROOT, clone)
    call(sys.executable, "-m", "pip", "wheel", "--no-deps", clone, cwd=folder)
    (built,) = folder.iterdir()
    return built


def test_the_wheel_has_the_package_with_its_data_and_terms_and_nothing_else(wheel):
    tracked = call("git", "ls-tree", "-r", "--name-only", "HEAD", "gec_lsp", cwd=ROOT).stdout
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
    assert {x for x in names if ".dist-info/" not in x} == {*tracked.splitlines()}
    assert {x.partition(".dist-info/licenses/")[2] for x in names} == {"", "LICENSE", "NOTICE"}
    assert wheel.stat().st_size < LARGEST_WHEEL


def test_an_install_checks_both_languages_without_torch(wheel, tmp_path):
    call(sys.executable, "-m", "venv", tmp_path / "venv")
    programs = tmp_path / "venv" / "bin"
    call(programs / "pip", "install", "--no-compile", wheel)
    missing = call(programs / "python", "-c", "import torch", status=1)
    assert "No module named 'torch'" in missing.stderr

    (tmp_path / "a.md").write_text(f"{MISTAKES}\n谢谢你的帮住。\n", "utf-8")
    environment = os.environ | {"GEC_LSP_CACHE": str(tmp_path / "cache")}
    command = programs / "gec-lsp", "check", "--format", "json", "a.md"
    found = json.loads(call(*command, status=1, cwd=tmp_path, env=environment).stdout)
    assert [row["replacements"][0] for row in found] == ["were", "to restart", "message", "助"]
