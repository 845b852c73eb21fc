"""`gec-lsp review` with scripted keys. test_adoption.py has it in a real terminal."""

import json
from pathlib import Path

import click
import pytest

from gec_lsp.cli.commands.review import command
from gec_lsp.cli.commands.review.session import Session
from gec_lsp.worker.client import Worker
from tests.support import fake_model
from tests.support.command_line import commit, git, write

TEXT = "The kids is at teh park.\n\nSee teh lake.\n"


@pytest.fixture
def review(gec, monkeypatch):
    """A key may also be an exception to raise, or something to do first. It must use them all.

    Once no finding is left, it quits, unless it has more keys.
    """
    monkeypatch.setattr(Worker, "correct", fake_model.correct)
    monkeypatch.setattr(command, "_is_interactive", lambda: True)
    write("gec-lsp.toml", "")
    ask = Session.prompt

    def run(keys, *arguments, typed=""):
        waiting, is_over = list(keys), []

        def question(session):
            is_over[:] = [] if (found := ask(session)) else [True]
            return found

        monkeypatch.setattr(Session, "prompt", question)

        def getchar():
            key = waiting.pop(0) if waiting else is_over.pop() and "q"
            if isinstance(key, BaseException):
                raise key
            return key if isinstance(key, str) else key() and getchar()

        monkeypatch.setattr(click, "getchar", getchar)
        result = gec("review", *arguments, stdin=typed.encode())
        assert waiting == []
        return result

    return run


@pytest.mark.parametrize(
    ("keys", "first", "second", "summary"),
    [
        ("yyy", "are at the", "the", "3 fixed."),
        ("n2n", "is at ten", "teh", "2 skipped, 1 fixed."),
        ("yq", "are at teh", "teh", "1 fixed."),
        (["y", EOFError()], "are at teh", "teh", "1 fixed."),
        ("q", "is at teh", "teh", "Nothing was changed."),
        ("na", "is at the", "the", "1 skipped, 2 fixed."),
        ("yyyu2", "are at the", "ten", "3 fixed."),
        ("yyuuunyn", "is at the", "teh", "2 skipped, 1 fixed."),
        (["w", "2", "\r", "\x1b[A", "?", "Y", "q"], "are at teh", "teh", "1 fixed."),
    ],
)
def test_keys(review, keys, first, second, summary):
    path = write("a.md", TEXT)
    status, output, _ = review(keys)
    assert (status, output.splitlines()[-1]) == (0, summary)
    assert path.read_text() == f"The kids {first} park.\n\nSee {second} lake.\n"


def test_it_shows_a_word_diff_in_its_context(review):
    write("a.md", "No.\n\nOne\x1b[2J [red]\nand teh cat\nsat.\nNo.\n\n我买了一书。这很不好。")
    assert review("nnn")[1].split("\n\n")[:3] == [
        "a.md:4:5  spelling, R:SPELL  (3 left in this file)\n"
        "Wrong.\n"
        "    3 | One [2J [red]\n"
        "    4 | and [-teh-]{+the+} cat\n"
        "    5 | sat.\n"
        "1 ‘the’  2 ‘ten’\n"
        "y accept  e edit  n skip  i ignore  w add word  a all alike  u undo  q quit  ? help\n"
        "Skipped.",
        "a.md:8:5  missing-words, zh/missing  (2 left in this file)\n"
        "Wrong.\n"
        "    8 | 我买了一{+本+}书。这很不好。\n"
        "1 ‘本书’  2 ‘些书’\n"
        "y accept  e edit  n skip  i ignore  a all alike  u undo  q quit  ? help\n"
        "Skipped.",
        "a.md:8:8  word-order, zh/disorder  (1 left in this file)\n"
        "Wrong.\n"
        "    8 | 我买了一书。这[很不]好。\n"
        "There is no fix to offer.\n"
        "e edit  n skip  i ignore  u undo  q quit  ? help\n"
        "Skipped.",
    ]


def test_ctrl_c_keeps_what_was_accepted(review):
    path = write("a.md", TEXT)
    assert review(["y", KeyboardInterrupt()])[0] == 130
    assert path.read_text() == TEXT.replace(" is ", " are ")


def test_an_edit_keeps_the_files_form_and_nothing_typed_goes_back(review):
    def saved(text):
        return text.replace("\n", "\r\n").encode("utf-16")

    path = write("a.md", saved(TEXT))
    review("eenn", typed="\nThe kids were “all” at teh park.\n")
    assert path.read_bytes() == saved(TEXT.replace(" is ", " were “all” "))


GRID = "+----------------+-----+\n| {:14} | One |\n| {:14} | two |\n+----------------+-----+\n"
MAIL = "From: a@example.org\nContent-Type: text/plain; charset=iso-8859-1\n{}\n{}\n"
QUOTED = "Content-Transfer-Encoding: quoted-printable\n"


@pytest.mark.parametrize(
    ("name", "old", "typed", "new"),
    [
        (
            "a.md",
            "> No. **We** saw teh\r\n> [big](a.md)\r\n> `dog` there. Yes.",
            "**They** met a [big](a.md) `cat` today.",
            "> No. **They** met a\r\n> [big](a.md)\r\n> `cat` today. Yes.",
        ),
        ("a.md", "我的帐号\n在这里。", "你的账号不在这里。", "你的账号不\n在这里。"),
        (
            "a.rst",
            GRID.format("We saw teh", "dog."),
            "We saw our big dog.",
            GRID.format("We saw our big", "dog."),
        ),
        ("a.rst", GRID.format("We saw teh", "dog."), "We saw teh extraordinarily long dog.", None),
        (
            "a.eml",
            MAIL.format(QUOTED, "We saw teh caf=E9."),
            "We saw a naïve café.",
            MAIL.format(QUOTED, "We saw a na=EFve caf=E9."),
        ),
        ("a.eml", MAIL.format("", "We saw teh cafe."), "We saw the café.", None),
        ("a.md", "We saw\nteh dog.", "No.", None),
    ],
)
def test_a_typed_sentence_keeps_its_lines_walls_and_encoding(review, name, old, typed, new):
    path = write(name, old)
    errors = review("eq", typed=f"{typed}\n")[2]
    assert (path.read_bytes().decode(), "not done" in errors) == (new or old, not new)


def test_a_long_paragraph_is_cut_to_the_sentence(review):
    write("a.md", "All is well. " * 20 + "It is a big mistake. " + "So it goes. " * 20)
    lines = review("q")[1].splitlines()
    assert "R:ADJ, unsafe fix" in lines[0]
    assert lines[2] == "    1 | ...It is a [-big-]{+grave+} mistake...."


def test_a_mistake_that_a_fix_exposes_is_asked_about(review):
    path = write("a.md", "See teh lake. She recieve it.")
    review("nyy")
    assert path.read_text() == "See teh lake. She receives it."


def test_a_file_that_changed_outside_loses_no_finding(review):
    path = write("a.md", "A long line comes first. See teh lake. The kids is here.")
    review([lambda: write(path, "The kids is here."), "n", "y"])
    assert path.read_text() == "The kids are here."


def test_to_accept_all_like_a_safe_fix_accepts_no_unsafe_one(review):
    path = write("a.md", "See teh lake.\n\n# See teh hill\n\nSee teh sea.")
    review("an")
    assert path.read_text() == "See the lake.\n\n# See teh hill\n\nSee the sea."


def test_all_alike_reaches_later_files_and_one_undo_takes_it_back(review):
    files = write("a.md", TEXT), write("b.md", "Use teh door. The kids is in teh hall.")
    before = [x.read_text() for x in files]

    def are_fixed():
        assert not any("teh" in x.read_text() for x in files)
        return True

    errors = review(["n", "a", are_fixed, "u", "q"])[2]
    assert errors.count("changed ‘teh’ to ‘the’") == 3
    assert [x.read_text() for x in files] == before


def test_ignoring_and_adding_a_word_hold_for_check(review, gec):
    write("a.md", "The kubelet runs. The kids is here. Stop a kubelet. 请输入帐号。")
    assert review("wiw", typed="入帐号\n")[1].endswith("2 added to the dictionary, 1 ignored.\n")
    assert Path(".gec-lsp/dictionary.txt").read_text("utf-8") == "kubelet\n入帐号\n"
    assert "The kids [is] here" in Path(".gec-lsp/ignored.json").read_text()
    assert gec("check", ".") == (0, "", "")


def test_an_ignored_finding_is_stored_without_the_code_beside_it(review):
    write("a.py", 'PASSWORD = "hunter2"  # See teh `hunter3` file\nKEY = "hunter4"\n')
    review("i")
    stored = json.loads(Path(".gec-lsp/ignored.json").read_bytes())
    assert list(stored["words"].values()) == ["See [teh] … file"]


def test_undo_restores_the_stored_files(review):
    write("a.md", "The kubelet runs. The kids is here. See teh lake.")
    dictionary = write(".gec-lsp/dictionary.txt", "# Ours\r\nmux")
    review("wiuuq")
    assert list(dictionary.parent.iterdir()) == [dictionary]
    assert dictionary.read_bytes() == b"# Ours\r\nmux"


def test_a_file_that_changed_meanwhile_is_spared_and_read_again(review):
    path = write("a.md", TEXT)
    status, _, errors = review([lambda: write(path, "Now teh end."), "y", "y"])
    assert (status, path.read_text()) == (2, "Now the end.")
    assert errors == "gec-lsp: a.md: not done: it changed meanwhile\n"


def test_undo_spares_a_file_that_changed_meanwhile(review):
    path = write("a.md", TEXT)
    errors = review(["y", lambda: write(path, "Newer words."), "u"])[2]
    assert path.read_text() == "Newer words."
    assert "was not restored: it changed meanwhile" in errors


def test_what_fix_would_refuse_is_refused(review):
    data, path = write("a.csv", TEXT), write("b.md", "See teh lake.")
    status, _, errors = review("en", "--encoding", "ascii", data, path, typed="See thé lake.\n")
    assert (status, data.read_text(), path.read_text()) == (2, TEXT, "See teh lake.")
    assert "a.csv: its format is unknown" in errors
    assert "ascii cannot hold ‘hé’" in errors


def test_it_follows_the_baseline_and_the_changes(review, gec):
    path = write("a.md", TEXT)
    git("init")
    commit()
    gec("check", "--write-baseline", "old.json")
    write("gec-lsp.toml", 'baseline = "old.json"')
    assert review("", path)[1] == "No findings.\n"
    write(path, f"Open teh door.\n\n{TEXT}")
    review("n", "--changed", "--no-baseline")
    review("nnnn", "--no-baseline")
    review("y")
    assert path.read_text() == f"Open the door.\n\n{TEXT}"


def test_a_notebook_stays_one(review):
    cell = {
        "cell_type": "markdown",
        "metadata": {},
        "source": ["The kids is here.\n", "See teh x."],
    }
    notebook = {"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    path = write("a.ipynb", json.dumps(notebook, indent=1))
    assert "cell 1" in review("ye", typed='See "a\\b" x.\n')[1]
    cell["source"] = ["The kids are here.\n", 'See "a\\b" x.']
    assert path.read_text() == json.dumps(notebook, indent=1)


def test_without_a_terminal_it_names_the_other_ways(gec):
    status, _, errors = gec("review", write("a.md"))
    assert (status, "use check --fix or --diff" in errors) == (2, True)
