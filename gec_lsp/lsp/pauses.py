"""Where checking is paused. That outlasts the server, as it may keep text from a remote worker."""

import json
from collections.abc import Iterable, Mapping, Sequence

from gec_lsp.config import user_files
from gec_lsp.core.errors import CheckError
from gec_lsp.core.folders import user_folder

PAUSES, FORMAT = "pauses.json", 1


class Pauses:
    """A change holds in this server even if it cannot be stored, and then raises `CheckError`.

    A key is the URI of a file or of a workspace's folder. `folders` are always the workspace's.
    """

    def __init__(self) -> None:
        self.problem: str | None = None
        try:
            self._paused = _parsed(user_files.read(user_folder() / PAUSES))
        except CheckError as error:  # Any file may have been among them.
            self._paused, self.problem = {}, f"checking is paused, because {error}"

    def is_paused(self, file: str, folders: Sequence[str]) -> bool:
        return self._paused.get(_key(file, folders), self._is_workspace_paused(folders))

    def set_file(self, file: str, folders: Sequence[str], paused: bool | None) -> None:
        """It pauses or resumes a file. With None, the file follows the workspace."""
        is_usual = paused == self._is_workspace_paused(folders)
        self._change({_key(file, folders): None if is_usual else paused})

    def set_workspace(self, files: Iterable[str], folders: Sequence[str], paused: bool) -> None:
        """It overrules what was said of the folders' files, and of the open `files` elsewhere."""
        inside = (*(f"{x.rstrip('/')}/" for x in folders), _key("", folders))
        own = [*(x for x in self._paused if x.startswith(inside)), *files]
        self.problem = None
        self._change(dict.fromkeys(own) | dict.fromkeys(folders or [""], paused or None))

    def _is_workspace_paused(self, folders: Sequence[str]) -> bool:
        return bool(self.problem) or any(map(self._paused.get, folders or [""]))

    def _change(self, changes: Mapping[str, bool | None]) -> None:
        def changed(paused: Mapping[str, bool]) -> dict[str, bool]:
            return {key: x for key, x in {**paused, **changes}.items() if x is not None}

        def written(text: str) -> str:
            return json.dumps({"format": FORMAT, "paused": changed(_parsed(text))}, indent=1) + "\n"

        before, self._paused = self._paused, changed(self._paused)
        if self._paused != before:
            user_files.rewrite(user_folder() / PAUSES, written)


def _key(file: str, folders: Sequence[str]) -> str:
    """It returns its URI, after the workspace's if every window may have a buffer of that name."""
    return file if file.startswith("file:") else f"{next(iter(folders), '')} {file}"


def _parsed(text: str) -> dict[str, bool]:
    if not text.strip():
        return {}
    with user_files.versioned_json(user_folder() / PAUSES, text, FORMAT) as table:
        return {key: bool(paused) for key, paused in table["paused"].items()}
