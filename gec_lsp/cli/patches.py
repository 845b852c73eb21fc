"""Fixes as a unified diff, which `git apply` and `patch -p1` accept."""

import difflib
import io
import os
import re
from pathlib import Path

from gec_lsp.cli.inputs import Source
from gec_lsp.cli.reports import printable

_NEEDS_QUOTING = re.compile(rb'[\x00-\x1f\x7f"\\]')


def patch(old: Source, new: Source) -> bytes:
    """Over the file's own bytes, so that it applies whatever the encoding and the line ends."""
    before, after = (io.BytesIO(x.data).readlines() for x in (old, new))
    names = _name(b"a/", old.path), _name(b"b/", old.path)
    return b"".join(
        line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"
        for line in difflib.diff_bytes(difflib.unified_diff, before, after, *names)
    )


def readable_patch(old: Source, new: Source) -> str:
    """For a terminal: decoded, and with no control codes."""
    before, after = (x.text.splitlines() for x in (old, new))
    lines = difflib.unified_diff(before, after, f"a/{old.path}", f"b/{old.path}", lineterm="")
    return "".join(printable(line) + "\n" for line in lines)


def _name(prefix: bytes, path: str) -> bytes:
    # Neither program follows a symbolic link or `..`.
    real = Path(path).resolve()
    start = Path.cwd() if real.is_relative_to(Path.cwd()) else real.anchor
    name = prefix + os.fsencode(real.relative_to(start).as_posix())
    if _NEEDS_QUOTING.search(name):
        return b'"%s"' % _NEEDS_QUOTING.sub(lambda match: b"\\%03o" % ord(match[0]), name)
    return name + b"\t" * (b" " in name)  # The tab tells `patch` where the name ends.
