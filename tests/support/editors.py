"""What the tests of real editors share."""

import os
import re
import time
from pathlib import Path

from tests.support.common import COMMAND, ROOT

PATIENCE = 180  # Seconds. Every wait ends as soon as its condition holds.


def until(condition, describe=lambda: "timed out"):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, describe()
        time.sleep(0.1)
    return result


def documented(language):
    """The configuration that the manual tells users to copy."""
    manual = (ROOT / "docs/editors.md").read_text()
    (block,) = re.findall(rf"```{language}\n(.*?)```", manual, re.DOTALL)
    return block


def environment(home):
    """The server is on PATH, and nothing that the editor or the server stores is the user's."""
    path = [str(Path(COMMAND).parent), *os.get_exec_path()]
    stores = {f"XDG_{kind}_HOME": str(home) for kind in ("CONFIG", "DATA", "STATE")}
    return os.environ | stores | {"PATH": os.pathsep.join(path)}
