"""Drives real VS Code: code-server, in headless Chromium."""

import json
import os
import re
import secrets
import shutil
import signal
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

from playwright.sync_api import TimeoutError as BrowserTimeout
from playwright.sync_api import expect, sync_playwright

from tests.support.editors import TIMEOUT, environment, until

ATTEMPT = 15_000  # Milliseconds.
SQUIGGLE = ".cdr[class*=squiggly-]"
OFFLINE = {"EXTENSIONS_GALLERY": "{}"}
QUIET = {
    "chat.disableAIFeatures": True,
    "extensions.autoCheckUpdates": False,
    "extensions.ignoreRecommendations": True,
    "files.autoSave": "off",
    "security.workspace.trust.startupPrompt": "never",
    "workbench.editor.useModal": "off",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.startupEditor": "none",
}


def write_settings(home, settings, level="Machine"):
    """code-server notices changes to the machine's settings, but not to the user's."""
    (home / level).mkdir(parents=True, exist_ok=True)
    (home / level / "settings.json").write_text(json.dumps(settings))


def install(vsix, home):
    """Returns a folder of extensions that holds this one, for any number of windows."""
    program = Path(shutil.which("code-server"))
    variables = environment(home) | {"PATH": f"{program.parent}{os.pathsep}{os.environ['PATH']}"}
    command = [program, "--user-data-dir", home, "--extensions-dir", home / "extensions"]
    subprocess.run([*command, "--install-extension", vsix], env=variables | OFFLINE, check=True)
    return home / "extensions"


@contextmanager
def code_server(extensions, home, *, trusted, on_path, fake):
    """Yields its address and password."""
    program = Path(shutil.which("code-server"))
    variables = environment(home, fake)
    folders = [x for x in os.get_exec_path(variables) if on_path or not Path(x, "gec-lsp").exists()]
    variables |= OFFLINE | {
        "PATH": os.pathsep.join([str(program.parent), *folders]),  # Its own Node.js comes first.
        "PASSWORD": secrets.token_hex(),
        "VSCODE_CLI": "1",  # Or it would take PATH from a login shell.
    }
    command = [program, "--user-data-dir", home, "--extensions-dir", extensions]
    command += ["--bind-addr", "127.0.0.1:0", "--disable-telemetry", "--disable-update-check"]
    command += ["--disable-workspace-trust"] if trusted else []
    log = home / "code-server.log"
    with log.open("w") as output:
        process = subprocess.Popen(command, env=variables, stdout=output, start_new_session=True)
    try:
        address = until(lambda: re.search(r"http://127\.0\.0\.1:\d+/", log.read_text()))
        yield address[0], variables["PASSWORD"]
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@contextmanager
def window(
    extensions,
    home,
    project,
    settings=None,
    *,
    trusted=True,
    on_path=True,
    fake=False,
    **page_options,
):
    """A new VS Code, with these extensions, and the project open."""
    write_settings(home, QUIET, "User")
    write_settings(home, settings or {})
    with (
        code_server(extensions, home, trusted=trusted, on_path=on_path, fake=fake) as server,
        sync_playwright() as playwright,
        playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
        ) as browser,
    ):
        address, password = server
        page = browser.new_page(**page_options)
        page.set_default_timeout(TIMEOUT * 1000)
        expect.set_options(timeout=TIMEOUT * 1000)
        page.request.post(f"{address}login", form={"password": password})
        page.goto(f"{address}?folder={project}")
        expect(status(page)).to_be_visible()
        yield page


def status(page):
    return page.locator(".statusbar-item[id^='gec-lsp.']")


def editor_text(page):
    return page.locator(".editor-instance .view-lines")


def open_file(page, name):
    page.get_by_role("treeitem", name=name).dblclick()
    expect(
        page.locator(f".editor-instance .monaco-editor.focused[data-uri$='{name}']")
    ).to_be_visible()


def retry(step):
    """For menus, which VS Code closes when something else takes the focus or has news."""

    def succeeded():
        with suppress(AssertionError, BrowserTimeout):
            step()
            return True

    until(succeeded)


def run_command(page, title):
    def choose():
        page.keyboard.press("F1")
        page.locator(".quick-input-box input").fill(f">{title}", timeout=ATTEMPT)
        rows = page.locator(".quick-input-list .label-name")
        rows.get_by_text(title, exact=True).first.click(timeout=ATTEMPT)

    retry(choose)
    expect(page.locator(".quick-input-widget")).to_be_hidden()


def grammar(page, title):
    run_command(page, f"Grammar (gec-lsp): {title}")


def notice(page, text):
    return page.locator(".notification-toast").filter(has_text=text)


def choose_action(page, title):
    def choose():
        click_squiggle(page)
        page.keyboard.press("ControlOrMeta+.")
        row = page.locator(".action-widget .monaco-list-row").filter(has_text=title)
        row.hover(force=True, timeout=ATTEMPT)  # The first move only lifts a cover.
        row.click(timeout=ATTEMPT)

    retry(choose)


def click_squiggle(page, index=0):
    # The text lies over its squiggle and takes the click.
    page.locator(SQUIGGLE).nth(index).click(force=True)


def quick_fixes(page, replacement):
    """Opens the menu at the cursor, and checks that its first choice has this replacement."""
    first = page.locator(".action-widget .monaco-list-row.focused")

    def ask():
        page.keyboard.press("ControlOrMeta+.")
        expect(first).to_be_visible(timeout=ATTEMPT)

    retry(ask)
    expect(first).to_contain_text(replacement)


def accept_quick_fix(page, replacement):
    click_squiggle(page)
    quick_fixes(page, replacement)
    page.keyboard.press("Enter")
