"""The table of codes, and what explains them."""

import re
from pathlib import Path
from urllib.request import url2pathname

import pytest
from click.testing import CliRunner

from gec_lsp.cli.commands.explain import explain
from gec_lsp.core.codes import CODES, KINDS, covers, selector_error
from gec_lsp.core.errors import CheckError
from gec_lsp.core.explanations import link_to
from tests.support.common import ROOT


def explained(*arguments):
    return CliRunner().invoke(explain, arguments, catch_exceptions=False).output


def test_every_code_that_an_engine_names_is_of_one_kind():
    sources = "".join(x.read_text("utf-8") for x in (ROOT / "gec_lsp/engines").rglob("*.py"))
    named = set(re.findall(r'"([MRU]:[A-Z:]*[A-Z]|zh/[a-z]+)"', sources))
    assert named and named <= set(CODES)
    assert sum(len(kind.examples) for kind in KINDS) == len(CODES)


def test_the_docs_list_every_name_with_its_codes():
    page = (ROOT / "docs/rules.md").read_text("utf-8")
    for kind in KINDS:
        assert f"| `{kind.name}` | `{'`, `'.join(kind.examples)}` |" in page


@pytest.mark.parametrize(
    ("selector", "code", "expected"),
    [
        ("spelling", "zh/spelling", True),
        ("R:V", "R:VERB:SVA", True),
        ("word-choice", "R:VERB:SVA", False),
        ("terms", "term/github", True),
        ("term/", "term/github", True),
        ("term/git", "term/github", False),
        ("term/brand", "term/brand/github", True),
    ],
)
def test_what_a_selector_covers(selector, code, expected):
    assert covers(selector, code) == expected


@pytest.mark.parametrize(
    ("selector", "advice"),
    [
        ("R:ORHT", "try R:ORTH"),
        ("r:spell", "try R:SPELL"),
        ("SVA", "try R:VERB:SVA"),
        ("article", "try articles"),
        ("term/githb", "try term/github"),
        ("qqqq", "`gec-lsp explain` lists them"),
    ],
)
def test_the_nearest_code(selector, advice):
    assert selector_error(selector, ["term/github"]) == f"{selector!r} matches no code: {advice}"


def test_explain_lists_every_kind_with_an_example():
    listed = explained()
    for kind in KINDS:
        assert f"{kind.name} (" in listed and next(iter(kind.examples.values()))[0] in listed
    assert explained("M:DET") == explained("articles")
    assert "# terms" in explained("term/github") and "# word-order" in explained("zh/")
    assert "not checked" in explained("skipped")
    with pytest.raises(CheckError, match="try R:ORTH"):
        explained("R:ORHT")


def test_a_link_leads_to_the_same_text_even_after_the_cache_is_cleared(tmp_path, monkeypatch):
    monkeypatch.setenv("GEC_LSP_CACHE", str(tmp_path / "a cache"))
    for _ in range(2):
        page = Path(url2pathname(link_to("zh/spelling").removeprefix("file://")))
        assert page.read_text("utf-8") == explained("zh/spelling")
        page.unlink()
    (tmp_path / "file").touch()
    monkeypatch.setenv("GEC_LSP_CACHE", str(tmp_path / "file"))
    assert link_to("R:SPELL") is None
