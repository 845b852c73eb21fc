"""NOTICE names all that is shipped under other terms than the code's."""

import json

from tests.support.common import ROOT

NOTICE = (ROOT / "NOTICE").read_text("utf-8")


def test_each_pack_and_base_model_is_named_and_a_restricted_pack_says_so():
    for path in ROOT.glob("gec_lsp/packs/*/*/manifest.json"):
        manifest, name = json.loads(path.read_bytes()), "/".join(path.parts[-3:-1])
        entry = NOTICE.partition(f"\n{name}\n")[2].partition("\n\n")[0]
        restricted = any("only" in x["terms"] for x in manifest["training"]["data"])
        assert entry and ("NON-COMMERCIAL" in entry) == restricted, name
        assert not manifest["base"] or manifest["base"]["model"] in NOTICE


def test_each_word_list_is_named():
    files = (x for x in ROOT.glob("gec_lsp/engines/**/*.*") if x.suffix not in (".py", ".pyc"))
    assert [x.name for x in files if x.name not in NOTICE] == []
