"""Which fixes `--fix` and `--diff` make, and what those expose."""

import json
import random

import pytest

from gec_lsp.cli.files.fixes import _composed
from gec_lsp.core.text import Span, replace
from gec_lsp.worker.client import Worker
from tests.support import fake_model
from tests.support.command_line import git, write

TEXT = "# See teh lake\n\nShe recieve it. It is teh big mistake.\n"
SAFE = "# See teh lake\n\nShe receives it. It is the big mistake.\n"
ALL = "# See the lake\n\nShe receives it. It is the grave mistake.\n"


@pytest.fixture(autouse=True)
def model(project, monkeypatch):
    monkeypatch.setattr(Worker, "correct", fake_model.correct)


@pytest.mark.parametrize(("flags", "fixed"), [([], SAFE), (["--unsafe-fixes"], ALL)])
def test_fixes_are_safe_by_default_and_checked_again(gec, flags, fixed):
    path = write("a.md", TEXT)
    _, patch, errors = gec("check", "--diff", *flags, raw=True)
    assert ("left 2 unsafe fixes" in errors, path.read_text()) == (not flags, TEXT)
    git("apply", input=patch)
    assert path.read_text() == fixed
    write(path, TEXT)
    status, _, errors = gec("check", "--fix", *flags)
    assert (status, path.read_text()) == (0 if flags else 1, fixed)
    assert ("left 2 unsafe fixes" in errors) == (not flags)
    assert "changed ‘receive’ to ‘receives’" in errors


def test_reports_say_which_are_safe(gec, rows):
    write("a.md", TEXT + "\n他很不好。")
    results = json.loads(gec("check", "--format", "sarif")[1])["runs"][0]["results"]
    expected = [False, True, True, False, False]
    assert [x["safe"] for x in rows()] == [x["properties"]["safe"] for x in results] == expected


def test_fixes_that_undo_each_other_stop_and_are_reported(gec):
    terms = '{word = "cat", replacement = "dog"}, {word = "dog", replacement = "cat"}'
    write("gec-lsp.toml", f"terms = [{terms}]")
    path = write("a.md", "It is my cat.")
    assert (gec("check", "--fix", path)[0], path.read_text()) == (1, "It is my dog.")


def test_mending_a_recorded_mistake_fails_no_check(gec):
    path = write("a.md", "She recieve it.\n")
    assert "recorded 1 finding" in gec("check", "--write-baseline", "old.json")[2]
    recorded = path.with_name("old.json").read_text()
    gec("check", "--write-baseline", "old.json")
    gec("check", "--baseline", "old.json", "--prune-baseline")
    assert path.with_name("old.json").read_text() == recorded
    write(path, "She receive it.\n")
    assert gec("check", "--baseline", "old.json", path)[:2] == (0, "")
    write(path, "She receives it.\n")
    gec("check", "--baseline", "old.json", "--prune-baseline")
    assert json.loads(path.with_name("old.json").read_text())["files"] == {}


def test_two_rounds_of_fixes_compose():
    rng = random.Random(0)

    def fixes(text):
        edges = sorted(rng.choices(range(len(text) + 1), k=6))
        spans = [Span(*x) for x in zip(edges[::2], edges[1::2], strict=True) if x[0] < x[1]]
        return [(span, rng.choice(["", "X", "YZW"])) for span in spans]

    for _ in range(500):
        between = replace(text := "abcdefghijkl", first := fixes(text))
        second = fixes(between)
        assert replace(text, _composed(first, second, between)) == replace(between, second)
