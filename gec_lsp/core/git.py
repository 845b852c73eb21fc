"""Finding a Git repository, and asking Git about it."""

import os
import subprocess
from pathlib import Path

from gec_lsp.core.errors import CheckError


class NoGitError(CheckError):
    pass


def is_repository(folder: Path) -> bool:
    return os.path.lexists(folder / ".git")


def repository_of(path: Path) -> Path | None:
    """It returns the root of the innermost repository around an absolute path, if any."""
    return next(filter(is_repository, (path, *path.parents)), None)


def git(folder: Path, *arguments: str, ok_statuses: tuple[int, ...] = (0,)) -> bytes:
    """It returns Git's output, and raises unless its exit status is among `ok_statuses`."""
    # The monitor is a program that a repository's own settings may name.
    command = ["git", "-c", "core.fsmonitor=", *arguments]
    environment = os.environ | {"GIT_DIFF_OPTS": ""}  # It would overrule `--unified`.
    try:
        done = subprocess.run(command, cwd=folder, env=environment, input=b"", capture_output=True)
    except FileNotFoundError as error:
        raise NoGitError("Git is not installed, or not on the PATH") from error
    if done.returncode not in ok_statuses:
        raise CheckError("git: " + " ".join(done.stderr.decode(errors="replace").split()))
    return done.stdout


def git_fields(folder: Path, *arguments: str) -> list[str]:
    """It returns the fields that a command prints with `-z`."""
    return os.fsdecode(git(folder, *arguments)).split("\0")[:-1]
