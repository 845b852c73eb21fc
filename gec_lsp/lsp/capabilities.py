"""What the client can do, worked out once."""

from dataclasses import dataclass

from lsprotocol import types


@dataclass(frozen=True)
class Client:
    encoding: str = "utf-16"
    progress: bool = False
    versioned_edits: bool = False

    @classmethod
    def of(cls, capabilities: types.ClientCapabilities, encoding: str) -> "Client":
        window, workspace = capabilities.window, capabilities.workspace
        return cls(
            encoding=types.PositionEncodingKind(encoding).value,
            progress=bool(window and window.work_done_progress),
            versioned_edits=bool(
                workspace and workspace.workspace_edit and workspace.workspace_edit.document_changes
            ),
        )
