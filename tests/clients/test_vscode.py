"""The extension's .vsix, in real VS Code."""

import json
import os
import re
import subprocess
import zipfile

import pytest
from playwright.sync_api import expect

from tests.support import vscode
from tests.support.common import ROOT
from tests.support.editors import until

EXTENSION = ROOT / "clients/vscode"

WRONG = "🎉 The results was surprising.\n"
RIGHT = "🎉 The results were surprising.\n"


@pytest.fixture(scope="module")
def vsix():
    subprocess.run(["npm", "run", "package"], cwd=EXTENSION, check=True, timeout=600)
    return EXTENSION / "gec-lsp.vsix"


def test_the_package_carries_the_terms(vsix):
    with zipfile.ZipFile(vsix) as package:
        for name, source in [("LICENSE.txt", "LICENSE"), ("NOTICE", "NOTICE")]:
            assert package.read(f"extension/{name}") == (ROOT / source).read_bytes()


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def test_a_writers_session(checker, vsix, tmp_path):
    """One window for all of it, because a window takes long to open."""
    files = {
        "report.md": WRONG,
        "notes.md": "The tests was slow.\n\nThe files is large.\n\nThe pages was empty.\n",
        "table.csv": WRONG,
        "gec-lsp.toml": 'severity = "warning"\n',
    }
    project = write(tmp_path / "project", files)
    subprocess.run(["git", "init", "--quiet"], cwd=project, check=True)
    with vscode.window(vsix, tmp_path / "home", project) as page:
        squiggles = page.locator(vscode.SQUIGGLE)
        text = vscode.editor_text(page)

        vscode.open_file(page, "table.csv")  # Plain text to VS Code, but no prose.

        # The editor's default severity does not override the project's, but the user's choice does.
        vscode.open_file(page, "report.md")
        expect(page.locator(".cdr.squiggly-warning")).to_have_count(1)
        vscode.write_settings(tmp_path / "home", {"gec-lsp.severity": "error"})
        expect(page.locator(".cdr.squiggly-error")).to_have_count(1)

        vscode.accept_quick_fix(page, "were")
        expect(text).to_contain_text("results were")
        expect(squiggles).to_have_count(0)
        page.keyboard.press("ControlOrMeta+s")
        until(lambda: (project / "report.md").read_text() == RIGHT)
        expect(vscode.status(page)).to_have_text("gec-lsp")
        expect(page.get_by_role("button", name="No Problems")).to_be_visible()

        vscode.open_file(page, "notes.md")
        expect(squiggles).to_have_count(3)
        vscode.click_squiggle(page)
        vscode.run_command(page, "gec-lsp: Fix Sentence")
        expect(text).to_contain_text("tests were")
        expect(squiggles).to_have_count(2)
        vscode.run_command(page, "gec-lsp: Fix Document")
        expect(text).to_contain_text("files are")
        expect(text).to_contain_text("pages were")

        vscode.write_settings(tmp_path / "home", {"gec-lsp.worker_command": ["./missing"]})
        expect(vscode.status(page)).to_have_attribute("aria-label", re.compile("^error.*missing"))
        vscode.write_settings(tmp_path / "home", {})

        vscode.run_command(page, "gec-lsp: Restart Server")
        vscode.run_command(page, "File: New Untitled Text File")
        expect(page.locator(".monaco-editor.focused[data-uri^=untitled]")).to_be_visible()
        page.keyboard.insert_text(WRONG)
        vscode.accept_quick_fix(page, "were")
        expect(text).to_contain_text("results were")
        expect(squiggles).to_have_count(0)

        page.keyboard.press("Control+Shift+g")
        message = page.locator(".scm-editor .view-lines")
        message.click()
        page.keyboard.insert_text("The tests was slow.\n")
        vscode.accept_quick_fix(page, "were")
        expect(message).to_contain_text("tests were")


def test_an_untrusted_workspace_chooses_no_program_and_no_path(checker, vsix, tmp_path):
    missing = str(tmp_path / "missing")
    settings = {  # Obeying any of the first three would lose a squiggle.
        "gec-lsp.server.path": missing,
        "gec-lsp.worker_command": [missing],
        "gec-lsp.dictionaries": ["words.txt"],
        "gec-lsp.severity": "error",
    }
    files = {
        "report.md": f"{WRONG}\nYou will recieve a letter tomorrow.\n",
        ".vscode/settings.json": json.dumps(settings),
        "gec-lsp.toml": "english_pack = 'models/ours'\n",
        "words.txt": "recieve\n",
    }
    project = write(tmp_path / "project", files)
    with vscode.window(vsix, tmp_path / "home", project, trusted=False) as page:
        vscode.open_file(page, "report.md")
        expect(page.locator(".cdr.squiggly-error")).to_have_count(2)
        vscode.run_command(page, "Notifications: Show Notifications")
        expect(page.locator(".notifications-center")).to_contain_text("an untrusted workspace")


def test_a_failed_install_says_why(vsix, tmp_path, monkeypatch):
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.delenv("PIP_FIND_LINKS", raising=False)
    project = write(tmp_path / "project", {"report.md": WRONG})
    with vscode.window(vsix, tmp_path / "home", project, on_path=False) as page:
        expect(vscode.status(page)).to_contain_text("not installed")
        vscode.run_command(page, "Notifications: Show Notifications")
        page.get_by_role("button", name="Install", exact=True).click()
        expect(vscode.status(page)).to_contain_text("could not be installed")
        vscode.run_command(page, "Notifications: Show Notifications")
        # pip has read the bundled wheel, and then missed one of its dependencies.
        expect(page.locator(".notifications-center")).to_contain_text("(from gec-lsp)")
