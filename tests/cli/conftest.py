import io
import json
import sys

import pytest

from gec_lsp.cli.main import main
from gec_lsp.packs.manifest import find_pack
from gec_lsp.worker import backend
from gec_lsp.worker.client import Worker
from tests.support.command_line import corrections, write


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Worker, "correct", corrections)
    # No model runs, so the English pack can stand for both.
    monkeypatch.setattr(backend, "find_pack", lambda name, language: find_pack(name))
    monkeypatch.setenv("GEC_LSP_CACHE", str(tmp_path / ".cache"))
    monkeypatch.setenv("GEC_LSP_CONFIG", str(tmp_path / ".config"))
    write(".config/gec-lsp.toml", "cache = false")
    monkeypatch.setenv("COLUMNS", "80")
    for name in ("GITHUB_WORKSPACE", "FORCE_COLOR"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def gec(project, capfdbinary, monkeypatch):
    def run(*arguments, stdin=b"", raw=False):
        monkeypatch.setattr(sys, "argv", ["gec-lsp", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        with pytest.raises(SystemExit) as stop:
            main()
        output, errors = capfdbinary.readouterr()
        return stop.value.code or 0, output if raw else output.decode(), errors.decode()

    return run


@pytest.fixture
def rows(gec):
    return lambda *arguments: json.loads(gec("check", "--format", "json", *arguments)[1])


@pytest.fixture
def checked(rows):
    return lambda *arguments: [row["path"] for row in rows(*arguments)]


@pytest.fixture
def sent(project, monkeypatch):
    """The sentences that have gone to the model."""
    sentences = []

    def correct(worker, pack, batch, report):
        sentences.extend(batch)
        return corrections(worker, pack, batch, report)

    monkeypatch.setattr(Worker, "correct", correct)
    return sentences
