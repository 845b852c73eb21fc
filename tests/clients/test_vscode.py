"""The extension's .vsix, in real VS Code."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile

import pytest
from playwright.sync_api import expect

from tests.support import vscode
from tests.support.common import ROOT
from tests.support.editors import script, until

EXTENSION = ROOT / "clients/vscode"

WRONG = "🎉 The results was surprising.\n"
RIGHT = "🎉 The results were surprising.\n"


@pytest.fixture(scope="module")
def vsix():
    subprocess.run(["npm", "run", "package"], cwd=EXTENSION, check=True, timeout=600)
    return EXTENSION / "gec-lsp.vsix"


@pytest.fixture(scope="module")
def extensions(vsix, tmp_path_factory):
    return vscode.install(vsix, tmp_path_factory.mktemp("vscode"))


def test_the_package_carries_the_terms(vsix):
    with zipfile.ZipFile(vsix) as package:
        for name, source in [("LICENSE.txt", "LICENSE"), ("NOTICE", "NOTICE")]:
            assert package.read(f"extension/{name}") == (ROOT / source).read_bytes()


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def test_a_writers_session(checker, extensions, tmp_path):
    """One window for all of it, because a window takes long to open."""
    files = {
        "report.md": WRONG,
        "notes.md": "The tests was slow.\n\nThe files is large.\n\nThe pages was empty.\n",
        "table.csv": WRONG,
        "gec-lsp.toml": 'severity = "warning"\nsensitivity = "high"\n',
    }
    project = write(tmp_path / "project", files)
    subprocess.run(["git", "init", "--quiet"], cwd=project, check=True)
    with vscode.window(extensions, tmp_path / "home", project) as page:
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
        expect(vscode.status(page)).to_have_text("gec-lsp: clean")
        expect(page.get_by_role("button", name="No Problems")).to_be_visible()

        vscode.open_file(page, "notes.md")
        expect(squiggles).to_have_count(3)
        vscode.click_squiggle(page)
        vscode.grammar(page, "Fix Sentence")
        expect(text).to_contain_text("tests were")
        expect(squiggles).to_have_count(2)

        vscode.write_settings(tmp_path / "home", {"gec-lsp.worker_command": ["./missing"]})
        expect(vscode.status(page)).to_have_attribute("aria-label", re.compile("^error.*missing"))
        vscode.write_settings(tmp_path / "home", {})

        vscode.grammar(page, "Restart Server")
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


def test_staying_in_control(extensions, tmp_path):
    entry = {"words": "The kids [is] old", "code": "R:VERB:SVA", "fingerprint": ""}
    cells = [
        {"cell_type": "code", "metadata": {}, "outputs": [], "source": "# The kids is first."},
        {"cell_type": "markdown", "metadata": {}, "source": "The kids is second."},
    ]
    files = {
        "a.md": "We saw teh dog.\n",
        "b.md": "The kids is here.\n\nThe kids is there.\n",
        "c.md": "The kids is old.\n\nThe geese honks. It is a big mistake.\n",
        "d.ipynb": json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells}),
        "old.json": json.dumps({"format": 1, "files": {"c.md": [entry]}}),
        "old.md": "The kids is here.\n",
        "table.csv": "a,b\n",
        "zh.md": "这是我的帐号。\n",
        "gec-lsp.toml": 'exclude = ["old.md"]\nlanguages = ["en"]\nbaseline = "old.json"\n',
    }
    project, home = write(tmp_path / "project", files), tmp_path / "home"
    subprocess.run(["git", "init", "--quiet"], cwd=project, check=True)
    with vscode.window(extensions, home, project, fake=True) as page:
        squiggles, status = page.locator(vscode.SQUIGGLE), vscode.status(page)
        text, rows = vscode.editor_text(page), page.locator(".quick-input-list .monaco-list-row")

        for name, why in (
            ("table.csv", "unknown format"),
            ("zh.md", "no language"),
            ("old.md", "excluded"),
        ):
            vscode.open_file(page, name)
            expect(status).to_have_text(f"gec-lsp: not checked ({why})")
        vscode.grammar(page, "Fix Document")
        expect(vscode.notice(page, "old.md is not checked: it is excluded")).to_be_visible()

        vscode.open_file(page, "a.md")
        expect(status).to_have_text("gec-lsp: 1 finding")
        expect(status).to_have_attribute("aria-label", re.compile("stay on this machine"))
        status.click()
        rows.filter(has_text="Pause in This File").click()
        expect(status).to_have_text("gec-lsp: not checked (paused)")
        expect(squiggles).to_have_count(0)
        vscode.grammar(page, "Resume in This File")
        expect(squiggles).to_have_count(1)
        vscode.grammar(page, "Pause in the Workspace")
        expect(squiggles).to_have_count(0)
        vscode.grammar(page, "Resume in the Workspace")
        expect(squiggles).to_have_count(1)

        vscode.choose_action(page, "Switch off spelling for this project")
        expect(status).to_have_text("gec-lsp: clean")
        vscode.notice(page, "switched off spelling").get_by_role("button", name="Undo").click()
        expect(squiggles).to_have_count(1)
        assert (project / "gec-lsp.toml").read_text() == files["gec-lsp.toml"]
        vscode.choose_action(page, "Switch off spelling for this project")
        expect(squiggles).to_have_count(0)
        status.click()
        rows.filter(has_text="Switch a Kind On Again").click()
        rows.filter(has_text="spelling").click()
        page.locator(".quick-input-widget").get_by_role("button", name="OK").click()
        expect(squiggles).to_have_count(1)
        vscode.choose_action(page, "Ignore this finding")
        expect(squiggles).to_have_count(0)
        status.click()
        rows.filter(has_text="List Ignored Findings").click()
        rows.filter(has_text="We saw [teh] dog").click()
        page.locator(".quick-input-widget").get_by_role("button", name="OK").click()
        expect(squiggles).to_have_count(1)
        vscode.choose_action(page, "to your dictionary")
        expect(squiggles).to_have_count(0)
        vscode.grammar(page, "Open Your Dictionary")
        expect(text).to_have_text("teh")

        vscode.open_file(page, "a.md")
        page.keyboard.press("ControlOrMeta+End")
        page.keyboard.insert_text("\nThe kids is here. We went to the park")
        expect(status).to_have_text("gec-lsp: 1 finding")
        page.keyboard.press("ControlOrMeta+Home")
        expect(status).to_have_text("gec-lsp: 2 findings")

        # The baseline's finding is a hint that stays. The unsafe fix waits for its tick.
        vscode.open_file(page, "c.md")
        expect(status).to_have_text("gec-lsp: 2 findings")
        expect(status).to_have_attribute("aria-label", re.compile("besides 1 in the baseline"))
        expect(page.locator(".cdr.squiggly-hint")).to_have_count(1)
        preview = page.locator(".bulk-edit-panel")
        for ticks, left in (False, "1 finding"), (True, "clean"):
            vscode.grammar(page, "Fix Document")
            box = preview.locator(".monaco-list-row", has_text="grave").get_by_role("checkbox")
            expect(box).not_to_be_checked()
            box.set_checked(ticks)
            preview.get_by_role("button", name="Apply").click()
            expect(preview).to_be_hidden()
            vscode.open_file(page, "c.md")
            expect(status).to_have_text(f"gec-lsp: {left}")
        expect(text).to_have_text("The kids is old.The geese honk. It is a grave mistake.")

        page.get_by_role("treeitem", name="d.ipynb").dblclick()
        expect(status).to_have_text("gec-lsp: 2 findings")
        expect(squiggles).to_have_count(1)
        vscode.click_squiggle(page)

        def select_the_next_cell():
            page.keyboard.press("Escape")
            page.keyboard.press("ArrowDown")
            expect(page.get_by_text("Cell 2 of 2")).to_be_visible(timeout=2000)

        vscode.retry(select_the_next_cell)
        vscode.grammar(page, "Fix Sentence")
        expect(status).to_have_text("gec-lsp: 1 finding")
        page.keyboard.press("ControlOrMeta+s")
        until(lambda: "The kids are second." in (project / "d.ipynb").read_text())

        vscode.open_file(page, "b.md")
        page.keyboard.press("Control+Shift+g")
        message = page.locator(".scm-editor .view-lines")
        message.click()
        page.keyboard.insert_text("The kids is late.\n")
        vscode.grammar(page, "Fix Document")
        expect(message).to_contain_text("kids are")
        page.keyboard.insert_text("The geese honks.\n")
        status.click()
        expect(page.get_by_placeholder("The commit message")).to_be_visible()
        rows.filter(has_text="Fix Document").click()
        expect(message).to_contain_text("honk.")
        expect(text).not_to_contain_text("kids are")
        vscode.grammar(page, "Show Log")
        page.locator(".output-view .view-lines").click()
        vscode.grammar(page, "Fix Document")
        expect(vscode.notice(page, "made 2 fixes")).to_be_visible()
        expect(text).not_to_contain_text("kids is")

        vscode.grammar(page, "Pause in the Workspace")  # Nothing is sent there.
        vscode.write_settings(home, {"gec-lsp.workerUrl": "http://127.0.0.1:8000"})
        expect(status).to_contain_text("127.0.0.1:8000")


def test_only_a_slow_check_shows_and_it_starts_in_view(extensions, tmp_path, monkeypatch):
    monkeypatch.setenv("LONG_CHECK", "8")
    monkeypatch.setenv("BATCH_SECONDS", "0.5")
    book = "".join(f"This is room {x}.\n\n" for x in range(6000)) + "The kids is here.\n"
    project = write(tmp_path / "project", {"a.md": "", "book.md": book})
    with vscode.window(extensions, tmp_path / "home", project, fake=True) as page:
        status = vscode.status(page)
        vscode.open_file(page, "a.md")
        expect(status).to_have_text("gec-lsp: clean")
        status.evaluate(
            """item => new MutationObserver(() => (window.said += item.textContent))
                .observe(item, { subtree: true, childList: true, characterData: true })"""
        )
        page.keyboard.insert_text("The geese often honks.\n")
        expect(status).to_have_text("gec-lsp: 1 finding")
        said = page.evaluate("window.said")
        assert "1 finding" in said and "checking" not in said
        page.keyboard.press("F8")
        expect(page.locator(".marker-widget")).to_contain_text("‘honks’ depends on ‘geese’")

        vscode.open_file(page, "book.md")
        expect(status).to_have_text("gec-lsp: checking")
        page.keyboard.press("ControlOrMeta+End")  # From the top, it would take over eight minutes.
        expect(page.locator(vscode.SQUIGGLE)).to_have_count(1)


def test_the_settings_page_and_a_notebook(extensions, tmp_path):
    cells = [
        {"cell_type": "markdown", "metadata": {}, "source": "The kids is at teh gate."},
        {"cell_type": "code", "metadata": {}, "outputs": [], "source": "# The kids is here.\n"},
    ]
    notebook = {"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells}
    files = {
        "a.md": "The kids is here.\n",
        "b.ipynb": json.dumps(notebook),
        "gec-lsp.toml": 'severity = "error"\nignore = ["spelling"]\n',
    }
    project = write(tmp_path / "project", files)
    tall = {"width": 1280, "height": 1400}  # Only the settings in view exist.
    with vscode.window(extensions, tmp_path / "home", project, fake=True, viewport=tall) as page:
        page.get_by_role("treeitem", name="b.ipynb").dblclick()
        expect(vscode.status(page)).to_have_text("gec-lsp: 2 findings")
        expect(page.locator(".cdr.squiggly-error")).to_have_count(1)
        vscode.accept_quick_fix(page, "are")
        expect(vscode.status(page)).to_have_text("gec-lsp: 1 finding")
        vscode.grammar(page, "Fix Document")
        expect(vscode.status(page)).to_have_text("gec-lsp: clean")

        # Even the server's default overrides the project, and Inherit gives way again.
        for label, marked in ("Information", "info"), ("Inherit", "error"):
            vscode.grammar(page, "Open Settings")
            setting = page.locator(".setting-item-contents[data-key='gec-lsp.severity']")
            setting.locator("select").select_option(label=label)
            vscode.open_file(page, "a.md")
            expect(page.locator(f".cdr.squiggly-{marked}")).to_have_count(1)


def test_the_pythons_that_may_install_the_server(vsix, tmp_path):
    for name, description in {
        "python3": "cpython 64 3.15 linux-x86_64",
        "python": "cpython 32 3.12 linux-i686",
        "python3.14": "cpython 64 3.14t linux-x86_64",
        "python3.13": "cpython 64 3.13 linux-x86_64",
    }.items():
        script(tmp_path / name, f"echo {description}")
    (tmp_path / "python3.11").symlink_to(sys.executable)
    program = """
        const run = async (name, ...args) => String(child_process.execFileSync(name, args));
        require("./dist/python.js").findPythons(undefined, run).then((x) => console.log(x.join()));
    """
    command = [shutil.which("node"), "-e", program]
    found = subprocess.check_output(command, cwd=EXTENSION, env={"PATH": tmp_path}, text=True)
    assert found.strip().split(",")[0] == "python3.13"
    assert ("python3.11" in found) == (sys.version_info[:2] != (3, 13))


def test_an_untrusted_workspace_chooses_no_program_and_no_path(checker, extensions, tmp_path):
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
    with vscode.window(extensions, tmp_path / "home", project, trusted=False) as page:
        vscode.open_file(page, "report.md")
        expect(page.locator(".cdr.squiggly-error")).to_have_count(2)
        vscode.run_command(page, "Notifications: Show Notifications")
        expect(page.locator(".notifications-center")).to_contain_text("an untrusted workspace")


def test_a_failed_install_says_why(extensions, tmp_path, monkeypatch):
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.delenv("PIP_FIND_LINKS", raising=False)
    project = write(tmp_path / "project", {"report.md": WRONG})
    with vscode.window(extensions, tmp_path / "home", project, on_path=False) as page:
        expect(vscode.status(page)).to_contain_text("not installed")
        vscode.run_command(page, "Notifications: Show Notifications")
        page.get_by_role("button", name="Install", exact=True).click()
        expect(vscode.status(page)).to_contain_text("could not be installed")
        vscode.run_command(page, "Notifications: Show Notifications")
        # pip has read the bundled wheel, and then missed one of its dependencies.
        expect(page.locator(".notifications-center")).to_contain_text("(from gec-lsp)")
