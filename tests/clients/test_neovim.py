"""The manual's configuration, in real Neovim."""

import subprocess

from tests.support.common import MENDED, MISTAKES, ROOT
from tests.support.editors import SAMPLES, documented, environment
from tests.support.paper import read_paper, texts, write_paper


def neovim(folder, script, *arguments, fake=False):
    """Runs one of the scripts here, and gives the lines that it prints."""
    (folder / "init.lua").write_text(documented("lua"))
    run = f"lua vim.schedule(function() dofile([[{ROOT / 'tests/clients' / script}]]) end)"
    done = subprocess.run(
        ["nvim", "--headless", "--clean", "-n", "-u", "init.lua", *arguments, "-c", run],
        cwd=folder,
        env=environment(folder, fake),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def accept_fixes(folder, text, mistakes):
    """What was underlined, and the file as Neovim saved it."""
    (folder / "report.md").write_text(text)
    underlined = neovim(folder, "neovim.lua", "-c", f"let mistakes = {mistakes}", "report.md")
    return underlined, (folder / "report.md").read_text()


def test_pausing_and_undoing_and_each_format(tmp_path):
    for name, text in SAMPLES.items():
        (tmp_path / name).write_text(text)
    (tmp_path / ".git").mkdir()
    assert neovim(tmp_path, "neovim_control.lua", *SAMPLES, fake=True) == ["teh"] * len(SAMPLES)
    assert not (tmp_path / "user/dictionary.txt").exists()


def test_a_fix_after_wide_characters(checker, tmp_path):
    text = "# Résumé\n\n🎉 The results was surprising.\n"
    assert accept_fixes(tmp_path, text, 1) == (["was"], text.replace("was", "were"))


def test_agreement_a_missing_word_and_spelling(checker, tmp_path):
    assert accept_fixes(tmp_path, MISTAKES, 3) == (["was", "restart", "mesage"], MENDED)


def test_one_fix_in_each_language(checker, tmp_path):
    text = "# Notes\n\nThe results was surprising. 我们明天要去图书馆学习，请你不要迟道。\n"
    checker.check(text)  # Downloading the Chinese model may take longer than Neovim waits.
    fixed = text.replace("was", "were").replace("迟道", "迟到")
    assert accept_fixes(tmp_path, text, 2) == (["was", "道"], fixed)


def test_a_papers_macros_reach_its_chapter(tmp_path):
    write_paper(tmp_path / "paper", "teh cat")
    neovim(tmp_path, "neovim_latex.lua", fake=True)
    wrong, right = texts("teh cat", "teh cat"), texts("the cat", "teh cat")
    fixed = {name: right[name] for name in ("main.tex", "chapters/one.tex")}
    assert read_paper(tmp_path / "paper") == wrong | fixed
