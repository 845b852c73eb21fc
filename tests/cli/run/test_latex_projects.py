from pathlib import Path

import pytest

from tests.support.command_line import commit, git, write
from tests.support.paper import read_paper, texts, write_paper

WRONG, RIGHT = "a cafe", "a café"
CHAPTERS = ["chapters/one", "chapters/loop", "parts/two", "parts/three", "parts/four"]


def paths(*names):
    return [str(Path(f"paper/{x}.tex")) for x in names]


@pytest.fixture
def paper(project):
    write_paper(Path("paper"), WRONG)
    return Path("paper")


def test_a_root_brings_each_of_its_files_once(paper, checked):
    assert checked("paper/main.tex") == paths("main", *CHAPTERS)
    assert sorted(checked(*paths("parts/two", "main"))) == sorted(paths("main", *CHAPTERS))


def test_only_its_prose_is_fixed(paper, gec):
    status, _, errors = gec("check", "--fix", "--unsafe-fixes", "paper/main.tex")
    assert (status, read_paper(paper)) == (0, texts(RIGHT, WRONG))
    (last,) = (x for x in errors.splitlines() if "left out" in x)
    assert errors.endswith(f"{last}\n") and last.startswith("gec-lsp: left out 2 LaTeX inputs")
    assert last.split("'")[1::2] == ["chapters/gone", "../outside"]


@pytest.mark.parametrize(
    ("name", "expected"),
    [("chapters/one", CHAPTERS[:2]), ("parts/two", ["parts/two"]), ("parts/four", ["parts/four"])],
)
def test_a_chapter_finds_its_root(paper, checked, name, expected):
    assert checked(*paths(name)) == paths(*expected)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_a_draft_names_its_root(paper, checked, encoding):
    macros = "% 记号\r\n\\def\\beq{\\[}\r\n\\def\\eeq{\\]}\r\n"
    write("paper/notation.sty", macros.encode(encoding))
    write("drafts/a.tex", rf"So \beq {WRONG} \eeq")
    assert checked("drafts/a.tex")
    write("paper/drafts/a.tex", "% !TeX root = ../main\r\n" + Path("drafts/a.tex").read_text())
    assert not checked("paper/drafts/a.tex")


def test_a_later_chapters_macro_is_not_an_earlier_ones(project, checked):
    write("main.tex", r"\def\x#1{#1}\begin{document}\input{a}\input{b}\end{document}")
    write("a.tex", rf"We saw \x{{{WRONG}}}.")
    write("b.tex", rf"\def\x#1{{}}We saw \x{{{WRONG}}}.")
    assert checked("main.tex") == ["a.tex"]


def test_no_link_leads_out_of_the_project(paper, checked):
    Path("paper/chapters/gone.tex").symlink_to(Path("outside.tex").absolute())
    assert checked("paper/main.tex") == paths("main", *CHAPTERS)


def test_a_repository_is_one_project_with_its_changes_and_exclusions(paper, checked):
    git("init")
    commit()
    assert "outside.tex" in checked("paper/main.tex")
    assert not {*paths("parts/two")} & {*checked("--exclude", "two.tex", "paper/main.tex")}
    write("paper/parts/four.tex", f"It is {WRONG}.")
    assert checked("--changed", "paper/main.tex") == paths("parts/four")
