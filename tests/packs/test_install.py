"""What a stranger gets: a clean environment outside the checkout, and an empty cache."""

import json
import os
import subprocess
import sys

import pytest

from tests.support.common import MISTAKES, ROOT


def call(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, timeout=900, **options)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_checks_both_languages_without_torch(source, tmp_path):
    requirement = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        call(sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, ROOT, check=True)
        (requirement,) = tmp_path.glob("*.whl")
    call(sys.executable, "-m", "venv", tmp_path / "venv", check=True)
    programs = tmp_path / "venv" / "bin"
    installed = call(programs / "pip", "install", "--no-compile", requirement)
    assert installed.returncode == 0, installed.stderr
    terms = (tmp_path / "venv").glob("lib/*/site-packages/gec_lsp-*.dist-info/licenses/*")
    assert {x.name for x in terms} == {"LICENSE", "NOTICE"}
    assert "No module named 'torch'" in call(programs / "python", "-c", "import torch").stderr

    (tmp_path / "a.md").write_text(f"{MISTAKES}\n谢谢你的帮住。\n", "utf-8")
    environment = os.environ | {"GEC_LSP_CACHE": str(tmp_path / "cache")}
    done = call(
        programs / "gec-lsp", "check", "--format", "json", "a.md", cwd=tmp_path, env=environment
    )
    assert done.returncode == 1, done.stderr
    assert [row["replacements"][0] for row in json.loads(done.stdout)] == [
        "were",
        "to restart",
        "message",
        "助",
    ]
