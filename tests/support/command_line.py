"""The command line in this process, over a worker that knows a few mistakes."""

import re
import subprocess
from pathlib import Path

from gec_lsp.core.edit import Edit

WRONG, RIGHT = "Two dogs barks.\n", "Two dogs bark.\n"
MISTAKES = {
    "barks": "bark",
    "cafe": "café",
    "has went": "went",
    "一个书": "一本书",
    "一個書": "一本書",
}


def corrections(worker, pack, sentences, report):
    return [
        tuple(
            Edit(
                start=match.start(),
                end=match.end(),
                code="R:OTHER",
                message="A mistake.",
                replacements=(MISTAKES[match[0]],),
                confidence=0.999,
                safe=True,
            )
            for match in re.finditer("|".join(MISTAKES), sentence)
        )
        for sentence in sentences
    ]


def write(name, content=WRONG):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def call(*command, **options):
    return subprocess.run(command, capture_output=True, check=True, **options).stdout


def git(*arguments, **options):
    identity = "-c", "user.name=Test", "-c", "user.email=test@example.com"
    return call("git", *identity, *arguments, **options)


def commit():
    git("add", "--all")
    git("commit", "--message", "Change")
