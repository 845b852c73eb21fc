"""Recording a baseline, checking against it, and pruning it."""

import json
import re
from pathlib import Path

import pytest

from gec_lsp import CheckError
from gec_lsp.checking.baseline import Baseline
from gec_lsp.core.edit import Edit
from gec_lsp.worker.client import SKIPPED, Worker
from tests.support.command_line import RIGHT, WRONG, write

FILE = Path(".gec-lsp/baseline.json")
LONG = "In the park, the two [old] dogs barks at `every` passing car."
CHINESE = "我昨天买了一个书给他。"
TEXT = f"{LONG}\n\n{CHINESE}\n"


@pytest.fixture(autouse=True)
def recorded(gec):
    write("docs/a.md", TEXT)
    write("b.md")
    write("gec-lsp.toml", f'baseline = "{FILE.as_posix()}"')
    line = f"gec-lsp: {FILE}: recorded 3 findings\n"
    assert gec("check", "--write-baseline", FILE) == (0, "", line)


def entries():
    files = json.loads(FILE.read_bytes())["files"]
    return {path: [x["words"] for x in rows] for path, rows in files.items()}


def test_it_reads_well_and_has_the_reports_fingerprints(rows):
    assert entries() == {
        "b.md": ["Two dogs [barks]"],
        "docs/a.md": ["two (old) dogs [barks] at … passing car", "天买了[一个书]给他"],
    }
    (row,) = rows("--no-baseline", "b.md")
    line = (
        f'{{"words": "Two dogs [barks]", "code": "R:OTHER", "fingerprint": "{row["fingerprint"]}"}}'
    )
    assert f"\n   {line}\n" in FILE.read_text("utf-8")
    assert "一个书" in FILE.read_text("utf-8")


@pytest.mark.parametrize(
    "text",
    [
        TEXT,
        f"# Title\n\n{CHINESE}\n\nMore words.\n\n{LONG}",
        TEXT.replace(" ", "\r\n").replace("给", "\n给"),
        TEXT.replace("In the park", "At home"),
    ],
)
def test_it_outlasts_moved_and_rewrapped_lines(gec, text):
    before = FILE.read_bytes()
    write("docs/a.md", text)
    assert gec("check", ".") == (0, "", "")
    gec("check", "--write-baseline", FILE)
    assert FILE.read_bytes() == before


def test_it_outlasts_a_renamed_file_and_a_move_between_files(gec, monkeypatch):
    Path("docs/a.md").rename("docs/z.md")
    write("b.md", RIGHT)
    write("a.md")
    assert gec("check", ".") == (0, "", "")
    monkeypatch.chdir("docs")
    assert gec("check", "z.md") == (0, "", "")


@pytest.mark.parametrize("marked", ["barks", "dogs barks", "dogs", "(?<=dogs)", "rks"])
def test_it_outlasts_another_models_range_code_and_fix(gec, rows, monkeypatch, marked):
    def other(worker, pack, sentences, report):
        found = (re.finditer(marked, sentence) for sentence in sentences)
        return [tuple(Edit(*x.span(), (" x",), "R:NOUN", "No.", 0.999) for x in y) for y in found]

    monkeypatch.setattr(Worker, "correct", other)
    assert len(rows("--no-baseline", ".")) == 2
    assert gec("check", ".")[:2] == (0, "")


def test_only_new_findings_and_new_copies_are_reported(rows):
    write("docs/a.md", TEXT.replace("park", "cafe"))
    write("b.md", f"{WRONG}\n{WRONG}")
    write("a.md", CHINESE)
    found = [(x["path"], x["line"], x["replacements"]) for x in rows(".")]
    assert found == [("a.md", 1, ["一本书"]), ("b.md", 3, ["bark"]), ("docs/a.md", 1, ["café"])]


def test_fix_leaves_the_recorded_findings(gec):
    path = write("b.md", f"{WRONG}\nOur cafe is open.")
    assert gec("check", "--fix", path)[:2] == (0, "")
    assert path.read_text("utf-8") == f"{WRONG}\nOur café is open."


def test_pruning_removes_what_is_mended_and_records_nothing_new(gec):
    Path("docs/a.md").unlink()
    write("docs/z.md", CHINESE)
    write("b.md", "Our cafe is open.")
    assert "2 findings of the baseline did not come up" in gec("check", ".")[2]
    status, output, errors = gec("check", "--prune-baseline")
    assert (status, output[:5]) == (1, "b.md:")
    assert errors == f"gec-lsp: {FILE}: removed 2 findings, and kept 1\n"
    assert entries() == {"docs/z.md": ["天买了[一个书]给他"]}


@pytest.mark.parametrize("flags", [["--prune-baseline"], ["--write-baseline", FILE]])
def test_files_that_were_not_checked_keep_their_entries(gec, flags):
    write("docs/a.md", RIGHT)
    write("b.md", WRONG.encode("utf-16-le"))
    assert gec("check", *flags, "docs")[0] == 0
    assert gec("check", *flags)[0] == 2
    assert entries() == {"b.md": ["Two dogs [barks]"]}


@pytest.mark.parametrize("flags", [["--prune-baseline"], ["--write-baseline", FILE]])
@pytest.mark.parametrize(
    "narrowing",
    ["--language=en", "--ignore=R", "--exclude=a.md", "--select=M", "--min-confidence=1"],
)
def test_only_what_is_mended_loses_its_entry(gec, flags, narrowing):
    kept = entries()["docs/a.md"]
    write("b.md", RIGHT)
    assert gec("check", *flags, narrowing)[0] == 0
    assert entries() == {"docs/a.md": kept}
    Path("docs/a.md").rename("z.md")
    assert gec("check", *flags, narrowing)[0] == 0
    assert entries() == {"z.md": kept}


def test_a_mended_copy_loses_its_entry_and_so_does_a_sentence_that_was_completed(gec):
    write("b.md", f"{WRONG}\n{WRONG}\nOur cafe.")
    gec("check", "--write-baseline", FILE)
    write("b.md", f"{WRONG}\n{RIGHT}\nOur cafes are open.")
    gec("check", "--prune-baseline", "--language=zh")
    assert entries()["b.md"] == ["Two dogs [barks]"]


def test_two_runs_at_once_keep_each_others_changes(gec):
    slow = Baseline(FILE.absolute())
    slow.new(Path("b.md"), [], [RIGHT])
    gec("check", "--write-baseline", FILE, write("c.md", "Our cafe is new."))
    slow.write(slow.pruned(lambda path: False))
    assert list(entries()) == ["c.md", "docs/a.md"]


@pytest.mark.parametrize("flags", [["--prune-baseline"], ["--write-baseline", FILE]])
def test_a_model_that_fails_leaves_it_as_it_is(gec, monkeypatch, flags):
    def broken(*arguments):
        raise CheckError("cannot fetch the model")

    before = FILE.read_bytes()
    monkeypatch.setattr(Worker, "correct", broken)
    assert (gec("check", *flags)[0], FILE.read_bytes()) == (2, before)


def test_a_sentence_that_was_not_checked_is_never_recorded(gec, monkeypatch):
    monkeypatch.setattr(Worker, "correct", lambda *_: [(Edit(0, 3, (), SKIPPED, "No.", 1.0),)])
    assert gec("check", "--write-baseline", "other.json", "b.md")[0] == 2
    assert json.loads(Path("other.json").read_bytes()) == {"format": 1, "files": {}}


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16"])
def test_it_opens_as_windows_saves_it(gec, codec):
    write(FILE, FILE.read_text("utf-8").replace("\n", "\r\n").encode(codec))
    assert gec("check", ".") == (0, "", "")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("# A document", "is damaged, or is no baseline"),
        ('{"format": 1, "findings": []}', "is damaged"),
        (
            '{"format": 1, "files": {"a": [{"words": "", "code": "", "fingerprint": ""}]}}',
            "damaged",
        ),
        ('{"format": 2}', "newer format: upgrade gec-lsp"),
    ],
)
def test_another_file_is_refused_and_never_overwritten(gec, content, message):
    write(FILE, content)
    for flags in ([], ["--prune-baseline"], ["--write-baseline", FILE]):
        status, _, errors = gec("check", *flags, ".")
        assert (status, errors.count(message), FILE.read_text()) == (2, 1, content)


def test_a_missing_baseline_is_named(gec):
    status, _, errors = gec("check", "--baseline", "gone.json", ".")
    assert (status, errors.count("gone.json: make it with --write-baseline")) == (2, 1)
    assert "no baseline to prune" in gec("check", "--prune-baseline", "--no-baseline")[2]
