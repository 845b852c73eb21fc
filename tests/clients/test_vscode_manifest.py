"""The extension's package.json."""

import json
import runpy

from gec_lsp.config.sources import COMMANDS, PATHS
from tests.support.common import ROOT

SCHEMA = runpy.run_path(str(ROOT / "clients/vscode/settings_schema.py"))
MANIFEST = json.loads(SCHEMA["MANIFEST"].read_bytes())
CHECKING, STARTING = (x["properties"] for x in MANIFEST["contributes"]["configuration"])


def keys_of(names):
    plain = {name.replace("_", "") for name in names}
    return {x for x in CHECKING if x.removeprefix("gec-lsp.").replace("_", "").lower() in plain}


def test_the_schema_agrees_with_the_servers_settings():
    written = SCHEMA["updated"](json.loads(SCHEMA["MANIFEST"].read_bytes()))
    assert written == MANIFEST, "run python clients/vscode/settings_schema.py"


def test_no_default_is_a_value_and_every_choice_is_described():
    for entry in CHECKING.values():
        assert entry["default"] in ("inherit", "", [], {}, None)
        choices = entry.get("items", entry)
        sizes = {len(choices.get(x, ())) for x in ("enum", "enumItemLabels", "enumDescriptions")}
        assert len(sizes) == 1


def test_a_workspace_names_no_command_and_an_untrusted_one_no_path():
    entries = [*(CHECKING[x] for x in keys_of(COMMANDS)), *STARTING.values()]
    assert {x["scope"] for x in entries} == {"machine"}
    restricted = MANIFEST["capabilities"]["untrustedWorkspaces"]["restrictedConfigurations"]
    assert {"gec-lsp.english_pack", "gec-lsp.englishPack"} < keys_of(PATHS) == set(restricted)
