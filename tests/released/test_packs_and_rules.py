"""The packs and the settings of commit fac1c0a still give the findings that they gave then.

That commit's own code trained the tiny packs in `fac1c0a/project`, each to find one mistake: the
Chinese one (format 2) has a judge, and the English one (format 3) has a reshaped decoder, as the
shipped ones had. It read `gec-lsp.toml`, recorded `baseline.json`, and printed `findings.json` and
`parse.conllu`.
"""

import json
import shutil
from pathlib import Path

import pytest

from gec_lsp.engines.english.engine import English
from tests.support.common import run

STORED = Path(__file__).with_name("fac1c0a")


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    for bases in (STORED / "bases", STORED.with_name("stored") / "bases"):
        shutil.copytree(bases, tmp_path / "bases", dirs_exist_ok=True)
    monkeypatch.setenv("GEC_LSP_BASE", str(tmp_path / "bases"))
    monkeypatch.setenv("GEC_LSP_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(shutil.copytree(STORED / "project", tmp_path / "project"))


def test_its_packs_terms_overrides_and_baseline_give_its_findings():
    status, output, errors = run("check", "--format", "json", "chinese.txt", "english.txt", "house")
    assert status == 1, errors
    found, stored = json.loads(output), json.loads((STORED / "findings.json").read_bytes())
    keys = stored[0].keys() - {"message", "confidence"}  # Those may change between releases.
    assert [{x: row[x] for x in keys} for row in found] == [
        {x: row[x] for x in keys} for row in stored
    ]


def test_its_english_pack_parses_as_it_did():
    parsed = run("parse", "--format", "conllu", "The cats eat.")
    assert parsed[:2] == (0, (STORED / "parse.conllu").read_text())


def test_its_english_pack_works_on_the_gpus_runtime():
    """That runtime has no stored graphs, so it must know which of the base's blocks to take."""
    engine = English(Path("packs/english"), lambda *_: None, "cpu")
    wrong, right = engine.correct_all(["The cats eats.", "The cats eat."])
    assert ([x.replacements[0] for x in wrong], right) == (["eat"], [])
