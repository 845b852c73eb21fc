"""What has changed since a commit: which files, and which lines of each."""

import os
import re
from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import astuple
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from gec_lsp.cli.files import inputs
from gec_lsp.cli.files.inputs import Source
from gec_lsp.core.errors import CheckError
from gec_lsp.core.git import NoGitError, git, git_fields, repository_of
from gec_lsp.core.text import LINE_END, LineIndex, Span
from gec_lsp.prose.formats.table import sentences
from gec_lsp.prose.options import Options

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
    staged: Mapping[Path, str | None]  # The same for the index, against the last commit.


class Staged(Source):
    """A file as the index has it."""


class Changes:
    """The working tree against the commit at which it left `since`, or else against the last."""

    def __init__(self, since: str | None, encoding: str | None = None) -> None:
        self._since, self._encoding = since, encoding
        self._repositories: dict[Path, _Repository] = {}

    def files(self, path: Path) -> Mapping[Path, object]:
        """It returns the real paths of the changed files in the repository that holds `path`."""
        return self._repository(path).files

    def is_staged(self, path: Path) -> bool:
        return path.resolve() in self._repository(path).staged

    def changed_since_staged(self, top: Path) -> list[Path]:
        """It returns the files at or below a real path that were staged, and have changed since."""
        root, _, staged = self._repository(top)
        command = "diff", "--name-only", "-z", "--ignore-submodules"
        unstaged = git_fields(root, *command) if staged else []
        return [x for name in unstaged if (x := root / name) in staged and x.is_relative_to(top)]

    def staged(self, path: str) -> Staged:
        root = self._repository(Path(path)).root
        name = Path(path).resolve().relative_to(root).as_posix()
        return Staged(*astuple(self._version(root, path, f":0:{name}")))

    def change_filter(
        self, source: Source, format: str, options: Options
    ) -> Callable[[Span], bool]:
        """It returns a test of whether a sentence is on a changed line, or was not there before.

        Of a staged version, only the sentences count that the working tree lacks.
        """
        root, files, staged = self._repository(path := Path(source.path).resolve())
        is_staged = isinstance(source, Staged)
        if not (name := (staged if is_staged else files)[path]) and not is_staged:
            return lambda span: True
        old = ""
        with suppress(CheckError):  # What cannot be compared is new.
            old = self._version(root, source.path, name).text if name else ""
        found, changed = sentences(source.text, format, options), _changed_lines(old, source.text)
        old_texts, working_texts = _sentence_texts(old, format, options), set[str]()
        if is_staged:
            with suppress(CheckError):
                now = inputs.load(source.path, self._encoding)
                working_texts = _sentence_texts(now.text, format, options)

        def is_changed(span: Span) -> bool:
            index = bisect_right(changed, span.start, key=lambda lines: lines.end)
            return index < len(changed) and changed[index].overlaps(span)

        new = {x.starts[0] for x in found if x.text not in old_texts}
        seen = {x.starts[0] for x in found if x.text in working_texts}
        return lambda span: (span.start in new or is_changed(span)) and span.start not in seen

    def _version(self, root: Path, path: str, name: str) -> Source:
        # As it would be checked out, so that Git's filters and conversions make no difference.
        return inputs.decode(path, git(root, "cat-file", "--filters", name), self._encoding)

    def _repository(self, path: Path) -> _Repository:
        if not (root := repository_of(path.resolve())):
            raise CheckError(f"{path} is not in a Git repository: run this in a clone, {_INSTEAD}")
        if root not in self._repositories:
            try:
                since = self._since
                base = _last_commit(root) if since is None else _merge_base(root, since)
            except NoGitError as error:
                raise CheckError(f"{error}: install it, {_INSTEAD}") from error
            untracked = git_fields(root, "ls-files", "-z", "--others", "--exclude-standard")
            self._repositories[root] = _Repository(
                root,
                dict.fromkeys(root / x for x in untracked) | _changed_files(root, base),
                _changed_files(root, _last_commit(root), "--cached"),
            )
        return self._repositories[root]


def changes_to_check(
    changed: bool, since: str | None, paths: Sequence[str], encoding: str | None
) -> Changes | None:
    """It returns what the flags ask to compare with, or None if whole files are to be checked.

    Outside a commit, pre-commit has chosen the files by another measure than the last commit.
    """
    if since is not None or not changed:
        return None if since is None else Changes(since, encoding)
    # Git names the index to the hooks of a commit, and to no others.
    if "PRE_COMMIT" not in os.environ or "GIT_INDEX_FILE" in os.environ:
        return Changes(None, encoding)
    if pushed_from := os.environ.get("PRE_COMMIT_FROM_REF"):
        return Changes(pushed_from, encoding)
    changes = Changes(None, encoding)
    # With --all-files, or at a branch's first push, it names files that are not staged.
    return changes if paths and all(changes.is_staged(Path(x)) for x in paths) else None


def _sentence_texts(text: str, format: str, options: Options) -> set[str]:
    try:
        return {x.text for x in sentences(text, format, options)}
    except CheckError:
        return set()


def _commit(root: Path, name: str) -> str:
    """It returns the hash of the commit of that name, or "" if there is none."""
    command = "rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}"
    return git(root, *command, ok_statuses=(0, 1)).decode().strip()


def _last_commit(root: Path) -> str:
    """It returns the hash of HEAD or, before the first commit, of the empty tree."""
    return (
        _commit(root, "HEAD") or git(root, "hash-object", "-t", "tree", "--stdin").decode().strip()
    )


def _merge_base(root: Path, since: str) -> str:
    """It returns the commit at which HEAD left `since`, whose later changes are not ours."""
    commit = _commit(root, since)
    if commit and (fork := git(root, "merge-base", commit, "HEAD", ok_statuses=(0, 1))):
        return fork.decode().strip()
    if commit:
        problem, advice = f"HEAD shares no history with {since!r}", "name another commit"
    else:
        problem = f"Git knows no commit {since!r}"
        advice = "fetch it, or name one as in origin/main"
    is_shallow = git(root, "rev-parse", "--is-shallow-repository").strip() == b"true"
    raise CheckError(f"--since: {problem}: {_DEEPEN if is_shallow else advice}")


def _changed_files(root: Path, base: str, *flags: str) -> dict[Path, str | None]:
    files: dict[Path, str | None] = {}
    options = "--name-status", "-z", "--find-renames", "--diff-filter=d", "--ignore-submodules"
    fields = iter(git_fields(root, "diff", *options, *flags, base, "--"))
    for status, old in zip(fields, fields, strict=True):
        new = next(fields) if status.startswith("R") else old
        files[root / new] = f"{base}:{old}" if status[0] in "MR" else None
    return files


def _changed_lines(old: str, new: str) -> list[Span]:
    """It returns the changed runs of lines in `new`, with an empty span for a deletion.

    Git compares the decoded texts, because it takes UTF-16 for binary, and counts only line feeds.
    """
    options = "--no-index", "--no-ext-diff", "--no-textconv", "--no-color", "--text"
    with TemporaryDirectory() as folder:
        for name, text in (("old", old), ("new", new)):
            ended = LINE_END.sub("\n", text).removesuffix("\n") + "\n"
            Path(folder, name).write_bytes(ended.encode(errors="replace"))
        bare = "--unified=0", "--inter-hunk-context=0"
        patch = git(Path(folder), "diff", *options, *bare, "old", "new", ok_statuses=(0, 1))
    lines, spans = LineIndex(new), []
    for hunk in _HUNK.finditer(patch):
        first, count = int(hunk[1]), int(hunk[2] or 1)
        if count:
            spans.append(Span(lines.line(first - 1).start, lines.line(first + count - 2).end))
        else:  # The number is then of the line before the gap.
            spans.append(Span(lines.line(first).start, lines.line(first).start))
    return spans
