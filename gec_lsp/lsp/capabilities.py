"""What the client can do and what it asked for, worked out once."""

from collections.abc import Mapping
from dataclasses import dataclass

from lsprotocol import types

# These initialization options describe the client. The others are settings.
STATUS, UNTRUSTED = "status_notifications", "untrusted_workspace"
# These put a question in a prompt that stops the writer, where others show a notice with buttons.
_PROMPTING = ("neovim", "vim", "eglot", "emacs", "helix")


@dataclass(frozen=True)
class Client:
    encoding: str = "utf-16"
    locale: str | None = None
    progress: bool = False
    status: bool = False
    versioned_edits: bool = False
    applies_edits: bool = False
    previews: bool = False  # Whether it can have the writer confirm parts of an edit.
    gives_settings: bool = False
    trusted: bool = True
    related_information: bool = False
    code_links: bool = False
    can_prompt: bool = False  # Whether it can put a question to the user.
    buttons: bool = False  # And whether the user may leave that unanswered.
    shows_documents: bool = False

    @classmethod
    def of(
        cls, params: types.InitializeParams, options: Mapping[str, object], encoding: str
    ) -> "Client":
        window = params.capabilities.window
        workspace = params.capabilities.workspace or types.WorkspaceClientCapabilities()
        edits = workspace.workspace_edit
        documents = params.capabilities.text_document
        published = documents.publish_diagnostics if documents else None
        can_prompt = bool(window and window.show_message)
        name = params.client_info.name.lower() if params.client_info else ""
        return cls(
            encoding=types.PositionEncodingKind(encoding).value,
            locale=params.locale,
            progress=bool(window and window.work_done_progress),
            status=bool(options.get(STATUS)),
            versioned_edits=bool(edits and edits.document_changes),
            applies_edits=bool(workspace.apply_edit),
            previews=bool(edits and edits.document_changes and edits.change_annotation_support),
            gives_settings=bool(workspace.configuration),
            trusted=not options.get(UNTRUSTED),
            related_information=bool(published and published.related_information),
            code_links=bool(published and published.code_description_support),
            can_prompt=can_prompt,
            buttons=can_prompt and not name.startswith(_PROMPTING),
            shows_documents=bool(window and window.show_document and window.show_document.support),
        )
