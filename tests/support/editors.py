"""What the tests of real editors share."""

import os
import re
import shlex
import time
from pathlib import Path

from tests.support.common import COMMAND, ROOT
from tests.support.editor import FAKE

TIMEOUT = 180  # Seconds. Every wait ends as soon as its condition holds.
# Each has one mistake for the fake model, and another that only plain text would have.
SAMPLES = {
    "a.mdx": 'import teh from "x";\n\nWe saw teh dog.\n',
    "a.adoc": "// We saw teh cat.\n\nWe saw teh dog.\n",
    "a.org": "#+begin_example\nWe saw teh cat.\n#+end_example\n\nWe saw teh dog.\n",
    "a.eml": "From: a@example.org\n\n> We saw teh cat.\n\nWe saw teh dog.\n",
}


def until(condition, describe=lambda: "timed out"):
    deadline = time.monotonic() + TIMEOUT
    while not (result := condition()):
        assert time.monotonic() < deadline, describe()
        time.sleep(0.1)
    return result


def documented(language):
    """The configuration that the manual tells users to copy."""
    manual = (ROOT / "docs/editors.md").read_text()
    (block,) = re.findall(rf"```{language}\n(.*?)```", manual, re.DOTALL)
    return block


def environment(home, fake=False):
    """The server is on PATH, and nothing that the editor or the server stores is the user's.

    A `fake` server has the fake model, and the user's folder `home / "user"`.
    """
    path = [str(Path(COMMAND).parent), *os.get_exec_path()]
    stores = {f"XDG_{kind}_HOME": str(home) for kind in ("CONFIG", "DATA", "STATE")}
    if fake:
        (home / "user").mkdir(parents=True, exist_ok=True)
        (home / "user/gec-lsp.toml").write_text("cache = false\n")
        script(home / "bin/gec-lsp", f'[ "$1" = --version ] || exec {shlex.join(FAKE)}')
        path, stores["GEC_LSP_CONFIG"] = [str(home / "bin"), *path], str(home / "user")
    return os.environ | stores | {"PATH": os.pathsep.join(path)}


def script(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
