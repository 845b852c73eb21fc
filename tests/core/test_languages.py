"""The table of languages is all that a new language has to touch, besides its own engine."""

import json
import os
import shutil
import subprocess
import sys
from typing import get_args

from gec_lsp.core.languages import LANGUAGES, Language
from gec_lsp.packs.manifest import find_pack
from tests.support.common import ROOT
from tests.support.fake_model import make_pack

ROW = """
LANGUAGES["el"] = Traits(
    "Greek", "toy", "greek:Greek", lambda x: len(re.findall("[α-ω]", x)), "Καλημέρα.", "el/"
)
"""
ENGINE = """
from gec_lsp.core.edit import Edit

class Greek:
    def __init__(self, pack, report):
        self.name = pack.name

    def correct_all(self, sentences):
        return [[Edit(0, 3, (self.name,), "el/spelling", "", 1.0)] for _ in sentences]
"""


def test_every_language_has_a_row_and_its_default_pack():
    assert tuple(LANGUAGES) == get_args(Language)
    assert all(find_pack(x.default_pack, language) for language, x in LANGUAGES.items())


def test_a_row_and_an_engine_add_a_language(tmp_path):
    package = tmp_path / "gec_lsp"
    shutil.copytree(ROOT / "gec_lsp", package, ignore=shutil.ignore_patterns("*.safetensors"))
    table = package / "core/languages.py"
    source = table.read_text("utf-8").replace("Language = Literal[", 'Language = Literal["el", ')
    table.write_text(source + ROW, "utf-8")
    (tmp_path / "greek.py").write_text(ENGINE)
    for name in ("toy", "other"):
        make_pack(package / "packs/greek" / name, "el")

    command = [sys.executable, "-P", "-c", "from gec_lsp.cli.main import main; main()", "check"]
    done = subprocess.run(
        [*command, "--format", "json", "--greek-pack", "other", "-"],
        input="Αφτο ειναι λαθος.".encode(),
        capture_output=True,
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
    )
    assert done.returncode == 1, done.stderr
    assert [(x["code"], x["replacements"]) for x in json.loads(done.stdout)] == [
        ("el/spelling", ["other"])
    ]
