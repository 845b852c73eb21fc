"""`check --changed` and `--since`, in real Git repositories."""

import shutil
from pathlib import Path

import pytest

from tests.support.command_line import RIGHT, WRONG, commit, git, write

OLD = "Old dogs barks.\n\nA wrapped\nand long\nsentence barks.\nOur cafe is open.\n"


@pytest.fixture(autouse=True)
def repository(project):
    git("init", "--initial-branch", "main")
    write("docs/a.md", OLD)
    write("b.md")
    commit()


@pytest.fixture
def places(rows):
    return lambda *arguments: [(x["path"], x["line"]) for x in rows(*arguments)]


@pytest.mark.parametrize(
    ("new", "lines", "sentences"),
    [
        (OLD, [], []),
        (f"{WRONG}\n{OLD}", [1], [WRONG.strip()]),
        (OLD.replace("A wrapped", "One wrapped"), [5], ["One wrapped and long sentence barks."]),
        (OLD.replace("and long\n", ""), [4], ["A wrapped sentence barks."]),
        (OLD.replace("A wrapped\n", ""), [4], ["and long sentence barks."]),
        (OLD.replace("sentence barks.\nOur cafe is open.\n", ""), [], ["A wrapped and long"]),
        (OLD.replace("Our cafe is open.\n", ""), [], []),
        (OLD.replace("Old dogs barks.\n\n", ""), [], []),
        (f"{OLD}\nOld dogs barks.", [8], ["Old dogs barks."]),
        (OLD.rstrip(), [], []),
        (f"{OLD}\n```\n{WRONG}```\n", [], []),
    ],
)
def test_only_sentences_that_touch_a_change_are_sent(places, sent, new, lines, sentences):
    write("docs/a.md", new)
    assert places("--changed") == [("docs/a.md", line) for line in lines]
    assert sent == sentences


@pytest.mark.parametrize(("codec", "end"), [("utf-16", "\r\n"), ("utf-8-sig", "\r"), ("gbk", "\n")])
def test_files_as_people_save_them(places, codec, end):
    write("c.md", f"上午\n\n{OLD}".replace("\n", end).encode(codec))
    commit()
    write("c.md", f"上午\n\n{OLD}\n{WRONG}".replace("\n", end).encode(codec))
    assert places("--changed", "--encoding", codec) == [("c.md", 10)]


def test_staged_new_and_renamed_files(places):
    git("mv", "docs/a.md", 'docs/文 "1".md')
    write('docs/文 "1".md', f"{OLD}\n{WRONG}")
    write("staged.md", "Our cafe is new.")
    git("add", "--all")
    Path("b.md").unlink()
    for name in ("new.md", "ignored.md", ".hidden/a.md", "excluded.md"):
        write(name, "New dogs barks.")
    write(".gitignore", "ignored.md")
    assert places("--changed", "--exclude", "excluded.md") == [
        ("new.md", 1),
        ("staged.md", 1),
        ('docs/文 "1".md', 8),
    ]


def test_paths_narrow_it_as_when_a_hook_names_the_files(gec, places, monkeypatch):
    write("docs/a.md", f"{OLD}\n{WRONG}")
    write("c.md")
    git("add", "--all")
    monkeypatch.setenv("GIT_INDEX_FILE", ".git/index")  # As Git gives it to a hook.
    assert places("--changed", "docs/a.md", "b.md") == [("docs/a.md", 8)]
    assert gec("check", "--changed", "gone.md")[0] == 2
    monkeypatch.chdir("docs")
    assert places("--changed") == [("a.md", 8)]


def test_tracked_files_in_hidden_and_ignored_folders_count(places):
    write(".gitignore", "build/")
    git("add", "--force", write(".docs/a.md"), write("build/a.md"))
    assert places("--changed") == [(".docs/a.md", 1), ("build/a.md", 1)]


def test_a_mistake_that_is_only_staged_is_reported_without_a_fix(gec, rows):
    write("docs/a.md", f"{OLD}\n{WRONG}")
    git("add", "docs", write("c.md"), write("d.md"))
    write("docs/a.md", OLD)
    write("c.md", f"It is new.\n\n{WRONG}")
    Path("d.md").unlink()
    found = rows("--changed")
    assert [(x["path"], x["line"], x["replacements"]) for x in found] == [
        ("c.md", 3, ["bark"]),
        ("d.md", 1, []),
        ("docs/a.md", 8, []),
    ]
    assert "staged version" in found[-1]["message"]
    assert gec("check", "--changed", "b.md")[0] == 0


def test_under_pre_commit_it_checks_what_the_hook_was_run_for(places, monkeypatch):
    fork()
    monkeypatch.setenv("PRE_COMMIT", "1")
    assert len(places("--changed", "docs/a.md", "b.md")) == 5  # With --all-files.
    git("add", write("b.md", f"{WRONG}\nOur cafe is new."))
    assert places("--changed", "b.md") == [("b.md", 3)]
    monkeypatch.setenv("PRE_COMMIT_FROM_REF", "main")  # At a push.
    assert places("--changed", "docs/a.md") == [("docs/a.md", 8)]


def test_before_the_first_commit_everything_is_new(places):
    shutil.rmtree(".git")
    git("init")
    git("add", "b.md")
    assert places("--changed", "b.md") == [("b.md", 1)]


def test_the_users_git_settings_make_no_difference(places, monkeypatch):
    settings = "[diff]\ncontext=9\ninterHunkContext=9\nexternal=false\n[color]\nui=always\n"
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(write(".config/git", settings).absolute()))
    monkeypatch.setenv("GIT_DIFF_OPTS", "--unified=9")
    write("docs/a.md", f"{WRONG}\n{OLD}\n{RIGHT}")
    assert places("--changed") == [("docs/a.md", 1)]


def test_fix_changes_only_the_changed_sentences(gec):
    path = write("docs/a.md", f"{WRONG}\n{OLD}")
    assert gec("check", "--changed", "--fix")[:2] == (0, "")
    assert path.read_text() == f"{RIGHT}\n{OLD}"


def test_a_copy_of_a_recorded_mistake_is_new(gec, places):
    gec("check", "--write-baseline", "old.json")
    write("b.md", f"{WRONG.strip()} It is new.\n\n{WRONG}")
    assert places("--changed", "--baseline", "old.json") == [("b.md", 1)]


def fork():
    git("switch", "--create", "topic")
    write("docs/a.md", f"{OLD}\n{WRONG}")
    commit()
    git("switch", "main")
    write("b.md", RIGHT)
    commit()
    git("switch", "topic")


def test_since_counts_from_where_the_branch_left(places):
    fork()
    write("c.md")
    assert places("--since", "main") == [("c.md", 1), ("docs/a.md", 8)]
    assert places("--changed") == [("c.md", 1)]


@pytest.mark.parametrize("branches", ["--single-branch", "--no-single-branch"])
def test_a_shallow_clone_is_told_to_fetch(gec, tmp_path, monkeypatch, branches):
    fork()
    git("clone", "--depth", "1", branches, tmp_path.as_uri(), "clone")
    monkeypatch.chdir("clone")
    status, output, errors = gec("check", "--since", "origin/main")
    assert (status, output) == (2, "")
    assert "git fetch --unshallow" in errors
    assert "fetch-depth: 0" in errors


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--since", "nowhere"], "Git knows no commit 'nowhere'"),
        (["--since", ""], "Git knows no commit ''"),
        (["--since=--all"], "Git knows no commit '--all'"),
        (["--changed", "-"], "Standard input has no history"),
        (["--changed", "--write-baseline", "old.json"], "needs whole files"),
    ],
)
def test_bad_flags(gec, arguments, message):
    status, output, errors = gec("check", *arguments)
    assert (status, output) == (2, "")
    assert message in errors


def test_without_git_it_says_what_to_do(gec, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "Git is not installed, or not on the PATH: install it" in gec("check", "--changed")[2]
    assert gec("check", ".")[0] == 1
    shutil.rmtree(".git")
    status, _, errors = gec("check", "--changed")
    assert status == 2
    assert "is not in a Git repository: run this in a clone, or use a baseline" in errors


def test_consistency_counts_the_whole_file_and_reports_what_changed(places):
    old = "A colour.\n\nOne colour.\n\nMy colour.\n\nIts colour.\n\nAn old color.\n"
    write("b.md", old)
    commit()
    write("b.md", old + "\nA new color.\n")
    assert places("--changed") == [("b.md", 11)]
