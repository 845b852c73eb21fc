"""The editor's folders and settings: what governs each document, and where its choices go."""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path

from pygls.uris import to_fs_path

from gec_lsp.config.configuration import STORE, Configuration, configure
from gec_lsp.config.dictionary import DICTIONARY
from gec_lsp.config.ignored import IGNORED
from gec_lsp.config.latex_project import with_project
from gec_lsp.config.sources import SETTINGS, read_layer
from gec_lsp.core.errors import CheckError
from gec_lsp.core.folders import user_folder
from gec_lsp.core.git import repository_of
from gec_lsp.lsp.baseline import with_baseline
from gec_lsp.lsp.capabilities import Client
from gec_lsp.lsp.pauses import Pauses


def path_of(uri: str) -> Path | None:
    """It returns a URI's path, or None if it is no local file, such as an untitled buffer."""
    name = to_fs_path(uri) if uri.startswith("file:") else None
    return Path(os.path.normpath(name)) if name and Path(name).is_absolute() else None


@dataclass
class Workspace:
    client: Client = field(default_factory=Client)
    folders: list[str] = field(default_factory=list)  # URIs
    # The editor's settings: as it started, as it last sent them, and as it gave them for each
    # folder when asked. None stands for outside the folders.
    initial: dict[str, object] = field(default_factory=dict)
    sent: dict[str, object] = field(default_factory=dict)
    given: dict[str | None, dict[str, object]] = field(default_factory=dict)
    pauses: Pauses = field(default_factory=Pauses)
    # The text of each open LaTeX file, whose macros the others use.
    unsaved: dict[Path, str] = field(default_factory=dict)

    def is_paused(self, file: str) -> bool:
        return self.pauses.is_paused(file, self.folders)

    def folder_of(self, uri: str) -> str | None:
        """It returns a document's innermost folder, or the first folder if it has no file."""
        if not (path := path_of(uri)):
            return next(iter(self.folders), None)
        around = [x for x in self.folders if path_of(x) in (path, *path.parents)]
        return max(around, key=len, default=None)

    def configuration(self, uri: str) -> Configuration:
        folder, path = self.folder_of(uri), path_of(uri)
        root = path_of(folder) if folder else None
        tables = (self.initial, self.given.get(folder, self.sent))
        table = {key: value for x in tables for key, value in x.items() if value is not None}
        layer = read_layer(table, root or Path.cwd(), "the editor's settings")
        found = configure(
            path or root, layer, trusted=self.client.trusted, locale=self.client.locale
        )
        if not path:
            return replace(found, excluded=False)
        return with_baseline(with_project(found, path, self.unsaved))

    def project(self, uri: str, configuration: Configuration) -> Path | None:
        """It returns the inner of the settings' and the editor's folder, else the repository."""
        if not self.client.trusted:
            return None
        folder, file, path = self.folder_of(uri), configuration.file, path_of(uri)
        known = [x for x in (folder and path_of(folder), file and file.parent) if x]
        return max(known, key=lambda x: len(x.parts)) if known else path and repository_of(path)

    def dictionary(self, uri: str, scope: str) -> Path:
        if scope == "user":
            return user_folder() / DICTIONARY
        if scope != "project":
            raise CheckError(f"the dictionary must be user or project, not {scope!r}")
        if not (project := self.project(uri, self.configuration(uri))):
            raise CheckError("this document is not in a trusted project")
        return project / STORE / DICTIONARY

    def ignored(self, uri: str) -> Path:
        """It returns the project's `ignored.json` if it already uses gec-lsp, else the user's."""
        configuration = self.configuration(uri)
        project = self.project(uri, configuration)
        if project and (configuration.file or (project / STORE).is_dir()):
            return project / STORE / IGNORED
        return user_folder() / IGNORED

    def settings_file(self, uri: str) -> Path:
        configuration = self.configuration(uri)
        if project := self.project(uri, configuration):
            return configuration.file or project / SETTINGS
        return user_folder() / SETTINGS
