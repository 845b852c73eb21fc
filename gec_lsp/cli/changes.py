"""What has changed since a commit: which files, and which lines of each."""

import os
import re
from bisect import bisect_right
from collections.abc import Callable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from gec_lsp.cli import inputs
from gec_lsp.cli.inputs import Source
from gec_lsp.core.errors import CheckError
from gec_lsp.core.git import NoGitError, git, repository_of
from gec_lsp.core.text import LINE_END, LineIndex, Span

_HUNK = re.compile(rb"^@@ -\S+ \+(\d+)(?:,(\d+))? @@", re.MULTILINE)
_INSTEAD = "or use a baseline in place of --changed and --since"
_DEEPEN = (
    "this is a shallow clone, so run `git fetch --unshallow`, or give actions/checkout"
    " `fetch-depth: 0`"
)


class _Repository(NamedTuple):
    root: Path
    # Each changed file, with what Git calls its old version. None: it is new.
    files: Mapping[Path, str | None]


class Changes:
    """The working tree against the commit at which it left `since`, or else against the last."""

    def __init__(self, since: str | None, encoding: str | None = None) -> None:
        self._since, self._encoding = since, encoding
        self._repositories: dict[Path, _Repository] = {}

    def files(self, path: Path) -> Mapping[Path, object]:
        """The real paths of the changed files in the repository that holds `path`."""
        return self._repository(path).files

    def touched(self, source: Source) -> Callable[[Span], bool]:
        """Tells whether a span holds part of a changed line, or a deleted one's gap."""
        repository = self._repository(Path(source.path))
        if not (name := repository.files[Path(source.path).resolve()]):
            return lambda span: True
        # As it would be checked out, so that Git's filters and conversions make no difference.
        data = git(repository.root, "cat-file", "--filters", name)
        try:
            old = inputs.decode(source.path, data, self._encoding).text
        except CheckError:
            return lambda span: True
        changed = _changed(old, source.text)

        def is_touched(span: Span) -> bool:
            index = bisect_right(changed, span.start, key=lambda lines: lines.end)
            return index < len(changed) and changed[index].overlaps(span)

        return is_touched

    def _repository(self, path: Path) -> _Repository:
        if not (root := repository_of(path.resolve())):
            raise CheckError(f"{path} is not in a Git repository: run this in a clone, {_INSTEAD}")
        if root not in self._repositories:
            try:
                base = _fork(root, self._since) if self._since is not None else _last_commit(root)
            except NoGitError as error:
                raise CheckError(f"{error}: install it, {_INSTEAD}") from error
            self._repositories[root] = _Repository(root, _changed_files(root, base))
        return self._repositories[root]


def _commit(root: Path, name: str) -> str:
    """Empty if there is none of that name."""
    command = "rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}"
    return git(root, *command, answers=(0, 1)).decode().strip()


def _last_commit(root: Path) -> str:
    """Before the first commit, the empty tree."""
    return (
        _commit(root, "HEAD") or git(root, "hash-object", "-t", "tree", "--stdin").decode().strip()
    )


def _fork(root: Path, since: str) -> str:
    """What that branch has done meanwhile is not this one's change."""
    commit = _commit(root, since)
    if commit and (fork := git(root, "merge-base", commit, "HEAD", answers=(0, 1))):
        return fork.decode().strip()
    if commit:
        problem, advice = f"HEAD shares no history with {since!r}", "name another commit"
    else:
        problem, advice = (
            f"Git knows no commit {since!r}",
            "fetch it, or name one as in origin/main",
        )
    is_shallow = git(root, "rev-parse", "--is-shallow-repository").strip() == b"true"
    raise CheckError(f"--since: {problem}: {_DEEPEN if is_shallow else advice}")


def _changed_files(root: Path, base: str) -> dict[Path, str | None]:
    def listed(*arguments: str) -> list[str]:
        return os.fsdecode(git(root, *arguments)).split("\0")[:-1]

    untracked = listed("ls-files", "-z", "--others", "--exclude-standard")
    files: dict[Path, str | None] = dict.fromkeys(root / name for name in untracked)
    options = "--name-status", "-z", "--find-renames", "--diff-filter=d", "--ignore-submodules"
    fields = iter(listed("diff", *options, base, "--"))
    for status, old in zip(fields, fields, strict=True):
        new = next(fields) if status.startswith("R") else old
        files[root / new] = f"{base}:{old}" if status[0] in "MR" else None
    return files


def _changed(old: str, new: str) -> list[Span]:
    """Runs of lines of `new`, in order, with an empty span where lines were only deleted.

    Git compares the decoded texts, because it takes UTF-16 for binary, and counts only line feeds.
    """
    options = "--no-index", "--no-ext-diff", "--no-textconv", "--no-color", "--text"
    with TemporaryDirectory() as folder:
        for name, text in (("old", old), ("new", new)):
            ended = LINE_END.sub("\n", text).removesuffix("\n") + "\n"
            Path(folder, name).write_bytes(ended.encode(errors="replace"))
        bare = "--unified=0", "--inter-hunk-context=0"
        patch = git(Path(folder), "diff", *options, *bare, "old", "new", answers=(0, 1))
    lines, spans = LineIndex(new), []
    for hunk in _HUNK.finditer(patch):
        first, count = int(hunk[1]), int(hunk[2] or 1)
        if count:
            spans.append(Span(lines.line(first - 1).start, lines.line(first + count - 2).end))
        else:  # The number is then of the line before the gap.
            spans.append(Span(lines.line(first).start, lines.line(first).start))
    return spans
