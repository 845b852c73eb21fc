"""The manual's configurations and keys, in the real editors, on a terminal."""

from contextlib import contextmanager

import pytest

from tests.support.editors import SAMPLES, documented, environment
from tests.support.terminal import Terminal

# Each editor counts columns in its own unit, and these characters tell the units apart.
WRONG = "Résumé 🎉\n========\n\nWe are done 🎉. The results was surprising.\n"
RIGHT = WRONG.replace("was", "were")


@contextmanager
def terminal(home, command, *arguments, fake=False):
    """Yields a function that types keys, then waits until the screen shows a text."""
    variables = environment(home, fake) | {"TERM": "linux", "LC_ALL": "C.UTF-8"}
    with Terminal([command, *arguments], cwd=home, env=variables) as editor:

        def press(keys, *, see):
            editor.send(keys)
            editor.wait_for(see)

        yield press


def test_helix(checker, tmp_path):
    (tmp_path / "helix").mkdir()
    (tmp_path / "helix/languages.toml").write_text(documented("toml"))
    (tmp_path / "report.md").write_text(WRONG)
    with terminal(tmp_path, "hx", "--log", "helix.log", "report.md") as press:
        press("", see="●")
        press("]d", see="should agree")
        press(" a", see="Change to")
        press("\r", see="results were")
        press(":write\r", see="written")
    assert (tmp_path / "report.md").read_text() == RIGHT


def test_helix_in_each_format_and_paused(tmp_path):
    (tmp_path / "helix").mkdir()
    (tmp_path / "helix/languages.toml").write_text(documented("toml"))
    with terminal(tmp_path, "hx", "--log", "helix.log", fake=True) as press:
        press("", see="scratch")
        for name, text in SAMPLES.items():
            (tmp_path / name).write_text(text)
            press(f":open {name}\r", see=name)
            press("", see="●")
            press(":lsp-workspace-command gec-lsp.fixDocument\r", see="saw the dog")
        press(":lsp-workspace-command gec-lsp.pause\r", see="checking is paused")


@pytest.mark.parametrize(
    ("name", "start"), [("a.org", ""), ("a.eml", "\x1bxmail-mode\r\x1bxeglot\r")]
)
def test_emacs_in_org_and_mail(tmp_path, name, start):
    (tmp_path / "init.el").write_text(documented("elisp"))
    (tmp_path / name).write_text(SAMPLES[name])
    with terminal(tmp_path, "emacs", "-Q", "-nw", "--load", "init.el", name, fake=True) as press:
        press("", see="teh dog")
        press(start, see="1]")


def test_emacs(checker, tmp_path):
    (tmp_path / "init.el").write_text(documented("elisp"))
    (tmp_path / "report.rst").write_text(WRONG)  # Emacs comes without a Markdown mode.
    with terminal(tmp_path, "emacs", "-Q", "-nw", "--load", "init.el", "report.rst") as press:
        press("", see="1]")  # Flymake's count.
        press("\x1bxflymake-goto-next-error\r", see="should agree")
        press("\x1bxeglot-code-actions\r", see="Change to")
        press("\r", see="results were")
        press("\x18\x13", see="Wrote")
    assert (tmp_path / "report.rst").read_text() == RIGHT
