"""What several test modules share."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from gec_lsp.core.text import Span, replace

ROOT = Path(__file__).parents[2]
COMMAND = str(Path(sys.executable).with_name("gec-lsp"))

# No test reads or writes the real user's settings, or keeps results for a later run.
_USER = tempfile.TemporaryDirectory()
os.environ["GEC_LSP_CONFIG"] = _USER.name
Path(_USER.name, "gec-lsp.toml").write_text("cache = false\n")

# For the real model: a disagreement, a missing word and a typo, and none that a rule on "a" finds.
MISTAKES = "The tests was slow.\n\nYou need restart the server.\n\nIt prints a mesage.\n"
MENDED = "The tests were slow.\n\nYou need to restart the server.\n\nIt prints a message.\n"

# Each of these has broken some language server's offsets.
AWKWARD = [
    *"ab Z.,\n\n\r\t\f\v\0\x85\u2028\u2029\ufeff\u00a0é’€中",
    "\r\n",
    "e\u0301",
    "👩‍💻",
    "𠮷",
]


def random_text(rng, longest, pieces=AWKWARD):
    def piece():
        point = rng.randrange(0x110000)
        anything = rng.random() < 0.1 and not 0xD800 <= point < 0xE000
        return chr(point) if anything else rng.choice(pieces)

    return "".join(piece() for _ in range(rng.randint(0, longest)))


def fixed(text, findings):
    return replace(
        text, [(Span(x.start, x.end), x.replacements[0]) for x in findings if x.replacements]
    )


def run(*arguments, stdin=b"", cwd=None, **environment):
    done = subprocess.run(
        [COMMAND, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        cwd=cwd,
        env=os.environ | {name: str(value) for name, value in environment.items()},
        timeout=600,
    )
    return done.returncode, done.stdout.decode(), done.stderr.decode()
