"""Fixes as a unified diff, which `git apply` and `patch -p1` accept.

The fixes' places are known, so nothing is searched for.
"""

import codecs
import io
import os
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import AnyStr, NamedTuple

from gec_lsp.cli.files.fixes import Fixes
from gec_lsp.cli.files.inputs import Source
from gec_lsp.cli.reports.formats import printable
from gec_lsp.core.text import Span

_NEEDS_QUOTING = re.compile(rb'[\x00-\x1f\x7f"\\]')
_CONTEXT = 3  # lines


class _Change(NamedTuple):
    old: Span
    new: Span


def patch(old: Source, new: Source, fixes: Fixes) -> bytes:
    """It returns a patch of the file's own bytes, which applies whatever their encoding."""

    def byte_counter() -> Callable[[str], int]:
        encode = codecs.getincrementalencoder(old.codec)().encode
        return lambda text: len(encode(text))

    before, after = (io.BytesIO(x.data).readlines() for x in (old, new))
    changes = _changes(old.text, fixes, byte_counter(), byte_counter(), len(old.encode("")))
    body = b"".join(
        mark.encode() + line + b"\n\\ No newline at end of file\n" * (line[-1:] not in b"\n")
        for mark, line in _hunks(before, after, changes, b"")
    )
    return body and b"--- %s\n+++ %s\n" % (_name(b"a/", old.path), _name(b"b/", old.path)) + body


def readable_patch(old: Source, new: Source, fixes: Fixes) -> str:
    """It returns the patch for a terminal: decoded, and with no control codes."""
    before, after = (io.StringIO(x.text, newline="").readlines() for x in (old, new))
    rows = _hunks(before, after, _changes(old.text, fixes, len, len), "")
    body = [(mark + line).rstrip("\r\n") for mark, line in rows]
    lines = body and [f"--- a/{old.path}", f"+++ b/{old.path}", *body]
    return "".join(printable(line) + "\n" for line in lines)


def _changes(
    text: str,
    fixes: Fixes,
    old_size: Callable[[str], int],
    new_size: Callable[[str], int],
    start: int = 0,
) -> Iterator[_Change]:
    """It yields each fix's place in both versions. An encoder has state, so each has its own."""
    done, old, new = 0, start, start
    for span, replacement in sorted(fixes):
        between = text[done : span.start]
        old_start, new_start = old + old_size(between), new + new_size(between)
        done = span.end
        old, new = old_start + old_size(span.of(text)), new_start + new_size(replacement)
        yield _Change(Span(old_start, old), Span(new_start, new))


def _runs(
    before: Sequence[AnyStr], after: Sequence[AnyStr], changes: Iterator[_Change]
) -> list[_Change]:
    """It returns the changes as whole lines, with those that share a line or adjoin merged."""
    old_ends, new_ends = (list(accumulate(map(len, lines))) for lines in (before, after))
    runs: list[_Change] = []
    for change in changes:
        start = bisect_right(old_ends, change.old.start)
        old_end = min(bisect_right(old_ends, change.old.end) + 1, len(before))
        new_end = min(bisect_right(new_ends, change.new.end) + 1, len(after))
        if runs and start <= runs[-1].old.end:
            start = runs.pop().old.start
        grown = runs[-1].new.end - runs[-1].old.end if runs else 0
        runs.append(_Change(Span(start, old_end), Span(start + grown, new_end)))
    return runs


def _hunks(
    before: Sequence[AnyStr], after: Sequence[AnyStr], changes: Iterator[_Change], empty: AnyStr
) -> Iterator[tuple[str, AnyStr]]:
    """It yields each line with its prefix. A hunk's heading is all prefix."""
    hunks: list[list[_Change]] = []
    for run in _runs(before, after, changes):
        if not hunks or run.old.start - hunks[-1][-1].old.end > 2 * _CONTEXT:
            hunks.append([])
        hunks[-1].append(run)
    for runs in hunks:
        first, last = runs[0], runs[-1]
        lead, trail = min(_CONTEXT, first.old.start), min(_CONTEXT, len(before) - last.old.end)
        old = _range(first.old.start - lead, last.old.end + trail)
        new = _range(first.new.start - lead, last.new.end + trail)
        yield f"@@ -{old} +{new} @@\n", empty
        done = first.old.start - lead
        for run in runs:
            yield from ((" ", line) for line in before[done : run.old.start])
            yield from (("-", line) for line in before[run.old.start : run.old.end])
            yield from (("+", line) for line in after[run.new.start : run.new.end])
            done = run.old.end
        yield from ((" ", line) for line in before[done : done + trail])


def _range(start: int, end: int) -> str:
    """It returns a range of lines for a hunk's heading. An empty one names the line before it."""
    return f"{start + 1}" if end - start == 1 else f"{start + (end > start)},{end - start}"


def _name(prefix: bytes, path: str) -> bytes:
    # Neither program follows a symbolic link or `..`.
    real = Path(path).resolve()
    start = Path.cwd() if real.is_relative_to(Path.cwd()) else real.anchor
    name = prefix + os.fsencode(real.relative_to(start).as_posix())
    if _NEEDS_QUOTING.search(name):
        return b'"%s"' % _NEEDS_QUOTING.sub(lambda match: b"\\%03o" % ord(match[0]), name)
    return name + b"\t" * (b" " in name)  # The tab tells `patch` where the name ends.
