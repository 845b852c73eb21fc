"""The manual's configuration, in real Neovim."""

import subprocess

from tests.support.common import ROOT
from tests.support.editors import documented, environment


def accept_fixes(folder, text, mistakes):
    """What was underlined, and the file as Neovim saved it."""
    (folder / "init.lua").write_text(documented("lua"))
    (folder / "report.md").write_text(text)
    script = f"lua vim.schedule(function() dofile([[{ROOT / 'tests/clients/neovim.lua'}]]) end)"
    options = ["--headless", "--clean", "-n", "-u", "init.lua", "-c", f"let mistakes = {mistakes}"]
    done = subprocess.run(
        ["nvim", *options, "report.md", "-c", script],
        cwd=folder,
        env=environment(folder),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines(), (folder / "report.md").read_text()


def test_a_fix_after_wide_characters(checker, tmp_path):
    text = "# Résumé\n\n🎉 The results was surprising.\n"
    assert accept_fixes(tmp_path, text, 1) == (["was"], text.replace("was", "were"))


def test_one_fix_in_each_language(checker, tmp_path):
    text = "# Notes\n\nThe results was surprising. 我们明天要去图书馆学习，请你不要迟道。\n"
    checker.check(text)  # Downloading the Chinese model may take longer than Neovim waits.
    fixed = text.replace("was", "were").replace("迟道", "迟到")
    assert accept_fixes(tmp_path, text, 2) == (["was", "道"], fixed)
